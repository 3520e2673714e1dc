package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

// Icon returns the symbol that starts a message of a level.
func Icon(level events.Level) string {
	return cmp.Or(map[events.Level]string{events.LevelOK: "✅", events.LevelWarn: "⚠️"}[level], "🚨")
}

// Headline returns the first line of a verdict's message.
func (w Words) Headline(night string, v events.Verdict) string {
	if v.Host != "" {
		night = w.F("%s on %s", "%s（%s）", night, text.Line(v.Host))
	}
	return w.F("%s Night %s: %s", "%s 夜間バッチ %s %s", Icon(v.Level), night, w.conclusion(v))
}

func (w Words) conclusion(v events.Verdict) string {
	c := v.Counts
	ran := fmt.Sprintf("%d/%d", c.Planned-c.Unprocessed-c.Running-c.Deferred, c.Planned)
	deadline := clockTime(v.Deadline)
	nothing := func(cause string) string {
		return w.F("nothing ran | cause: %s", "1件も起動していません｜主因: %s", cause) + w.extras(c)
	}
	// With no item, the headline reports the scheduled tasks.
	idle, attention := w.F("nothing to do", "実行する項目はありません"), w.F("nothing ran", "実行した項目はありません")
	if t := v.Tasks; t.Planned > 0 {
		idle = w.F("%s ran (success %d / failure %d)", "定期タスク%s実行（成功%d / 失敗%d）", w.Count(t.Planned, "task"), t.Success, t.Failure)
		attention = idle
	}
	if silence := w.silentHostHeadline(v, ran); silence != "" {
		return silence
	}
	switch v.Code {
	case events.CodeComplete:
		return w.F("%s ran", "%s 完走", ran) + w.tally(c)
	case events.CodeIdle:
		return idle + w.extras(c)
	case events.CodeAttention:
		if c.Planned == 0 {
			return w.F("%s | needs a look", "%s｜要確認", attention) + w.extras(c)
		}
		return w.F("%s ran%s | needs a look", "%s 実行%s｜要確認", ran, w.tally(c))
	case events.CodeDeadlineCut:
		if c.Unprocessed == 0 {
			return w.F("%s ran%s | no time to try again (deadline %s reached)", "%s 実行%s｜再試行は打ち切り（締切 %s 到達）", ran, w.tally(c), deadline)
		}
		return w.F("cut at %s | %d left (deadline %s reached)", "%s で打ち切り｜未消化%d件（締切 %s 到達）", ran, c.Unprocessed, deadline) + w.extras(c)
	case events.CodeStopped:
		if c.Unprocessed == 0 {
			return w.F("%s ran%s | stopped before trying again", "%s 実行%s｜再試行の前に停止", ran, w.tally(c))
		}
		return w.F("stopped at %s | %d left", "%s で停止｜未消化%d件", ran, c.Unprocessed) + w.extras(c)
	case events.CodeDeferred:
		return w.F("%s ran%s | %d deferred", "%s 実行%s｜延期%d件", ran, w.tally(c), c.Deferred)
	case events.CodeNoResults:
		return w.F("no results | %s ran", "成果が1件もありません｜%s 実行", ran) + w.tally(c)
	case events.CodeLoginFailed:
		return w.F("an agent's login failed | %s ran", "エージェントのログインに失敗しました｜%s 実行", ran) + w.tally(c)
	case events.CodeInterrupted:
		return w.F("interrupted at %s | %d left", "%s で中断されました｜未消化%d件", ran, c.Unprocessed) + w.extras(c)
	case events.CodeStillRunning:
		return w.F("still running | %s done", "まだ実行中です｜%s 終了", ran) + w.tally(c)
	case events.CodeManifestMissing:
		return w.F("items ran, but their plan was not recorded", "実行されましたが計画の記録がありません") + w.tally(c)
	case events.CodeLogDamaged:
		headline := w.F("the record of this night is incomplete", "この夜の記録が欠けています")
		if c.Planned > 0 {
			headline += w.F(" | %s ran", "｜%s 実行", ran) + w.tally(c)
		}
		return headline
	case events.CodeLateStart:
		return nothing(w.F("it fired after the deadline %s", "締切 %s を過ぎてから発火", deadline))
	case events.CodeKillswitch:
		return nothing(w.F("the killswitch is on", "キルスイッチが有効"))
	case events.CodeNotDue:
		if slices.ContainsFunc(v.Evidence, func(n events.Note) bool { return n.Topic == events.TopicOff }) {
			return w.F("not due | a night off", "対象外｜休みの夜です")
		}
		return w.F("not due | the entries were installed after its start", "対象外｜開始時刻より後に登録されました")
	case events.CodeTaskMissing:
		return nothing(w.F("a scheduler entry was gone", "スケジュールタスク消失"))
	case events.CodeTaskDisabled:
		return nothing(w.F("a scheduler entry is disabled", "スケジュールタスクが無効"))
	case events.CodeTaskDrifted:
		return nothing(w.F("a scheduler entry was changed", "スケジュールタスクの設定ずれ"))
	case events.CodeNotFired:
		return nothing(w.F("the scheduler never fired", "スケジュールタスク未発火"))
	case events.CodeLockHeld:
		return nothing(w.F("an earlier run held the lock", "前の実行がロックを保持"))
	case events.CodeLauncherFailed:
		return nothing(w.F("the launch failed", "起動処理の失敗"))
	case events.CodeUnknown:
		return nothing(w.F("unknown", "不明"))
	}
	return string(v.Code) + w.tally(c)
}

// tally always shows successes, timeouts and failures, and the rest when there are any.
func (w Words) tally(c events.Counts) string {
	parts := append([]string{w.F("success %d / timeout %d / failure %d", "成功%d / timeout%d / 失敗%d", c.Success, c.Timeout, c.Failure)}, w.rareCounts(c)...)
	if c.Interrupted > 0 {
		parts = append(parts, w.F("interrupted %d", "中断%d", c.Interrupted))
	}
	return w.F(" (%s)", "（%s）", strings.Join(parts, " / "))
}

// extras returns the less common counts, for a headline that has no tally.
func (w Words) extras(c events.Counts) string {
	if parts := w.rareCounts(c); len(parts) > 0 {
		return w.F(" | %s", "｜%s", strings.Join(parts, " / "))
	}
	return ""
}

func (w Words) rareCounts(c events.Counts) (parts []string) {
	if c.Incomplete > 0 {
		parts = append(parts, w.F("incomplete %d", "未完了%d", c.Incomplete))
	}
	if c.Empty > 0 {
		parts = append(parts, w.F("empty %d", "成果なし%d", c.Empty))
	}
	if c.LeftOut > 0 {
		parts = append(parts, w.F("left out %d", "見送り%d", c.LeftOut))
	}
	return parts
}

func clockTime(t *events.Time) string {
	if t == nil {
		return "?"
	}
	return t.Format("15:04")
}

func dayAndTime(t *events.Time) string {
	if t == nil {
		return "?"
	}
	return t.Format("2006-01-02 15:04")
}
