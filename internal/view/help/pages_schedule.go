package help

var schedulePages = []page{
	{
		path: "schedule",
		summary: phrase{
			"See and change the recurring tasks in schedule.json",
			"schedule.json の定期タスクを表示、変更する",
		},
		examples: phrase{
			"ledger schedule add watch --time 09:00 --freq daily --prompt \"Look at the queue\"\nledger schedule list",
			"ledger schedule add watch --time 09:00 --freq daily --prompt \"キューを確認\"\nledger schedule list",
		},
	},
	{
		path: "schedule list",
		summary: phrase{
			"Show every task, with its rule, its last run and its next",
			"すべてのタスクを、規則、前回と次回の実行とともに表示する",
		},
		examples: phrase{english: "ledger schedule list --json"},
	},
	{
		path:     "schedule next",
		summary:  phrase{"Show a task's next times", "タスクの今後の実行時刻を表示する"},
		examples: phrase{english: "ledger schedule next watch -n 10"},
		flags: []flag{
			{"count", "how many", "表示する件数"},
		},
	},
	{
		path: "schedule check",
		summary: phrase{
			"List every mistake in schedule.json; exits 2 if there is one",
			"schedule.json の誤りをすべて挙げる（あれば終了コード 2）",
		},
		examples: phrase{english: "ledger schedule check"},
	},
	{
		path:    "schedule add",
		summary: phrase{"Add a task", "タスクを追加する"},
		about: phrase{
			"Add a task. An agent runs --prompt, or prompts/ID.prompt.md; or else the command after -- is run, with no shell. Any key of schedule.json may be given as KEY=VALUE. Tasks start on the hour and the half hour, so one for 09:10 starts at 09:30.",
			"タスクを追加します。エージェントが --prompt か prompts/ID.prompt.md の内容を実行します。-- の後にコマンドを書くと、代わりにそれをシェルを介さずに実行します。schedule.json のキーは、どれも KEY=VALUE の形で指定できます。タスクは毎時0分と30分に始まるため、09:10 のタスクは 09:30 に始まります。",
		},
		examples: phrase{
			"ledger schedule add review --freq weekly --weekday fri --time 15:00 --prompt \"Review the week\"\nledger schedule add backup --freq monthly --day last --time 23:30 -- git gc --quiet",
			"ledger schedule add review --freq weekly --weekday fri --time 15:00 --prompt \"今週を振り返る\"\nledger schedule add backup --freq monthly --day last --time 23:30 -- git gc --quiet",
		},
		flags: []flag{
			{"time", "`HH:MM`, or several with commas", "実行する時刻。複数ならカンマで区切る"},
			{"freq", "the `rule`: daily, weekly, biweekly, monthly or interval",
				"規則。daily、weekly、biweekly、monthly、interval のいずれか"},
			{"weekday", "for weekly: `days` such as mon,fri", "weekly の曜日。mon,fri のように書く"},
			{"anchor", "for biweekly: a `date` on which it runs", "biweekly の基準日。実行する日を1つ書く"},
			{"day", "for monthly: `N` from 1 to 31, or last", "monthly の日。1 から 31、または last"},
			{"months", "for monthly: `months` such as 1,4,7,10", "monthly の月。1,4,7,10 のように書く"},
			{"every-minutes", "for interval: `N` from 30", "interval の間隔（分）。30 以上"},
			{"name", "a `title` for people", "表示用の名前"},
			{"agent", "use this `agent`, and no other", "このエージェントだけを使う"},
			{"project", "run the prompt as an item of this `project`", "プロンプトをこのプロジェクトの項目として実行する"},
			{"prompt", "write this `text` to the task's prompt file", "この文章をタスクのプロンプトファイルに書き込む"},
		},
	},
	{
		path: "schedule set",
		summary: phrase{
			"Change a task, or with the ID defaults the defaults; KEY= removes a key",
			"タスクを変更する（ID が defaults なら既定値。KEY= でキーを削除）",
		},
		examples: phrase{english: "ledger schedule set watch time=09:00,13:00 enabled=false"},
		flags: []flag{
			{"prompt", "replace the task's prompt with this `text`", "タスクのプロンプトをこの文章に置き換える"},
		},
	},
	{
		path:     "schedule remove",
		summary:  phrase{"Remove a task; its prompt file stays", "タスクを削除する（プロンプトファイルは残る）"},
		examples: phrase{english: "ledger schedule remove watch"},
	},
	{
		path: "schedule key",
		summary: phrase{
			"Print a new write key, once; from then on a change needs it",
			"書き込みキーを発行して一度だけ表示する（以後の変更に必要）",
		},
		about: phrase{
			"Print a new write key, once. From then on a change needs it in LEDGER_SCHEDULE_KEY, and is otherwise filed as a request. This stops accidents, not someone with your rights.",
			"新しい書き込みキーを発行し、一度だけ表示します。以後の変更には LEDGER_SCHEDULE_KEY にこのキーが必要で、なければ申請として登録されます。これは誤操作を防ぐためのもので、あなたと同じ権限を持つ相手は止められません。",
		},
		examples: phrase{english: "ledger schedule key"},
		flags: []flag{
			{"lost", "go ahead without the old key", "古いキーなしで続行する"},
			{"off", "remove the key", "キーを廃止する"},
		},
	},
	{
		path:     "schedule requests",
		summary:  phrase{"Show the changes that wait for approval", "承認を待っている変更を表示する"},
		examples: phrase{english: "ledger schedule requests"},
	},
	{
		path: "schedule approve",
		summary: phrase{
			"Apply a request, or with --file accept a direct edit",
			"申請を適用する（--file なら直接の編集を承認する）",
		},
		examples: phrase{english: "ledger schedule approve --file"},
		flags: []flag{
			{"file", "decide on schedule.json as it stands", "今の schedule.json の内容について判断する"},
		},
	},
	{
		path: "schedule reject",
		summary: phrase{
			"Drop a request, or with --file put the accepted schedule back",
			"申請を却下する（--file なら承認済みのスケジュールに戻す）",
		},
		examples: phrase{english: "ledger schedule reject --file"},
		flagsOf:  "schedule approve",
	},
	{
		path: "schedule guard",
		summary: phrase{
			"Keep Claude Code from editing schedule.json directly",
			"Claude Code が schedule.json を直接編集するのを防ぐ",
		},
		about: phrase{
			"A PreToolUse hook for Claude Code. It reads a tool call on standard input, and exits 2 if the call would write, replace, move or delete this home's schedule.json, or cannot be read. It stops accidents, not someone who means to get past it.\n\n" +
				"--install [FILE] adds the hook to Claude Code's settings, and --uninstall [FILE] removes it.",
			"Claude Code の PreToolUse フックです。標準入力からツール呼び出しを読み、このホームの schedule.json の書き込み、置き換え、移動、削除に当たる場合や、内容を読み取れない場合に、終了コード 2 を返します。誤操作を防ぐためのもので、意図的な回避は止められません。\n\n" +
				"--install [FILE] で Claude Code の設定にフックを登録し、--uninstall [FILE] で削除します。",
		},
		examples: phrase{english: "ledger schedule guard --install\nledger schedule guard --install ~/.claude/settings.json"},
		flags: []flag{
			{"install", "add the hook to Claude Code's settings, or bring it up to date",
				"Claude Code の設定にフックを登録する、または更新する"},
			{"settings", "Claude Code's settings `file` (default .claude/settings.json)",
				"Claude Code の設定ファイル（既定は .claude/settings.json）"},
			{"uninstall", "remove this home's hook, and no other", "このホームのフックだけを削除する"},
		},
	},
	{
		path: "schedule schema",
		summary: phrase{
			"Print the JSON Schema of schedule.json, for an editor",
			"エディター用に schedule.json の JSON Schema を出力する",
		},
		examples: phrase{english: "ledger schedule schema > schedule.schema.json"},
	},
	{
		path: "schedule instructions",
		summary: phrase{
			"Print a text that teaches an agent these commands",
			"これらのコマンドをエージェントに教える文章を出力する",
		},
		examples: phrase{english: "ledger schedule instructions >> CLAUDE.md"},
	},
}
