package help

var rootPage = page{
	summary: phrase{
		"Run coding agents overnight, record each step, and hear how it went",
		"コーディングエージェントを夜間に動かし、経過を記録して結果を知らせる",
	},
	about: phrase{
		"Nightledger runs coding agents overnight, records each step, and tells you how it went.",
		"Nightledger は、コーディングエージェントを夜間に動かし、経過をすべて記録して、結果を知らせます。",
	},
	examples: phrase{
		"ledger demo          # watch a night and its review; no agent needed\nledger init          # write the settings and a TODO file\nledger run --max 1   # try one item now",
		"ledger demo          # 一晩の作業とレビューを見る（エージェントは不要）\nledger init          # 設定と TODO ファイルを作る\nledger run --max 1   # まず1件だけ試す",
	},
	flags: []flag{
		{"json", "print JSON", "JSON で出力する"},
		{"home", "the home `folder` (default $LEDGER_HOME, else ~/.nightledger)",
			"ホームのフォルダ（既定は $LEDGER_HOME、なければ ~/.nightledger）"},
		{"version", "print the version", "バージョンを表示する"},
	},
}

var setUpPages = []page{
	{
		path: "demo",
		summary: phrase{
			"Watch a night and its review in a scratch repository",
			"一時的なリポジトリで、一晩の作業とレビューを見る",
		},
		about: phrase{
			"Watch a night and its review in a scratch repository. The branches, tests and flags are real, and the agent is scripted. It needs no key and no network, and removes what it made. Without git it shows only three plain nights.",
			"一時的なリポジトリで、一晩の作業とレビューを見ます。ブランチ、テスト、フラグは本物で、エージェントは台本どおりに動きます。キーもネットワークも不要で、作ったものは最後に削除します。git がなければ、簡単な3晩分だけを見せます。",
		},
		examples: phrase{english: "ledger demo\nledger demo --keep"},
		flags: []flag{
			{"keep", "instead leave a home with work to review, and two weeks of made-up nights",
				"代わりに、レビュー待ちの作業と2週間分の架空の夜を入れたホームを残す"},
		},
	},
	{
		path: "init",
		summary: phrase{
			"Write commented settings and a sample TODO file; never overwrites",
			"コメント付きの設定と TODO ファイルの見本を作る（上書きはしない）",
		},
		about: phrase{
			"Write commented settings and a sample TODO file. It never overwrites. In a git repository, the settings land the work there, with a check that fits the project and the agent that is installed, and the TODO file has no item.",
			"コメント付きの設定と、TODO ファイルの見本を作ります。既存のファイルは上書きしません。git リポジトリの中で実行すると、成果をそのリポジトリに積み上げる設定になり、プロジェクトに合ったチェックと、インストール済みのエージェントも入ります。その場合、TODO ファイルに項目は入れません。",
		},
		examples: phrase{english: "ledger init\nledger init --no-night"},
		flags: []flag{
			{"no-night", "for recurring tasks or jobs alone: turn the night batch off, and write no TODO file",
				"定期タスクやジョブだけに使う。夜間バッチを無効にし、TODO ファイルを作らない"},
		},
	},
	{
		path: "deploy",
		summary: phrase{
			"Put the night and the morning's verifier into the system's scheduler",
			"夜間バッチと朝の検証を OS のスケジューラに登録する",
		},
		examples: phrase{english: "ledger deploy install\nledger deploy status --self-test"},
		flags: []flag{
			{"scheduler", "the `name`: windows, systemd, launchd or cron (default: as installed, else the system's)",
				"windows、systemd、launchd、cron のいずれか（既定は登録済みのもの、なければ OS の標準）"},
		},
	},
	{
		path: "deploy install",
		summary: phrase{
			"Make the entries, or bring them up to date with the settings",
			"スケジューラにタスクを登録する、または設定に合わせて更新する",
		},
		about: phrase{
			"Make the entries, or bring them up to date with the settings. It needs no administrator. The night gets this shell's PATH, and none of its secrets.",
			"スケジューラにタスクを登録するか、設定に合わせて更新します。管理者権限は要りません。夜間バッチはこのシェルの PATH を引き継ぎますが、秘密情報は引き継ぎません。",
		},
		examples: phrase{english: "ledger deploy install --doctor 21:00 --project notify"},
		flags: []flag{
			{"console", "the `mode` of a Windows task's console: hidden, or visible, which avoids conhost --headless",
				"Windows のタスクのコンソール。hidden か、conhost --headless を使わない visible"},
			{"doctor", "also run doctor every day at `HH:MM`, or none", "毎日この時刻に doctor も実行する。none でやめる"},
			{"enable", "turn on entries that someone has disabled", "無効にされたタスクを有効に戻す"},
			{"project", "also run these `projectors` every half hour, or none", "これらのプロジェクターも30分ごとに実行する。none でやめる"},
		},
	},
	{
		path:    "deploy status",
		summary: phrase{"Compare the entries with what was installed", "スケジューラのタスクを、登録したときの内容と比べる"},
		about: phrase{
			"Compare the entries with what was installed. Exits 1 if one needs a look, or the self-test fails.",
			"スケジューラのタスクを、登録したときの内容と比べます。確認の必要なタスクがあるか、セルフテストに失敗すると、終了コード 1 を返します。",
		},
		examples: phrase{english: "ledger deploy status --self-test"},
		flags: []flag{
			{"self-test", "also register, fire, read and remove a scratch entry; cron takes a minute",
				"一時的なタスクの登録、起動、読み取り、削除も試す。cron では1分かかる"},
		},
	},
	{
		path: "deploy render",
		summary: phrase{
			"Print what install would make, and change nothing",
			"install が作る内容を表示する（何も変更しない）",
		},
		examples: phrase{english: "ledger deploy render --scheduler windows"},
		flagsOf:  "deploy install",
	},
	{
		path:     "deploy uninstall",
		summary:  phrase{"Remove this home's entries, and no others", "このホームのタスクだけをスケジューラから削除する"},
		examples: phrase{english: "ledger deploy uninstall"},
	},
	{
		path: "rehearse",
		summary: phrase{
			"Run tonight now, in a scratch home, with a stand-in agent",
			"一時的なホームと代役のエージェントで、今夜の実行を予行する",
		},
		about: phrase{
			"Run tonight now: the wrappers, the launcher, the batch and the verifier, in a scratch home and the scheduler's bare environment, with your TODO file and a stand-in agent. Your agents, prepare steps and check are not run. Exits 1 if a trace is missing.",
			"今夜の実行を今すぐ予行します。一時的なホームとスケジューラの最小限の環境で、実際の TODO ファイルと代役のエージェントを使い、ラッパー、ランチャー、バッチ、検証を動かします。設定したエージェント、準備手順、チェックは実行しません。残るはずの痕跡がなければ、終了コード 1 を返します。",
		},
		examples: phrase{english: "ledger rehearse --notify"},
		flags: []flag{
			{"keep", "keep the scratch home", "一時的なホームを残す"},
			{"notify", "also send a test message to your own channels", "実際の通知先にもテストメッセージを送る"},
		},
	},
	{
		path:    "mcp",
		summary: phrase{"Serve an agent over the Model Context Protocol, on stdin and stdout", "標準入出力の Model Context Protocol でエージェントに応答する"},
		about: phrase{
			"Let your daytime agent queue work for tonight, read how the night went, and delegate. It cannot accept, reject or answer.\n\n" +
				"Register the command with the agent, which then starts it, as in `claude mcp add --scope user ledger -- ledger mcp`.",
			"日中に使うエージェントから、今夜の項目の追加、夜の結果の確認、単発の依頼ができるようにします。承認、却下、回答はできません。\n\n" +
				"エージェントに登録すると、エージェントがこのコマンドを起動します。例: `claude mcp add --scope user ledger -- ledger mcp`",
		},
		examples: phrase{english: "ledger mcp"},
	},
	{
		path: "completion",
		summary: phrase{
			"Print a script that makes a shell complete commands and values",
			"コマンドや値をシェルで補完するスクリプトを出力する",
		},
		about: phrase{
			"Print a script that makes a shell complete commands, flags, agents, nights and tasks. Put the example for your shell in its start-up file. Bash needs the package bash-completion, and zsh needs compinit first.",
			"コマンド、オプション、エージェント、夜、タスクをシェルで補完するスクリプトを出力します。お使いのシェルの例を、その起動ファイルに書いてください。bash には bash-completion パッケージが必要で、zsh では先に compinit を実行します。",
		},
		examples: phrase{english: "source <(ledger completion bash)\nsource <(ledger completion zsh)\nledger completion fish | source\nledger completion powershell | Out-String | Invoke-Expression"},
	},
	{
		path: "man",
		summary: phrase{
			"Write a man page for each command into a folder",
			"各コマンドの man ページ（英語）をフォルダに書き出す",
		},
		about: phrase{
			"Write a man page for each command into a folder. The pages are dated today, or by $SOURCE_DATE_EPOCH.",
			"各コマンドの man ページ（英語）をフォルダに書き出します。ページの日付は今日か、$SOURCE_DATE_EPOCH の日付です。",
		},
		examples: phrase{english: "ledger man ~/.local/share/man/man1"},
	},
	{
		path:     "version",
		summary:  phrase{"Print the version, and what it was built from", "バージョンとビルド元の情報を表示する"},
		examples: phrase{english: "ledger version\nledger version --json"},
	},
	{
		path: "help",
		summary: phrase{
			"Explain a command, or with --all say what each one does",
			"コマンドを説明する（--all なら全コマンドの概要）",
		},
		examples: phrase{english: "ledger help schedule add\nledger help --all"},
		flags: []flag{
			{"all", "list every command with its job", "すべてのコマンドを概要とともに一覧する"},
		},
	},
}
