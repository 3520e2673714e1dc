package demo

// workItem is an item of the made-up project, which is a web shop.
type workItem struct {
	title, progress, summary string
	// pkg is the package that it changes.
	pkg string
	// tried counts the nights that tried it without a success.
	tried int
}

// newBacklog returns more items than two weeks can finish, shuffled.
func (s *simulator) newBacklog() (all []*workItem) {
	l := s.lang
	for _, area := range [][2]string{
		{"invoice", l.F("invoice", "請求書")}, {"order", l.F("order", "注文")}, {"customer", l.F("customer", "顧客")},
		{"product", l.F("product", "商品")}, {"shipment", l.F("shipment", "配送")}, {"coupon", l.F("coupon", "クーポン")},
		{"refund", l.F("refund", "返金")},
	} {
		add := func(title, progress, summary string) {
			all = append(all, &workItem{title: title, progress: progress, summary: summary, pkg: area[0]})
		}
		name := area[1]
		add(l.F("Page the %s list", "%s一覧をページに分ける", name),
			l.F("The query takes a cursor; now the template", "クエリをカーソル対応にしました。次はテンプレートです"),
			l.F("The list shows 50 rows a page, by cursor. Old links still open the first page.", "カーソル方式で1ページ50件にしました。従来のリンクは先頭ページを開きます。"))
		add(l.F("Add a search box to the %s screen", "%s画面に検索欄を付ける", name),
			l.F("The index is in; wiring up the form", "インデックスを追加しました。フォームをつないでいます"),
			l.F("Search matches names and numbers, and ignores case and width.", "名前と番号で検索できます。大文字と小文字、全角と半角は区別しません。"))
		add(l.F("Fix the dates in the %s export", "%sの書き出しの日付を直す", name),
			l.F("Reproduced it with a row from just before midnight", "0時直前の行で再現できました"),
			l.F("Dates were written in UTC. They now use the shop's zone, with a test for midnight.", "日付がUTCで出力されていました。店舗のタイムゾーンに直し、0時前後のテストを足しました。"))
		add(l.F("Speed up the monthly %s report", "%sの月次レポートを速くする", name),
			l.F("The profile shows one query for each row", "1行ごとにクエリが走っていると分かりました"),
			l.F("One join replaces a query for each row: 8.4s down to 0.3s on the sample data.", "行ごとのクエリを1つの結合にまとめ、サンプルデータで8.4秒が0.3秒になりました。"))
		add(l.F("Validate the %s form on the server", "%sフォームをサーバー側で検証する", name),
			l.F("Listed the rules that only the browser checked", "ブラウザでしか検証していない規則を洗い出しました"),
			l.F("The server checks all nine fields, and shows each error beside its field.", "9項目すべてをサーバーで検証し、エラーは各項目の横に表示します。"))
		add(l.F("Move the %s tables to the new driver", "%sテーブルを新しいドライバに移行する", name),
			l.F("Reads are moved; the writes are next", "読み込みは移行しました。次は書き込みです"),
			l.F("Every query uses the new driver. The schema is unchanged.", "すべてのクエリを新しいドライバに移しました。スキーマは変えていません。"))
		add(l.F("Fix the flaky %s test", "不安定な%sのテストを直す", name),
			l.F("It fails 3 times in 200 runs", "200回中3回の失敗を確認しました"),
			l.F("The test relied on the order of a map. It now passes 1,000 times in a row.", "テストがmapの順序に依存していました。修正後は1,000回連続で成功します。"))
		add(l.F("Keep a history of %s changes", "%sの変更履歴を残す", name),
			l.F("The migration runs both ways", "マイグレーションの適用と巻き戻しを確認しました"),
			l.F("Each change is stored with its author, in the same transaction.", "変更内容と変更者を、同じトランザクションで保存します。"))
		add(l.F("Make the %s page work by keyboard", "%sページをキーボードで操作できるようにする", name),
			l.F("The dialog loses the focus; fixing that first", "ダイアログでフォーカスが外れるので、先に直します"),
			l.F("Every control can be reached by Tab, and Escape closes the dialog.", "すべての操作にTabで移動でき、Escでダイアログが閉じます。"))
		add(l.F("Retry failed %s webhooks", "失敗した%sのWebhookを再送する", name),
			l.F("The queue is in; adding the backoff", "キューを追加しました。再送の間隔を実装しています"),
			l.F("A failed delivery is tried five more times over an hour, under the same key.", "失敗した送信は、同じキーで1時間に5回まで再送します。"))
		add(l.F("Document the %s API", "%sAPIのドキュメントを書く", name),
			l.F("Running each example against the test server", "例をテストサーバーで1つずつ実行しています"),
			l.F("All six endpoints are described, each with an example that the tests run.", "6つのエンドポイントを説明し、例はテストで実行するようにしました。"))
		add(l.F("Remove the old %s importer", "古い%sの取り込み処理を削除する", name),
			l.F("Only one script still calls it", "呼び出し元はスクリプト1つだけでした"),
			l.F("It is gone, with its two flags. Its last caller uses the new importer.", "関連する2つのフラグごと削除し、残っていた呼び出し元は新しい処理に切り替えました。"))
	}
	s.random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}
