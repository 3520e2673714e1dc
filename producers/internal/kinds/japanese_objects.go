package kinds

import "strings"

// resolveJapanese returns what a Japanese predicate asks for, given the words before it.
func (r *request) resolveJapanese(a action, word, rest string) action {
	tagging := a == arrange && containsEntry(rest, "コメントに")
	if a >= research && a != neutral && a != check && !tagging && hasJapaneseDestination(rest) {
		return change
	}
	switch a {
	case check:
		if containsEntry(rest, "料金 価格 仕様 ドキュメント 内容 違い 資料 規約 ライセンス 議事録 記事 原因 意味 方法") && !containsEntry(rest, runQuestions+" 通り どおり") {
			return explain
		}
		return run
	case research, explain:
		if containsEntry(rest, runQuestions) && !containsEntry(rest, "なぜ どう動 原因 理由") {
			return run
		}
		if _, object := objectOf(rest); a == explain && (object == summarize || containsEntry(rest, "結論だけ 結論を")) {
			return summarize
		}
		if word == "判断" && strings.Count(rest, "か") > 1 && containsEntry(rest, "次の 以下 これら 各 それぞれ") {
			return classify
		}
	case summarize, classify:
		thing, _, _ := strings.Cut(rest, "を")
		if !startsWith(word, "要 分類 概要 サマ") && (endsWith(thing, codeWords) || endsWith(rest, "一つに 1つに ひとつに 一箇所に")) {
			return change
		}
	case produce:
		switch _, object := objectOf(rest); {
		case object == check:
			return run
		case object == run && startsWith(word, "作 つく 書 生成 用意"):
			return change // テストを書く
		case object != nothing && object <= explain:
			return object
		case endsWith(rest, "lintを リンターを"):
			return run
		case startsWith(word, "出 抽出 抜き") && endsWith(rest, "案を 候補を アイデアを") || r.asked() && containsEntry(rest, answerWords) && !containsEntry(rest, codeWords):
			return explain
		}
		return change
	case arrange:
		if !containsEntry(rest, codeWords) && (containsEntry(rest, "ラベル タグ 優先 順位 カテゴリ 重要度 緊急度") || startsWith(word, "分け") && containsEntry(rest, "と 別 ごと 種類 次の 以下 これら "+quote)) {
			return classify
		}
		return change
	case format:
		switch {
		case containsEntry(rest, codeWords):
		case containsEntry(rest, "別に ごとに") && !r.asked():
			return classify
		case containsEntry(rest, "メリット 違い 選択肢"):
			return research
		case endsWith(rest, "・") || r.asked() && (!strings.Contains(rest, "を") || containsEntry(rest, "結果")),
			containsEntry(rest, "論点 要点 内容 意見 情報 議事録 議論 文章"):
			return summarize
		}
		return change
	}
	return a
}

// runQuestions are questions that only running something answers.
const runQuestions = "動くか 通るか 動作するか 再現するか 動くこと 通ること 起動するか"

// objectOf returns the noun that stands right before a verb, and its action.
func objectOf(rest string) (string, action) {
	if i := strings.LastIndex(rest, "を"); i >= 0 && endsWith(rest, "で に く つ") {
		rest = rest[:i] // 要約を3行で書く
	}
	rest, _ = cutEnd(rest, "を も だけ の")
	return ending(rest, japaneseNouns())
}

// hasJapaneseDestination reports whether the words name a file or a similar place as a destination.
func hasJapaneseDestination(rest string) bool {
	for i, c := range rest {
		if c != 'に' && c != 'へ' && (c != 'と' || !strings.HasPrefix(rest[i:], "として")) {
			continue
		}
		before := rest[:i]
		if startsWith(rest[i+len("に"):], "つい 関 対 あ おけ おい よ 書かれ 書いてあ 記載 含まれ 載っ 出て 出る 届 来 寄せ 残っ は") {
			continue
		}
		name := before[len(strings.TrimRightFunc(before, func(c rune) bool { return c < 0x80 })):]
		if isFile(name) || endsWith(before, placeWords) {
			return true
		}
	}
	return false
}
