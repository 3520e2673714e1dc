package wording

import (
	"cmp"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

// Status describes a status, with its reason if there is one.
func (w Words) Status(status events.Status, reason events.Reason) string {
	word := string(status)
	if japanese, ok := statuses[status]; ok && w.Lang == text.Japanese {
		word = japanese
	}
	if reason == "" {
		return word
	}
	return w.F("%s (%s)", "%s（%s）", word, w.Reason(reason))
}

var statuses = map[events.Status]string{
	events.StatusSuccess: "成功", events.StatusIncomplete: "未完了", events.StatusEmpty: "成果なし",
	events.StatusFailure: "失敗", events.StatusTimeout: "時間切れ", events.StatusDeferred: "延期", events.StatusInterrupted: "中断",
	events.StatusRunning: "実行中", events.StatusUnprocessed: "未消化",
}

// Reason describes why an attempt failed or waits, why a line was dropped, or why a batch ended.
func (w Words) Reason(reason events.Reason) string {
	switch pair, known := reasons[reason]; {
	case !known:
		return cmp.Or(w.sourceReason(reason), string(reason))
	case w.Lang == text.Japanese:
		return pair[1]
	default:
		return pair[0]
	}
}

var reasons = map[events.Reason][2]string{
	events.ReasonLaunch:                     {"could not start", "起動できず"},
	events.ReasonStalled:                    {"no output", "応答停止"},
	events.ReasonAuth:                       {"login", "ログイン"},
	events.ReasonTransient:                  {"server or network", "サーバーまたは通信の障害"},
	events.ReasonError:                      {"error", "エラー"},
	events.ReasonResult:                     {"bad result file", "結果ファイルが不正"},
	events.ReasonCheck:                      {"check", "チェック不合格"},
	events.ReasonBlocked:                    {"blocked", "ブロック中"},
	events.ReasonLimit:                      {"usage limit", "利用上限"},
	events.ReasonCooldown:                   {"usage limit", "利用上限"},
	events.ReasonUnfinished:                 {"stopped early", "途中で終了"},
	events.ReasonAllowanceOff:               {"allowance switched off", "利用枠が無効"},
	events.ReasonBudget:                     {"daily allowance", "1日の枠"},
	events.Reason(events.StatusInterrupted): {"interrupted", "中断"},
	events.ReasonOncePerDay:                 {"it has succeeded today", "本日は成功済み"},
	events.ReasonDoneFile:                   {"its done file exists", "完了ファイルあり"},
	events.ReasonRunning:                    {"it is running", "実行中"},
	events.ReasonDone:                       {"done", "完了済み"},
	events.ReasonDuplicate:                  {"duplicate", "重複"},
	events.ReasonPointer:                    {"pointer", "参照のみ"},
	events.ReasonCount:                      {"count", "件数の上限"},
	events.ReasonQuestion:                   {"question", "回答待ち"},
	events.ReasonReviewer:                   {"the reviewer objects", "レビューで指摘あり"},
	events.ReasonParked:                     {"parked", "保留"},
	events.ReasonBreaker:                    {"breaker", "同じ失敗の連続"},
	events.ReasonMidMerge:                   {"unfinished merge", "マージの途中"},
	events.ReasonLeftRed:                    {"broken checkout", "チェックが壊れたまま"},
	events.ReasonConflict:                   {"conflict", "衝突"},
	events.ReasonUnusableWork:               {"earlier work not usable", "先行する作業を使えず"},
	events.ReasonDependency:                 {"dependency", "先行する項目が未完了"},
	events.ReasonSkipped:                    {"skipped", "スキップ"},
	events.ReasonRejected:                   {"rejected", "却下済み"},
	events.ReasonFinished:                   {"finished", "成功済み"},
	events.ReasonDeadline:                   {"deadline", "締切"},
	events.ReasonLate:                       {"late", "締切後の開始"},
	events.ReasonSignal:                     {"signal", "シグナルで停止"},
	events.ReasonKillswitch:                 {"killswitch", "キルスイッチ"},
	events.ReasonPaused:                     {"paused", "一時停止中"},
	events.ReasonMaxWaiting:                 {"max-waiting", "レビュー待ちの上限"},
	events.ReasonLauncherDied:               {"launcher-died", "ランチャーの異常終了"},
	events.ReasonBatchDied:                  {"batch-died", "バッチの異常終了"},
}

// FailedSince heads the jobs and tasks that failed after the night of the latest verdict.
func (w Words) FailedSince() string {
	return w.F("A job or a task has failed since the last verdict", "前回の判定の後に、ジョブまたはタスクが失敗しています")
}
