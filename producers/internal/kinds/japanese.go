package kinds

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// japanese adds the action of the predicate that ends each clause of a sentence.
func (r *request) japanese(s string, question bool) {
	s = strings.TrimRightFunc(strings.Join(strings.Fields(s), ""), func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c)
	})
	question = question || endsWith(s, "ですか ますか でしょうか のか だろうか とは かな べきか 何 なに なぜ どれ どっち")
	s, explicit := cutRequestEnding(s)
	if question && !explicit {
		if a := japaneseQuestion(s); a != nothing {
			r.add(a)
			// Only what stands before a comma can still be a request.
			i := strings.LastIndex(s, "て、")
			if i < 0 {
				return
			}
			s = s[:i+len("て")]
		}
	}
	clauses := splitClauses(s)
	listed := containsEntry(s, "に分類 に分け に仕分け に振り分け")
	for i, c := range clauses {
		last := i == len(clauses)-1
		if !last && modifiesNext(c, clauses[i+1]) {
			continue
		}
		c, hasRequestEnding := cutRequestEnding(strings.TrimRight(c, "、,"))
		c, _ = cutEnd(c, "から")
		// A bare noun before a comma is one of a list, unless the sentence is all nouns.
		nominal := last || !strings.ContainsFunc(s[max(len(s)-len("あ"), 0):], isHiragana)
		// The last clause of a chain of requests is a request, even with an unknown verb.
		chained := i > 0 && r.asked() && (endsWith(clauses[i-1], "て て、 し し、") && endsWith(c, plainEndings) && !endsWith(c, states) ||
			containsEntry(c, "あれば 必要なら 可能なら 必要に応じて") && !endsWith(c, states))
		r.add(r.predicate(c, nominal, listed, hasRequestEnding || last && (explicit || chained || strings.HasSuffix(c, "て"))))
	}
}

// cutRequestEnding removes the polite and modal endings of a clause, and reports whether
// one of them made it a request.
func cutRequestEnding(s string) (rest string, explicit bool) {
	for {
		if rest, ok := cutEnd(s, requestEndings); ok {
			s = rest
			explicit = true
		} else if rest, ok := cutEnd(s, fillers); ok && rest != "" {
			s = rest
		} else {
			return s, explicit
		}
	}
}

// japaneseQuestion returns the action that answers a question.
func japaneseQuestion(s string) action {
	if containsEntry(s, "なぜ なんで どう どの どれ どちら どっち どこ 何 いつ") {
		return explain
	}
	if stem, ok := cutEnd(s, "できます できる できません できない 可能"); ok {
		if _, a := ending(stem, japaneseNouns()); a != nothing && a <= explain {
			return a
		} else if a == produce || endsWith(stem, "ように") {
			return change
		}
	}
	switch {
	case endsWith(s, "要約すると まとめると 要点は 概要は"):
		return summarize
	case endsWith(s, "直せます 直せる 直せない 直せません 作れます 作れる 消せます 消せる 書けます"):
		return change
	case endsWith(s, "通ります 通る 通っています 通ってる"):
		return run
	case endsWith(s, "て"):
		return nothing
	}
	return explain
}

// splitClauses cuts after commas, て-forms, し and the words for "after".
func splitClauses(s string) []string {
	var clauses []string
	start := 0
	for i, c := range s {
		end := i + utf8.RuneLen(c)
		if i < start || c == utf8.RuneError {
			continue
		}
		before, after := s[start:i], s[end:]
		previous, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		cut := false
		switch c {
		case '、', ',':
			cut = true
		case 'て':
			cut = !endsWith(before, "につい におい とし に対し に関し によっ に応じ にかけ 全 すべ 初め 改め どうし どうやっ") &&
				(!startsWith(after, "い お み しま あ も る た な き く ほ 欲 下 の は ます ま 頂 から") || startsWith(after, "その それ おすすめ まとめ"))
			if startsWith(after, "から") && !containsEntry(after, "原因 理由") {
				clauses = append(clauses, s[start:end])
				start = end + len("から")
			}
		case 'で':
			cut = endsWith(before, "ない ん") && !endsWith(before, "なん") && !isHiragana(next)
		case 'し':
			_, a := ending(before, japaneseNouns())
			cut = a != nothing && isJapanese(previous) && !isHiragana(next) && !startsWith(after, "直 忘 続 始 終 方")
		case 'の', 'た':
			link := longest(after, "上で うえで うえ 上、 後に 後で 後、 あとで あと、 のち", strings.HasPrefix)
			if _, a := ending(strings.TrimSuffix(before, "し"), japaneseNouns()); link != "" && a != nothing && !containsEntry(after, "原因 理由") {
				clauses = append(clauses, strings.TrimSuffix(before, "し")+"し")
				start = end + len(link)
			}
		}
		if cut && start <= i {
			if startsWith(after, "、 ,") {
				continue
			}
			clauses = append(clauses, s[start:end])
			start = end
		}
	}
	if start < len(s) {
		clauses = append(clauses, s[start:])
	}
	return clauses
}

// modifiesNext reports whether a clause belongs to a noun in the next one, as in
// ビルドして配布する方法.
func modifiesNext(clause, next string) bool {
	return !endsWith(clause, "、 ,") && !strings.Contains(clause, "を") &&
		containsEntry(next, "る理由 る原因 る方法 る手順 い理由 い原因 す方法")
}

// predicate returns what a clause asks for. A bare noun counts if nominal is
// set, or if it has an object and the sentence has not listed categories; an
// unknown verb, if explicit is set or it has an object.
func (r *request) predicate(c string, nominal, listed, explicit bool) action {
	if endsWith(c, "ない ないで ず ずに なし なしで 不要 禁止 ません ないように ないようにし ないようにして") && !containsEntry(c, "ないようにし") {
		return nothing
	}
	if containsEntry(c, "は別タスク は別途 は別の は別で は後日 は次回 はこちらで は自分で は私が") {
		return nothing // left to someone else
	}
	if word, a := ending(c, japaneseVerbs()); a != nothing {
		if rest := strings.TrimSuffix(c, word); !endsWith(rest, "の") && (!endsWith(word, "分け 付け") || endsWith(rest, "を に で")) {
			return r.resolveJapanese(a, word, rest)
		}
	}
	stem, verbal := cutEnd(c, "する して し します しよう せよ しろ すべき しといて させて させる")
	if !explicit && endsWith(stem, "が") {
		return nothing
	}
	bare, marked := cutEnd(stem, "を も が だけ のみ")
	if word, a := ending(bare, japaneseNouns()); a != nothing {
		rest := strings.TrimSuffix(bare, word)
		if !verbal && !nominal && !marked && (!endsWith(rest, "を") || listed) {
			return nothing
		}
		r.add(joinedNounAction(rest, verbal))
		return r.resolveJapanese(a, word, rest)
	}
	switch {
	case endsWith(c, "3行で 三行で 一言で 一行で ひとことで") && nominal:
		return summarize
	case endsWith(c, "に合わせて について として に関して に対して において によって"):
		return nothing
	case verbal && containsEntry(c, answerWords) && endsWith(stem, "に く で") && !containsEntry(c, codeWords+" ように") && (r.asked() || containsEntry(c, "文章 記事 長いので 長文")):
		if r.asked() {
			return nothing
		}
		return summarize
	case verbal && endsWith(stem, "参考に 中心に 対象に 前提に もとに 元に 基に"):
		return nothing
	case nominal && endsWith(c, "に へ") && containsEntry(c, "を も") && !containsEntry(c, answerWords+" 中心に 参考に 対象に"):
		return change // READMEも最新に
	case explicit && !endsWith(c, "ないで で"), verbal && !strings.Contains(c, "が"), verbal && endsWith(stem, "ように"),
		strings.Contains(c, "を") && endsWith(c, "て んで "+plainEndings) && !endsWith(c, states):
		return change
	}
	return nothing
}

// joinedNounAction returns the action of a noun that is joined to the predicate, as in
// 修正・調査する and バグの修正と原因の調査.
func joinedNounAction(rest string, verbal bool) action {
	joined, ok := cutEnd(rest, "・ と & + / および 及び")
	if !ok && !verbal {
		if i := strings.LastIndex(rest, "と"); i > 0 && containsEntry(rest[:i], "の を") && !containsEntry(rest[i:], "違い 差") {
			joined = rest[:i]
			ok = true
		}
	}
	if _, a := ending(joined, japaneseNouns()); ok && a <= summarize && (!verbal || !endsWith(rest, "と")) {
		return a
	} else if ok && a == produce && !verbal {
		return change
	}
	return nothing
}
