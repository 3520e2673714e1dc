package help

var morningPages = []page{
	{
		path: "verify",
		summary: phrase{
			"Judge the last night, repair what it can, and notify",
			"直近の夜を判定し、直せるものは修復して、通知する",
		},
		about: phrase{
			"Judge the last night, repair what it can, and notify. On a cluster it can judge other hosts too, each by its own times, and with --scheduled it does.\n\n" +
				"Exits 0 whatever the verdict, and with broken settings too.",
			"直近の夜を判定し、直せるものは修復して、通知します。クラスタでは、ほかのホストもそれぞれの時刻設定で判定できます。--scheduled を付けると、それも行います。\n\n" +
				"終了コードは判定によらず 0 で、設定に誤りがあっても同じです。",
		},
		examples: phrase{english: "ledger verify --dry\nledger verify --scheduled\nledger verify --all-hosts --dry"},
		flags: []flag{
			{"all-hosts", "judge this host, and every other that is not retired", "このホストと、廃止していないすべてのホストを判定する"},
			{"dry", "record, repair and send nothing", "記録も修復も送信もしない"},
			{"host", "judge another `host`; without a cluster, by its imported events and as --dry does",
				"別のホストを判定する。クラスタがなければ、取り込んだイベントから --dry と同様に判定する"},
			{"json", "print the verdict as JSON; with --all-hosts, a list", "判定を JSON で出力する。--all-hosts ではそのリスト"},
			{"night", "judge the night of this `date`", "この日付の夜を判定する"},
			{"scheduled", "judge the latest night whose night.verify time has come", "night.verify の時刻を過ぎた直近の夜を判定する"},
		},
	},
	{
		path: "review",
		summary: phrase{
			"Go through the work and the questions that wait for you",
			"判断を待っている成果と質問を順に確認する",
		},
		about: phrase{
			"Go through the work and the questions that wait for you. At a terminal, one key accepts, rejects, shows the diff, answers or passes. Elsewhere it prints the list.",
			"判断を待っている成果と質問を順に確認します。端末では、承認、却下、差分の表示、回答、後回しをキー1つで選べます。端末でなければ一覧を出力します。",
		},
		examples: phrase{english: "ledger review\nledger review --json"},
	},
	{
		path:    "diff",
		summary: phrase{"Show an item's own change", "項目が加えた変更を表示する"},
		about: phrase{
			"Show an item's own change. At a terminal it is coloured and masked, in git's pager. A pipe gets the exact patch.\n\n" +
				aboutID,
			"その項目が加えた変更だけを表示します。端末では色を付け、秘密情報を伏せ字にして、git のページャーで開きます。パイプにはパッチをそのまま出力します。\n\n" +
				aboutIDJapanese,
		},
		examples: phrase{`ledger diff "Add invoices"`, `ledger diff "請求書を追加"`},
	},
	{
		path: "accept",
		summary: phrase{
			"Put waiting work on the branch that is checked out",
			"レビュー待ちの成果を、チェックアウト中のブランチに取り込む",
		},
		about: phrase{
			"Put one commit for each item, after those that it depends on, on the branch that is checked out. The check must pass on the result first. It never pushes. A proposal that is named is queued.\n\n" +
				"Exits 1, and changes nothing, on a conflict, a failed check, or files in the way. " + aboutID,
			"項目ごとに1つのコミットを、依存先の項目に続けて、チェックアウト中のブランチに積みます。その前に、取り込んだ結果でチェックが通る必要があります。push はしません。提案を指定すると、実行する項目に加えます。\n\n" +
				"競合がある、チェックが通らない、上書きしてしまうファイルがある、のいずれかの場合は、何も変更せず終了コード 1 を返します。" + aboutIDJapanese,
		},
		examples: phrase{
			"ledger accept --all\nledger accept 3fa9c1d2 \"Add invoices\"",
			"ledger accept --all\nledger accept 3fa9c1d2 \"請求書を追加\"",
		},
		flags: []flag{
			{"all", "all that waits, except flagged items and what depends on them",
				"レビュー待ちのすべて。フラグの付いた項目と、それに依存する項目は除く"},
		},
	},
	{
		path: "reject",
		summary: phrase{
			"Reject waiting work; with a reason, the item runs again",
			"レビュー待ちの成果を却下する（理由を付けると再実行される）",
		},
		about: phrase{
			"Reject an item's waiting work. Its branch is kept, and no later night builds on it. With a reason, the item runs again with that in its prompt. With none, it does not run until its text changes.\n\n" +
				aboutID,
			"項目のレビュー待ちの成果を却下します。ブランチは残りますが、以降の夜がその上に作業を積むことはありません。理由を付けると、それをプロンプトに入れて再実行します。付けなければ、本文を書き換えるまで実行しません。\n\n" +
				aboutIDJapanese,
		},
		examples: phrase{
			`ledger reject "Add invoices" --why "Use the existing PDF helper"`,
			`ledger reject "請求書を追加" --why "既存の PDF ヘルパーを使ってください"`,
		},
		flags: []flag{
			{"why", "the `reason`, for the agent's next try", "却下の理由。次回の実行でエージェントに渡す"},
		},
	},
	{
		path:    "answer",
		summary: phrase{"Answer an item's question, or give an item a hint", "項目の質問に答える、または項目にヒントを与える"},
		about: phrase{
			"Answer the question that an agent asked, or give an item a hint. The item runs again in the next night, also if it was parked, and its prompt holds your text.\n\n" +
				aboutID,
			"エージェントからの質問に答えるか、項目にヒントを与えます。その項目は、保留になっていても次の夜に再実行され、プロンプトにこの文章が入ります。\n\n" +
				aboutIDJapanese,
		},
		examples: phrase{
			"ledger answer 3fa9c1d2 \"Parquet, with zstd\"\nledger answer \"Add invoices\" \"Use reportlab\"",
			"ledger answer 3fa9c1d2 \"Parquet で、圧縮は zstd\"\nledger answer \"請求書を追加\" \"reportlab を使ってください\"",
		},
		flags: []flag{
			{"todo", "the TODO `file` that has the item, in place of night.todo",
				"night.todo の代わりに、この TODO ファイルから項目を探す"},
		},
	},
	{
		path:    "logs",
		summary: phrase{"Show what an agent printed, by default the latest", "エージェントの出力を表示する（既定は最新のもの）"},
		about: phrase{
			"Show an item's latest attempt. At a terminal this is a transcript of all its rounds: what the agent said, each tool call, errors, the checks and the whole answer. In a pipe it is the streams that the agent and the checks printed in the last round.\n\n" +
				`ITEM is an item's id, or words from its title. "prepare" shows the prepare steps.`,
			"項目の最新の実行を表示します。端末では、全ラウンドのやり取り（エージェントの発言、ツール呼び出し、エラー、チェック、回答の全文）を表示します。パイプには、最後のラウンドでエージェントとチェックが出力した内容を流します。\n\n" +
				`ITEM には、項目の id か題に含まれる語を書きます。"prepare" と書くと準備手順を表示します。`,
		},
		examples: phrase{
			"ledger logs\nledger logs \"search box\" --night 2026-01-31\nledger logs --transcript | less",
			"ledger logs\nledger logs \"検索ボックス\" --night 2026-01-31\nledger logs --transcript | less",
		},
		flags: []flag{
			{"night", "look only in the night of this `date`", "この日付の夜だけを探す"},
			{"raw", "print every stream of every round, as it is kept", "全ラウンドのすべての出力を、保存されたまま表示する"},
			{"transcript", "print the transcript, also in a pipe", "パイプにも、やり取りの形で出力する"},
		},
	},
	{
		path:    "report",
		summary: phrase{"Write a night's report as one HTML file", "一晩のレポートを1つの HTML ファイルに書き出す"},
		about: phrase{
			"Write a night's report as one HTML file, which needs nothing else to be read. It holds the end of each agent's output, masked.",
			"一晩のレポートを、単独で開ける1つの HTML ファイルに書き出します。各エージェントの出力の末尾も、秘密情報を伏せ字にして含めます。",
		},
		examples: phrase{english: "ledger report\nledger report 2026-01-31 -o night.html"},
		flags: []flag{
			{"output", "the `file`, or - for standard output (default night-DATE.html)",
				"出力先のファイル。- は標準出力（既定は night-DATE.html）"},
		},
		flagsOf: "replay",
	},
	{
		path: "web",
		summary: phrase{
			"Serve the nights, the review, tonight live, the schedule and the trends",
			"過去の夜、レビュー、今夜の経過、スケジュール、推移を Web 画面で見る",
		},
		about: phrase{
			"Serve the nights, the review, tonight live, the schedule and the trends. Without --decide it changes nothing.\n\n" +
				"Beyond loopback, or with --decide, it needs a token: LEDGER_WEB_TOKEN, or else a new one that it prints. It speaks plain HTTP, so keep it to a network that you trust.",
			"過去の夜、レビュー、今夜の経過、スケジュール、推移を Web 画面で提供します。--decide を付けない限り、何も変更しません。\n\n" +
				"ループバック以外で待ち受けるときや --decide を付けたときは、トークンが必要です。LEDGER_WEB_TOKEN があればそれを使い、なければ新しく作って表示します。通信は暗号化されない HTTP なので、信頼できるネットワークの中だけで使ってください。",
		},
		examples: phrase{english: "ledger web\nledger web --listen 0.0.0.0:7430 --decide"},
		flags: []flag{
			{"allow-host", "also answer to these host `names`, as behind a proxy; this needs the token too",
				"プロキシ経由などで、これらのホスト名にも応答する。トークンも必要になる"},
			{"decide", "let the pages accept, reject, answer and skip; this needs the token too",
				"画面から承認、却下、回答、スキップをできるようにする。トークンも必要になる"},
			{"host", "print the address of another `host`'s pages", "別のホストの画面のアドレスを表示する"},
			{"listen", "the `address`", "待ち受けるアドレス"},
		},
	},
}
