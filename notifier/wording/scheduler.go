package wording

import "fmt"

// Result explains the last result that a scheduler shows for an entry. The text begins with the
// code, in that scheduler's notation.
func (w Words) Result(scheduler string, code int64) string {
	shown := fmt.Sprint(code)
	meaning := ""
	switch {
	case scheduler == "windows":
		// Windows shows the same value signed, unsigned or in hex, depending on the tool.
		meaning = w.windowsResult(uint32(code))
		if uint32(code) > 0xFFFF {
			shown = fmt.Sprintf("0x%X", uint32(code))
		}
	case scheduler == "systemd" && code == 203:
		meaning = w.F("systemd could not start the wrapper; run `ledger deploy install`",
			"systemd がラッパーを起動できませんでした。`ledger deploy install` を実行してください")
	}
	if code == 0 {
		return w.F("0, which proves nothing: a scheduler also shows it for a run that it skipped",
			"0（成功の証拠にはなりません。スケジューラは起動を見送ったときにも 0 を示します）")
	}
	if meaning == "" {
		meaning = w.exitCode(code)
	}
	return w.F("%s: %s", "%s（%s）", shown, meaning)
}

func (w Words) exitCode(code int64) string {
	switch code {
	case 1:
		return w.F("ledger ran, and reported a failure; see `ledger status`",
			"ledger は起動し、失敗を報告しました。`ledger status` を確認してください")
	case 2:
		return w.F("ledger refused its settings or its arguments, or crashed; see the job's log in deploy/",
			"ledger が設定や引数の誤り、または異常で終了しました。deploy フォルダのログを確認してください")
	case 9:
		return w.F("the wrapper found no ledger program; restore it, or run `ledger deploy install` from where it is now",
			"ラッパーが ledger 本体を見つけられませんでした。元の場所に戻すか、今の場所から `ledger deploy install` を実行してください")
	}
	return w.F("the program ended with this code; see its log in the home's deploy folder",
		"プログラムがこのコードで終了しました。ホームの deploy フォルダにあるログを確認してください")
}

func (w Words) windowsResult(code uint32) string {
	switch code {
	case 0x41300:
		return w.F("the task is waiting for its next time", "タスクは次の実行時刻を待っています")
	case 0x41301:
		return w.F("the task is still running", "タスクはまだ実行中です")
	case 0x41302, 0x80041326:
		return w.taskDisabled()
	case 0x41303:
		return w.F("the task has never run", "タスクは一度も実行されていません")
	case 0x41304, 0x41305, 0x41307:
		return w.F("the task has no future run time; run `ledger deploy install`",
			"タスクに今後の実行予定がありません。`ledger deploy install` を実行してください")
	case 0x41306:
		return w.F("the task was ended, by a user or at its time limit", "タスクはユーザーの操作か制限時間により終了させられました")
	case 0x41325:
		return w.F("the task is queued, and has not started yet", "タスクは起動の順番を待っています")
	case 0x4131C:
		return w.F("the task's account may not log on as a batch job; run `ledger deploy install`, whose task needs no such right",
			"タスクのアカウントにバッチジョブとしてログオンする権限がありません。`ledger deploy install` で、この権限の要らないタスクに戻せます")
	case 0x8004131F:
		return w.stillRunning()
	case 0x80041320, 0x800704DD:
		return w.notLoggedOn()
	case 0x80041318, 0x8004131A, 0x80041321:
		return w.F("the task's definition is not valid; run `ledger deploy install`",
			"タスクの定義が正しくありません。`ledger deploy install` を実行してください")
	case 0x80070002, 0x80070003:
		return w.F("the task's program was not found; run `ledger deploy install`",
			"タスクのプログラムが見つかりません。`ledger deploy install` を実行してください")
	case 0x8007010B:
		return w.F("the home's deploy folder was not there; connect its drive, or run `ledger deploy install`",
			"ホームの deploy フォルダがありませんでした。ドライブを接続するか、`ledger deploy install` を実行してください")
	case 0x80070005, 0x800704EC:
		return w.F("Windows denied the start; check the folder's permissions, security software and group policy",
			"Windows が起動を拒否しました。フォルダの権限、セキュリティソフト、グループポリシーを確認してください")
	case 0x800710E0:
		return w.F("Windows refused the start without saying why; check wake timers, the battery, and that you stay signed in",
			"Windows が理由を示さず起動を見送りました。スリープ解除タイマー、バッテリー、サインインしたままかを確認してください")
	case 0xC000013A, 0x40010004:
		return w.F("it was ended by Ctrl-C, a closed console, a sign-out or a shutdown",
			"Ctrl-C、コンソールを閉じる操作、サインアウト、シャットダウンのいずれかで終了しました")
	case 0xC0000142:
		return w.F("the program could not initialize, as happens during a sign-out or a shutdown",
			"プログラムを初期化できませんでした。サインアウトやシャットダウンの最中に起こります")
	}
	if code >= 0x80000000 {
		return w.F("a Windows error; `certutil -error 0x%x` explains it", "Windows のエラーです。`certutil -error 0x%x` で内容を確認できます", code)
	}
	return ""
}

// schedulerEventCause explains a Task Scheduler event that records why a task did not start, or was
// stopped.
func (w Words) schedulerEventCause(eventID int) string {
	switch eventID {
	case 101, 103, 203:
		return w.F("the task could not be started; its last result gives the reason", "タスクを起動できませんでした。理由は前回の実行結果にあります")
	case 104:
		return w.F("the task's account could not log on; run `ledger deploy install`",
			"タスクのアカウントでログオンできませんでした。`ledger deploy install` を実行してください")
	case 111:
		return w.F("Task Scheduler ended the task", "タスク スケジューラがタスクを終了させました")
	case 112:
		return w.F("the task was waiting for a network; `ledger deploy install` removes that condition",
			"ネットワークがないため起動しませんでした。`ledger deploy install` でこの条件を外せます")
	case 114:
		return w.F("its time was missed, and it started late; leave the machine on, or asleep with wake timers allowed",
			"予定の時刻を逃し、遅れて起動しました。電源を入れたままにするか、スリープ解除タイマーを許可してください")
	case 135, 328:
		return w.F("the machine was not idle; `ledger deploy install` removes that condition",
			"マシンがアイドル状態ではありませんでした。`ledger deploy install` でこの条件を外せます")
	case 141:
		return w.F("someone deleted the task", "タスクが削除されました")
	case 142:
		return w.taskDisabled()
	case 153:
		return w.F("its time was missed, and it did not start later; leave the machine on, or asleep with wake timers allowed",
			"予定の時刻を逃し、その後も起動しませんでした。電源を入れたままにするか、スリープ解除タイマーを許可してください")
	case 322:
		return w.stillRunning()
	case 326:
		return w.F("it did not start on battery; `ledger deploy install` removes that condition",
			"バッテリー駆動のため起動しませんでした。`ledger deploy install` でこの条件を外せます")
	case 327:
		return w.F("it was stopped when the machine went on battery; `ledger deploy install` removes that condition",
			"バッテリー駆動に切り替わったため停止されました。`ledger deploy install` でこの条件を外せます")
	case 329:
		return w.F("it was stopped at its time limit", "制限時間に達したため停止されました")
	case 330:
		return w.F("a user stopped it", "ユーザーの操作で停止されました")
	case 332:
		return w.notLoggedOn()
	}
	return w.F("see the task's history in Task Scheduler", "タスク スケジューラでタスクの履歴を確認してください")
}

func (w Words) taskDisabled() string {
	return w.F("someone disabled the task; `ledger deploy install` enables it",
		"タスクが無効にされています。`ledger deploy install` で有効に戻せます")
}

func (w Words) stillRunning() string {
	return w.F("an earlier run was still running, so this one did not start; see `ledger status`",
		"前回の実行が続いていたため起動しませんでした。`ledger status` を確認してください")
}

func (w Words) notLoggedOn() string {
	return w.F("you were not signed in, as after a restart for an update; lock the screen instead of signing out",
		"サインインしていませんでした。更新による再起動の後にも起こります。サインアウトせず、画面のロックを使ってください")
}
