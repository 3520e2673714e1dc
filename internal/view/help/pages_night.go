package help

var nightPages = []page{
	{
		path: "run",
		summary: phrase{
			"Work through the TODO file until the deadline, and report",
			"締切まで TODO ファイルの項目を実行し、結果を報告する",
		},
		about: phrase{
			"Work through the TODO file until the deadline, and report.\n\n" +
				"Exits 0 when the batch ended or was cut, whatever the items did; 1 after an abort or an interruption; 2 for bad settings.",
			"締切まで TODO ファイルの項目を順に実行し、結果を報告します。\n\n" +
				"終了コードは、バッチが最後まで進むか打ち切られた場合は項目の成否によらず 0、異常終了や中断では 1、設定の誤りでは 2 です。",
		},
		examples: phrase{english: "ledger run\nledger run --todo HANDOFF.md --count 2 --timeout 20m"},
		flags: []flag{
			{"dry-run", "the same as ledger plan", "ledger plan と同じ"},
		},
		flagsOf: "plan",
	},
	{
		path: "dispatch",
		summary: phrase{
			"Run the tasks of schedule.json that are due",
			"schedule.json のタスクのうち、時刻が来たものを実行する",
		},
		about: phrase{
			"Run the tasks of schedule.json that are due, one at a time. `ledger deploy install` has this done every half hour. Exits 0 whatever the tasks did.",
			"schedule.json のタスクのうち、時刻が来たものを1つずつ実行します。`ledger deploy install` で登録すると、30分ごとに自動で実行されます。終了コードは、タスクの成否によらず 0 です。",
		},
		examples: phrase{english: "ledger dispatch --dry-run"},
		flags: []flag{
			{"dry-run", "only list what is due", "時刻が来たタスクの一覧だけを表示する"},
		},
	},
	{
		path: "exec",
		summary: phrase{
			"Run and record any job, so that the verdict reports if it fails or stops",
			"任意のジョブを実行して記録し、失敗や途絶を判定で知らせる",
		},
		about: phrase{
			"Run and record any job. A failure is a notice in the morning's verdict.\n\n" +
				"Exits with the job's code; 0 if it is skipped, 9 if it cannot start, 124 after a timeout.",
			"任意のジョブを実行して記録します。失敗すると、朝の判定で知らせます。\n\n" +
				"終了コードはジョブのものを返します。ただし、スキップしたときは 0、起動できないときは 9、タイムアウトでは 124 です。",
		},
		examples: phrase{english: "ledger exec --id report --retries 2 --once-per-day --every 24h -- python report.py"},
		flags: []flag{
			{"id", "the job's `name`", "ジョブの名前"},
			{"timeout", "awake `time` for each try (default 12h)", "1回あたりの制限時間。スリープ中は数えない（既定は 12h）"},
			{"retries", "try `N` more times after a timeout, a 429, a 5xx or a network fault",
				"タイムアウト、429、5xx、ネットワーク障害の後に再試行する回数"},
			{"backoff", "wait this `time` before the first retry, twice it before the second (default 30s)",
				"最初の再試行までの待ち時間。2回目はその2倍待つ（既定は 30s）"},
			{"once-per-day", "skip the job if it has succeeded today", "今日すでに成功していればスキップする"},
			{"done-file", "skip the job if this `file` parses as JSON", "このファイルが JSON として読めればスキップする"},
			{"every", "expect the job this `often` from now on, such as 24h", "今後この間隔で実行されるものとして見守る。24h のように書く"},
			{"forget", "expect the job no longer", "このジョブの見守りをやめる"},
		},
	},
	{
		path: "emit",
		summary: phrase{
			"Record a progress message, from an agent or any script",
			"エージェントやスクリプトから進捗メッセージを記録する",
		},
		examples: phrase{
			`ledger emit "tests pass, writing the docs"`,
			`ledger emit "テストが通ったので、ドキュメントを書いています"`,
		},
	},
	{
		path:     "status",
		summary:  phrase{"Show what is going on now, and how the last night went", "現在の状況と、直近の夜の結果を表示する"},
		examples: phrase{english: "ledger status --json\nledger status --host laptop"},
		flags: []flag{
			{"host", "show another `host`", "別のホストを表示する"},
		},
	},
	{
		path:     "tail",
		summary:  phrase{"Show the last few events, and then each new one", "直近のイベントを表示し、続けて新しいイベントを表示する"},
		examples: phrase{english: "ledger tail --type exit,verdict"},
		flags: []flag{
			{"host", "show only this `host` (default: all)", "このホストだけを表示する（既定はすべて）"},
			{"json", "print export lines, without their hash", "エクスポートと同じ形式の行を、ハッシュなしで出力する"},
			{"type", "show only events of these `types`", "これらの種類のイベントだけを表示する"},
		},
	},
	{
		path:    "skip",
		summary: phrase{"End a running item, and let the night go on", "実行中の項目を終了し、次の項目へ進む"},
		about: phrase{
			"End a running item, and let the night go on. Its work is kept, and a later night goes on from there.\n\n" +
				aboutID + " It is needed only if several items are running.",
			"実行中の項目を終了し、次の項目へ進みます。途中までの作業は保存し、後の夜にその続きから再開します。\n\n" +
				aboutIDJapanese + "複数の項目が実行中のときにだけ必要です。",
		},
		examples: phrase{english: "ledger skip"},
	},
}
