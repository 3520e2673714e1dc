package kinds

import (
	"strings"
	"sync"
)

// japaneseNouns holds the nouns that name an action, alone or with する.
var japaneseNouns = sync.OnceValue(func() map[string]action {
	return actionsByWord(map[action]string{
		change: `修正 実装 追加 削除 変更 更新 改修 改善 対応 対処 対策 導入 移行 保存 追記 記載 反映 適用 置換 解消 解決 修復
			設定 統合 分割 整備 構築 開発 登録 起票 投稿 送信 公開 翻訳 除去 撤去 廃止 編集 記録 化 見直し 書き換え 差し替え
			コミット プッシュ マージ デプロイ リリース リファクタ リファクタリング アップデート アップグレード リネーム
			バージョンアップ ロールバック チューニング インストール クリーンアップ 強化 削減 廃棄 復旧 刷新 調整 拡張 切り替え 入れ替え`,
		run: `実行 検証 再現 計測 測定 試験 起動 動作確認 疎通確認 再現確認 テスト ビルド ベンチマーク ベンチ プロファイル
			プロファイリング コンパイル カバレッジ`,
		research: `調査 比較 検討 究明 特定 考察 診断 研究 解明 洗い出し 切り分け 下調べ 深掘り 情報収集 リサーチ 比較表 サーベイ`,
		classify: `分類 仕分け 仕訳 振り分け 分け 判定 判別 選別 区分 トリアージ グループ化 グルーピング カテゴライズ ラベリング
			ラベル付け タグ付け 順位付け 優先順位付け ランク付け`,
		summarize: `要約 要点 概要 要旨 総括 あらすじ まとめ サマリ サマリー サマライズ ダイジェスト tldr tl;dr 要約文`,
		explain:   `説明 解説 報告 提案 回答 分析 解析 評価 列挙 紹介 推測 推定 把握 判断 選定 精査 指摘 提示 検索 レビュー リストアップ アドバイス 見積もり`,
		check:     `確認 チェック 点検`,
		produce:   `作成 生成 実施 用意 出力 抽出`,
		format:    `整理 短縮`,
		neutral:   `参照 注目 着目 考慮 重視 注意 意識 留意 想定 無視 除外 限定 明記 引用 共有 発生 関連 操作`,
	})
})

// japaneseVerbs holds the forms in which each native verb makes a request.
var japaneseVerbs = sync.OnceValue(func() map[string]action {
	forms := map[string]action{}
	for word, a := range actionsByWord(map[action]string{
		change:    `直す なおす 消す 入れる 加える 変える 替える 換える 足す 移す 上げる 下げる 残す 書き出す 書き込む 取り除く 立てる 当てる 捨てる`,
		run:       `走らせる 回す 流す 動かす 試す 測る 計る 確かめる 叩く`,
		research:  `調べる しらべる 探る 突き止める つきとめる 比べる 洗い出す 切り分ける 掘り下げる 集める`,
		classify:  `仕分ける 振り分ける`,
		summarize: `まとめる 纏める かいつまむ`,
		explain:   `教える おしえる 知る 読む 見る 探す 考える 挙げる 答える 見つける 選ぶ 示す 述べる 見積もる 知らせる 伝える 目を通す`,
		produce:   `作る つくる 書く 出す 行う おこなう やる 取る とる かける 進める 抜き出す`,
		arrange:   `分ける 付ける つける 並べる 並べ替える 並び替える 振る`,
		neutral:   `踏まえる 基づく 絞る 含める 添える 使う 用いる 除く 沿う 従う 気をつける 焦点を当てる 急ぐ`,
	}) {
		stem, end := word[:len(word)-len("る")], word[len(word)-len("る"):]
		endings := "る て  "
		switch {
		case end == "す":
			endings = "す して し"
		case end == "く":
			endings = "く いて き"
		case end == "ぐ":
			endings = "ぐ いで ぎ"
		case end == "む":
			endings = "む んで み"
		case end == "ぶ":
			endings = "ぶ んで び"
		case end == "う":
			endings = "う って い"
		case !endsWith(stem, "え け せ べ め れ げ て 見"):
			endings = "る って り"
		}
		for ending := range strings.SplitSeq(endings, " ") {
			forms[stem+ending] = a
		}
	}
	return forms
})

const (
	// requestEndings follow a verb or a noun and make it a request.
	requestEndings = `ください 下さい くださいませ ほしい 欲しい くれ くれる くれない くれます くれません もらえる もらえます もらえません
		もらえない もらいたい いただけます いただけません いただきたい 頂けます 頂きたい いただける ちょうだい お願い おねがい
		お願いします おねがいします お願いいたします お願い致します お願いしたい お願いできます 願います 頼む 頼みます よろしく
		もらえると助かります いただけると助かります いただけると幸いです くれると助かる もらって たい ましょう なさい
		必要がある 必要があります が必要 も必要 ないといけない なければならない なきゃ ないと`
	// fillers end a sentence and change nothing.
	fillers = `です でしょう か ね よ な のみ だけ まで こと おいて おく おき といて みて みる あげて`
	// plainEndings end the dictionary form of a verb.
	plainEndings = "う く ぐ す つ ぶ む る"
	// states end a clause that reports something.
	states = "いる ある ます してる ってる いてる えてる れてる ちてる れる なる 思う 出る 落ちる"
	// codeWords name things that only an agent with tools can alter.
	codeWords = `関数 クラス メソッド モジュール パッケージ ファイル フォルダ ディレクトリ コンポーネント コード 画面 ボタン
		ブランチ ロジック 処理 設定 import 依存 ui`
	// answerWords describe the form of a reply.
	answerWords = `箇条書き 字以内 文字 行以内 行に 行で 字程度 表に 表形式 形式 簡潔 短く 日本語 英語 一覧に`
	// placeWords are destinations that store text, such as files.
	placeWords = `ファイル ドキュメント コメント リポジトリ フォルダ ディレクトリ シート ページ 配下 ` +
		`docs issue notion slack confluence 関数 クラス メソッド モジュール パッケージ コンポーネント`
)

// ending returns the longest entry of table that ends s, and its action.
func ending(s string, table map[string]action) (string, action) {
	const longestEntry = 8 * len("あ")
	for i := max(len(s)-longestEntry, 0); i < len(s); i++ {
		if a := table[s[i:]]; a != nothing {
			return s[i:], a
		}
	}
	return "", nothing
}
