package wording

import (
	"cmp"
	"strings"
	"time"

	"nightledger.example/ledger/events"
)

// entryNote describes the evidence about the scheduler and the machine.
func (w Words) entryNote(n events.Note) string {
	seconds := time.Duration(n.Number) * time.Second
	switch n.Topic {
	case events.TopicNotDue:
		return w.F("The entries were installed at %s. The first night is not due yet.", "登録は %s です。最初の夜はこれからです。", dayAndTime(n.At))
	case events.TopicEntry:
		if n.Number > 0 || n.Reason == events.Reason(events.StandingDisabled) {
			return w.entry(n)
		}
		return w.entry(n) + w.F(" `ledger deploy install` restores it.", "`ledger deploy install` で戻せます。")
	case events.TopicUnrepaired:
		return w.F("%s could not be registered again: %s. Fix that, and run `ledger deploy install`.", "%s を再登録できませんでした: %s。原因を取り除いてから `ledger deploy install` を実行してください。", n.Subject, n.Detail)
	case events.TopicUnread:
		return w.F("The scheduler's entries could not be checked: %s", "スケジューラの登録内容を確認できませんでした: %s", n.Detail)
	case events.TopicGone:
		return w.F("The program %s is missing, so no night can start. Restore it, or run `ledger deploy install` from its new place.", "プログラム %s がないため、夜間バッチを起動できません。元に戻すか、新しい場所から `ledger deploy install` を実行してください。", n.Subject)
	case events.TopicStale:
		return w.F("The entries do not match the current %s. Run `ledger deploy install`.", "登録内容が現在の %s と合っていません。`ledger deploy install` を実行してください。", n.Subject)
	case events.TopicZone:
		return w.F("The scheduler uses the system's time zone, whose daylight saving time differs from that of %s, so the entries will fire at the wrong time for part of the year. Set timezone to the system's zone, or change the system's zone.", "スケジューラはシステムのタイムゾーンで動きますが、%s とは夏時間の切り替えが異なるため、年の途中で時刻がずれます。timezone とシステムのタイムゾーンを揃えてください。", n.Subject)
	case events.TopicMissed:
		if n.Number == 1 {
			return w.F("The night of %s had no run and no verdict. The machine was probably off.", "%s の夜は実行も判定もありませんでした。マシンが停止していた可能性があります。", n.Subject)
		}
		return w.F("%d nights, from %s to %s, had no run and no verdict. The machine was probably off.", "%[2]s から %[3]s までの%[1]d晩は実行も判定もありませんでした。マシンが停止していた可能性があります。", n.Number, n.Subject, n.Detail)
	case events.TopicUntold:
		what := strings.TrimSuffix(w.code(events.Code(n.Reason))+": "+n.Detail, ": ")
		return w.F("The night of %s had a problem (%s), and was not reported. See `ledger verify --dry --night %[1]s`.", "%s の夜に問題がありました（%s）が、通知されていません。`ledger verify --dry --night %[1]s` で確認してください。", n.Subject, what)
	case events.TopicLostChannels:
		return w.F("%s has no usable [[notify]] channel any more, so the last good channels are used. If the file was cut short, restore it. To remove every channel, write notify = [] on its first line.",
			"%s に使える通知先 [[notify]] がなくなったため、最後に正常だった通知先を使っています。ファイルが途中で切れている場合は復元してください。通知先をすべて外すには、1行目に notify = [] と書いてください。", n.Subject)
	case events.TopicSaid:
		return "deploy/night.log: " + n.Detail
	case events.TopicUnfired:
		return w.F("The night's entry, due at %s, started none of these runs; see `ledger doctor`.", "%s 予定の夜間タスクからは実行されていません。`ledger doctor` で確認してください。", dayAndTime(n.At))
	case events.TopicLastRun:
		if n.At == nil {
			return w.F("The night's entry has no recorded start.", "夜間タスクには発火の記録がありません。")
		}
		return w.F("The night's entry last fired at %s.", "夜間タスクの最終発火は %s です。", dayAndTime(n.At))
	case events.TopicResult:
		return w.F("Its last result: %s", "前回の結果: %s", w.Result(n.Subject, int64(n.Number)))
	case events.TopicStarts:
		return w.F("Starts in the event log for this night: %d.", "イベントログ上のこの夜の起動回数: %d。", n.Number)
	case events.TopicHindrance:
		return w.F("event %d: %s", "イベント %d（%s）", n.Number, w.schedulerEventCause(n.Number))
	case events.TopicBooted:
		if seconds < time.Minute {
			return w.F("The machine last booted at %s.", "マシンの最終起動は %s です。", dayAndTime(n.At))
		}
		return w.F("The machine last booted at %s, and has slept for %s since.", "マシンの最終起動は %s で、その後の合計スリープは%sです。", dayAndTime(n.At), w.Duration(seconds))
	case events.TopicAsleep:
		return w.F("It slept from %s to %s.", "%s から %s までスリープしていました。", dayAndTime(&events.Time{Time: cmp.Or(n.At, &events.Time{}).Add(-seconds)}), dayAndTime(n.At))
	}
	return w.taskNote(n)
}

func (w Words) entry(n events.Note) string {
	switch events.Standing(n.Reason) {
	case events.StandingMissing:
		return w.F("The entry %s was not in the scheduler.", "タスク %s がスケジューラにありませんでした。", n.Subject)
	case events.StandingDisabled:
		return w.F("Someone disabled the entry %s, and ledger leaves it disabled. `ledger deploy install --enable` turns it on.", "タスク %s は無効にされており、そのままにしています。`ledger deploy install --enable` で有効にできます。", strings.TrimSuffix(n.Subject+" ("+n.Detail+")", " ()"))
	default:
		return w.F("The entry %s differed from what was installed (%s).", "タスク %s が登録時と異なっていました（%s）。", n.Subject, n.Detail)
	}
}

// Standing describes an entry's state, in a word or two.
func (w Words) Standing(s events.Standing) string {
	switch s {
	case events.StandingOK:
		return w.F("ok", "正常")
	case events.StandingMissing:
		return w.F("missing", "消失")
	case events.StandingDisabled:
		return w.F("disabled", "無効")
	case events.StandingDrifted:
		return w.F("changed", "設定ずれ")
	default:
		return w.F("unknown", "不明")
	}
}
