package help

var eveningPages = []page{
	{
		path:    "add",
		summary: phrase{"Queue an item, with no TODO file", "TODO ファイルを使わずに項目を追加する"},
		about: phrase{
			"Queue an item for the next night. The TODO file is not written. From inside an attempt, the item is a proposal that waits for a person.",
			"次の夜に実行する項目を追加します。TODO ファイルは書き換えません。実行中のエージェントが追加した項目は提案となり、人の承認を待ちます。",
		},
		examples: phrase{
			`ledger add "Fix the flaky export test" --check "go test ./export"`,
			`ledger add "不安定なエクスポートのテストを直す" --check "go test ./export"`,
		},
		flags: []flag{
			{"after", "the `ID` of an item that must be done first; may be repeated", "先に終わっている必要がある項目の ID（複数回指定できる）"},
			{"body", "more `text` for the agent", "エージェントに渡す補足の文章"},
			{"check", "a shell `command` that fails now, and must pass afterwards", "今は失敗し、作業後には通るはずのシェルコマンド"},
			{"workdir", "the `folder` to work in (default: the project that you are in, or night.workdir)", "作業フォルダ（既定は、いまいるプロジェクトか night.workdir）"},
		},
	},
	{
		path:    "drop",
		summary: phrase{"Take back an added item or a proposal", "追加した項目や提案を取り下げる"},
		about: phrase{
			"Take back an item of `ledger add`, or a proposal. " + aboutID,
			"`ledger add` で追加した項目や、提案を取り下げます。" + aboutIDJapanese,
		},
		examples: phrase{`ledger drop "Fix the flaky"`, `ledger drop "不安定な"`},
	},
	{
		path: "plan",
		summary: phrase{
			"Show what a run would do now, and what it would leave out",
			"今実行したら何を行い、何を除外するかを表示する",
		},
		examples: phrase{english: "ledger plan --todo HANDOFF.md"},
		flags: []flag{
			{"todo", "the TODO `file` (night.todo)", "TODO ファイル（night.todo）"},
			{"count", "run at most `N` items, or all (night.count)", "実行する項目数の上限。all ですべて（night.count）"},
			{"max", "the same as --count `N`", "--count と同じ"},
			{"timeout", "awake `time` for each item, such as 90s (night.timeout)",
				"1項目あたりの制限時間。90s のように書き、スリープ中は数えない（night.timeout）"},
			{"timeout-min", "the same, in `minutes`", "同じ制限時間を分で指定する"},
			{"min-slot", "start no item with less `time` left (night.min_slot)", "残り時間がこれより短ければ項目を始めない（night.min_slot）"},
			{"deadline", "end by this `HH:MM` (night.deadline)", "この時刻までに終える（night.deadline）"},
			{"only", "run this `item` alone, finished or not; give the start of its id or title",
				"完了済みかどうかにかかわらず、この項目だけを実行する。id か題の先頭で指定する"},
			{"redo", "also run the items that have succeeded before", "成功済みの項目も実行する"},
			{"scheduled", "a scheduler started this, for the latest night.start",
				"スケジューラからの起動として、直近の night.start の分を実行する"},
			{"json", "print the result as JSON", "結果を JSON で出力する"},
		},
	},
	{
		path:    "doctor",
		summary: phrase{"Say whether tonight will work", "今夜動くかを点検する"},
		about: phrase{
			"Say whether tonight will work, as seen from the scheduler's bare environment. It starts no agent and repairs nothing. Exits 1 if something is wrong.",
			"スケジューラから起動されたときの最小限の環境で、今夜動くかを点検します。エージェントの起動も修復も行いません。問題があれば終了コード 1 を返します。",
		},
		examples: phrase{english: "ledger doctor --notify\nledger deploy install --doctor 21:00"},
		flags: []flag{
			{"notify", "also send a test message to every channel, and ping the heartbeat",
				"すべての通知先にテストメッセージを送り、死活監視にも ping を送る"},
			{"scheduled", "say nothing unless something is wrong, and then notify", "問題がなければ何も表示せず、あれば通知する"},
		},
	},
	{
		path:    "delegate",
		summary: phrase{"Hand one piece of work to the agent that suits it", "1件の作業を、適したエージェントに任せる"},
		about: phrase{
			"Hand one piece of work over; with no PROMPT, it is read from standard input. With a PROMPT, piped input is attached to it. Changes and test runs go to delegate.agents, in the current folder. Questions, summaries and sorting go to delegate.cheap first.\n\n" +
				"Exits 0 for a success or incomplete work, 75 when it is deferred, and otherwise 1.",
			"1件の作業をエージェントに任せます。PROMPT を省くと標準入力から読みます。PROMPT があれば、パイプからの入力はそれに添付します。変更やテストの実行は、現在のフォルダで delegate.agents が行います。質問、要約、分類は、まず delegate.cheap に回します。\n\n" +
				"終了コードは、成功か未完了なら 0、延期なら 75、それ以外は 1 です。",
		},
		examples: phrase{
			"ledger delegate \"Fix the parser and commit\"\nledger delegate --file CHANGELOG.md \"Summarize this in three lines\"",
			"ledger delegate \"パーサーを修正してコミットして\"\nledger delegate --file CHANGELOG.md \"これを3行で要約して\"",
		},
		flags: []flag{
			{"kind", "the `kind`: implement, verify, investigate, classify or summarize (default: by the prompt)",
				"作業の種類。implement、verify、investigate、classify、summarize のいずれか（既定はプロンプトから判断）"},
			{"agent", "use this `agent`, and no other", "このエージェントだけを使う"},
			{"file", "attach a text `file`, or - for standard input; may be repeated", "テキストファイルを添付する。- は標準入力（複数回指定できる）"},
			{"no-stdin", "leave standard input unread, as in a loop that reads from a pipe", "標準入力を読まない。パイプから読むループの中などで使う"},
			{"origin", "`who` asks: interactive, or unattended, which draws on the daily allowance",
				"依頼元。interactive か、1日の枠を消費する unattended"},
			{"retries", "try `N` more times after a throttle, a 5xx or a network fault", "レート制限、5xx、ネットワーク障害の後に再試行する回数"},
			{"timeout", "awake `time` for the work, such as 10m (night.timeout)",
				"作業の制限時間。10m のように書き、スリープ中は数えない（night.timeout）"},
			{"dry-run", "only show the kind, and who would get it", "作業の種類と担当するエージェントの表示だけを行う"},
			{"budget", "the same as ledger budget", "ledger budget と同じ"},
			{"instructions", "print a text that teaches a supervising agent this command", "このコマンドを監督役のエージェントに教える文章を出力する"},
			{"json", "print the result as JSON", "結果を JSON で出力する"},
		},
	},
	{
		path: "budget",
		summary: phrase{
			"Show today's allowance of unattended calls, and the cooldowns",
			"今日の無人実行の枠と、休止中のエージェントを表示する",
		},
		examples: phrase{english: "ledger budget\nledger budget --clear codex"},
		flags: []flag{
			{"clear", "end the cooldown of an `agent`, as after buying more usage", "エージェントの休止を解除する。利用枠を買い足したときなどに使う"},
		},
	},
	{
		path:     "stop",
		summary:  phrase{"Set the killswitch: no further item or night starts", "キルスイッチを置き、以降の項目も夜も始めない"},
		examples: phrase{english: "ledger stop\nledger stop --until 2026-08-17"},
		flags: []flag{
			{"until", "pause instead: the nights before this `date` are not due, and raise no alarm",
				"停止ではなく休止にする。この日付より前の夜は実行せず、警告も出さない"},
		},
	},
	{
		path:     "resume",
		summary:  phrase{"Clear the killswitch, and end a pause", "キルスイッチを外し、休止を終える"},
		examples: phrase{english: "ledger resume"},
	},
}
