package help

var auditPages = []page{
	{
		path: "replay",
		summary: phrase{
			"Show a night's verdict, timeline and failures, from its events alone",
			"イベントだけから、その夜の判定、経過、失敗を再現する",
		},
		examples: phrase{english: "ledger replay\nledger replay 2026-01-31 --from january.jsonl --until 03:10"},
		flags: []flag{
			{"events", "list every event first", "先にすべてのイベントを一覧する"},
			{"from", "read an export `file`, not the log", "ログの代わりに、エクスポートしたファイルを読む"},
			{"host", "show another `host`", "別のホストを表示する"},
			{"json", "print the verdict as JSON", "判定を JSON で出力する"},
			{"speed", "play the night back at `X` times its speed", "その夜を X 倍速で再生する"},
			{"until", "show the state at this `time`, HH:MM or RFC 3339", "この時点の状態を表示する。HH:MM か RFC 3339 で書く"},
		},
	},
	{
		path: "stats",
		summary: phrase{
			"Show the last nights in figures, by agent and by kind of work",
			"最近の夜の集計を、エージェント別と作業の種類別に表示する",
		},
		about: phrase{
			"Show the last nights in figures, by agent and by kind of work. It counts the work of agents; `ledger schedule list` has the tasks that run a command.",
			"最近の夜の集計を、エージェント別と作業の種類別に表示します。数えるのはエージェントの作業です。コマンドを実行するタスクは `ledger schedule list` で確認できます。",
		},
		examples: phrase{english: "ledger stats --days 7"},
		flags: []flag{
			{"days", "count the last `N` nights, and all since", "直近の N 晩と、それ以降を集計する"},
			{"host", "count the work of another `host`", "別のホストの作業を集計する"},
		},
	},
	{
		path: "hosts",
		summary: phrase{
			"List the hosts of the cluster, each with its last night",
			"クラスタのホストを、それぞれの直近の夜とともに一覧する",
		},
		examples: phrase{english: "ledger hosts\nledger hosts retire laptop"},
	},
	{
		path:    "hosts retire",
		summary: phrase{"Stop expecting a host", "ホストを廃止し、見守りをやめる"},
		about: phrase{
			"Stop expecting a host, on every machine of the cluster. Its events stay. It is expected again once it runs or verifies a later night.",
			"ホストを廃止し、クラスタのすべてのマシンで見守りをやめます。イベントは残ります。そのホストが後の夜を実行するか検証すると、見守りを再開します。",
		},
		examples: phrase{english: "ledger hosts retire laptop"},
	},
	{
		path: "export",
		summary: phrase{
			"Print the events as hash-chained JSON lines",
			"イベントをハッシュチェーン付きの JSON Lines で出力する",
		},
		examples: phrase{english: "ledger export --since 2026-01-01 --until 2026-01-31 -o january.jsonl"},
		flags: []flag{
			{"night", "only the night of this `date`", "この日付の夜だけ"},
			{"output", "write to this `file`; - is standard output", "このファイルに書き出す。- は標準出力"},
			{"since", "only the nights from this `date` on", "この日付以降の夜だけ"},
			{"until", "only the nights up to and including this `date`", "この日付までの夜だけ（当日を含む）"},
		},
	},
	{
		path: "import",
		summary: phrase{
			"Add the events of an export that the log does not have",
			"エクスポートしたファイルから、ログにないイベントを取り込む",
		},
		about: phrase{
			"Add the events of an export that the log does not have. A file with a bad line adds nothing. A broken hash chain is only warned of; `ledger audit FILE` shows where.",
			"エクスポートしたファイルから、ログにないイベントを取り込みます。不正な行が1つでもあれば、何も取り込みません。ハッシュチェーンが切れている場合は警告だけを出します。その箇所は `ledger audit FILE` で確認できます。",
		},
		examples: phrase{english: "ledger import january.jsonl"},
	},
	{
		path:    "audit",
		summary: phrase{"Check and heal the log, or check an export", "ログを検査して修復する、またはエクスポートを検査する"},
		about: phrase{
			"Compare the log's two copies and heal each from the other. With a FILE, check that export's hash chain, and compare it with the log where the log has its events.\n\n" +
				"Exits 1 when events are lost or a line was edited.",
			"ログの2つのコピーを比べ、欠けた部分を互いに補います。FILE を指定すると、そのエクスポートのハッシュチェーンを検査し、ログにもあるイベントはログと照合します。\n\n" +
				"イベントが失われているか、行が書き換えられていると、終了コード 1 を返します。",
		},
		examples: phrase{english: "ledger audit\nledger audit january.jsonl"},
	},
	{
		path:    "project",
		summary: phrase{"Run one projector as its own process", "プロジェクターを1つ、独立したプロセスとして実行する"},
		about: phrase{
			"Run one projector as its own process. It goes on from where it stopped.\n\n" +
				"  verdict     writes each night's verdict to verdicts/NIGHT.json\n" +
				"  cooldowns   writes AGENT-cooldown.json while an agent cools down\n" +
				"  budget      writes the day's allowance to executor-budget.json\n" +
				"  metrics     writes gauges for Prometheus to metrics.prom\n" +
				"  notify      sends the verdicts that are still owed; exits 1 if any still is\n" +
				"  forges      posts what forges are owed, and reads their decisions and answers",
			"プロジェクター（ログから状態を導く処理）を1つ、独立したプロセスとして実行します。前回止まったところから続けます。\n\n" +
				"  verdict     各夜の判定を verdicts/NIGHT.json に書く\n" +
				"  cooldowns   エージェントの休止中、AGENT-cooldown.json を書く\n" +
				"  budget      その日の枠を executor-budget.json に書く\n" +
				"  metrics     Prometheus 用のゲージを metrics.prom に書く\n" +
				"  notify      未送信の判定を送る。送れないものが残れば終了コード 1\n" +
				"  forges      issue への未送信の投稿を送り、そこでの判断と回答を読む",
		},
		examples: phrase{english: "ledger project notify\nledger project verdict --follow"},
		flags: []flag{
			{"follow", "keep running, and take each new event", "終了せず、新しいイベントを順に処理する"},
			{"rebuild", "start over from the first event", "最初のイベントからやり直す"},
		},
	},
}
