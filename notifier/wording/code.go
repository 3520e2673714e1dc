package wording

import "nightledger.example/ledger/events"

// code describes the code of a verdict that is not ok in a few words. It returns any other code as it is.
func (w Words) code(code events.Code) string {
	switch code {
	case events.CodeLogDamaged:
		return w.F("its record is incomplete", "記録の欠落")
	case events.CodeKillswitch:
		return w.F("the killswitch was on", "キルスイッチが有効")
	case events.CodeTaskMissing:
		return w.F("a scheduler entry was missing", "スケジュールタスク消失")
	case events.CodeTaskDisabled:
		return w.F("a scheduler entry was disabled", "スケジュールタスクが無効")
	case events.CodeTaskDrifted:
		return w.F("a scheduler entry was changed", "スケジュールタスクの設定ずれ")
	case events.CodeNotFired:
		return w.F("the scheduler never fired", "スケジュールタスク未発火")
	case events.CodeLockHeld:
		return w.F("an earlier run held the lock", "前の実行がロックを保持")
	case events.CodeLauncherFailed:
		return w.F("the launch failed", "起動処理の失敗")
	case events.CodeUnknown:
		return w.F("nothing ran, for an unknown reason", "原因不明の未実行")
	case events.CodeManifestMissing:
		return w.F("its plan was not recorded", "計画の記録なし")
	case events.CodeLateStart:
		return w.F("it started after the deadline", "締切後の発火")
	case events.CodeStillRunning:
		return w.F("still running", "実行中")
	case events.CodeInterrupted:
		return w.F("interrupted", "中断")
	case events.CodeLoginFailed:
		return w.F("an agent's login failed", "エージェントのログイン失敗")
	case events.CodeNoResults:
		return w.F("no results", "成果なし")
	case events.CodeDeadlineCut:
		return w.F("cut at the deadline", "締切で打ち切り")
	case events.CodeStopped:
		return w.F("stopped", "停止")
	case events.CodeDeferred:
		return w.F("items were deferred", "延期あり")
	case events.CodeAttention:
		return w.F("needs a look", "要確認")
	default:
		return string(code)
	}
}
