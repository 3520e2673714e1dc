package wording

import (
	"cmp"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

// Event describes an event on one line.
func (w Words) Event(e events.Event) string {
	line := w.data(e)
	if e.Cut {
		line += w.F(" [cut]", "［省略あり］")
	}
	return text.Line(line)
}

func milliseconds(ms int64) time.Duration { return time.Duration(ms) * time.Millisecond }

func (w Words) data(e events.Event) string {
	switch d := e.Data.(type) {
	case events.Boot:
		return w.boot(d)
	case events.Manifest:
		return w.F("%s planned, %d dropped, deadline %s", "予定 %s、除外 %d件、締切 %s", w.Count(d.Count, "item"), len(d.Dropped), clockTime(&d.Deadline))
	case events.ManifestPart:
		return w.F("part of a long plan: %s", "長い計画の一部: %s", w.Count(len(d.Items), "item"))
	case events.Spawn:
		return w.F("%s (%s, up to %s)", "%s（%s、最長 %s）", w.Attempt(cmp.Or(d.Title, d.Item), d.Source, d.Round), d.Agent, w.Duration(milliseconds(d.TimeoutMS)))
	case events.Exit:
		parts := []string{w.Exit(d), d.Agent, w.Duration(milliseconds(d.ElapsedMS))}
		if d.CostUSD > 0 {
			parts = append(parts, Dollars(d.CostUSD))
		}
		// The detail of a blocked attempt has the same list.
		if d.Refused != "" && d.Reason != events.ReasonBlocked {
			parts = append(parts, w.F("refused %s", "拒否: %s", d.Refused))
		}
		return strings.TrimSuffix(strings.Join(parts, w.F(", ", "、"))+" — "+cmp.Or(shortDetail(d.Reason, d.Detail, 200), text.Head(cmp.Or(d.Question, d.Summary), 200)), " — ")
	case events.Deferred:
		if d.Until == nil {
			return w.Status(events.StatusDeferred, d.Reason)
		}
		return w.F("%s until %s", "%s %s まで", w.Status(events.StatusDeferred, d.Reason), dayAndTime(d.Until))
	case events.Wait:
		return w.F("no agent is available; waiting for %s until %s", "使えるエージェントがないため、%s を %s まで待ちます", d.Agent, dayAndTime(&d.Until))
	case events.Cleared:
		return w.F("the cooldown of %s was ended by hand", "%s の休止を手動で解除しました", d.Agent)
	case events.Claim:
		return w.F("asked for one of the day's %d unattended calls", "無人実行の枠（1日%d回）を1回分申請", d.Cap)
	case events.Trigger:
		return w.trigger(d)
	case events.Sleep:
		return w.F("the machine slept for %s", "マシンが%sスリープ", w.Duration(milliseconds(d.SleptMS)))
	case events.DeadlineCut:
		return w.F("too near the deadline %s; %d left", "締切 %s が近いため打ち切り。未消化%d件", clockTime(&d.Deadline), d.Unprocessed)
	case events.BatchEnd:
		return cmp.Or(w.Reason(d.Reason), w.F("every item was processed", "全項目を処理"))
	case events.Progress:
		return d.Message
	case events.Probe:
		return w.F("killswitch %s, lock %s", "キルスイッチ %s、ロック %s", w.onOff(d.Killswitch != ""), w.onOff(d.Lock != nil && d.Lock.Held))
	case events.Repair:
		return w.Repair(d)
	case events.Loss:
		return w.Loss(d)
	case events.Verdict:
		return w.Headline(e.Night, d)
	case events.Notified:
		return w.notified(d)
	case events.Heartbeat:
		if d.Error == "" {
			return w.F("the heartbeat ping arrived", "heartbeat を送信しました")
		}
		return w.F("the heartbeat ping failed: %s", "heartbeat の送信に失敗しました: %s", d.Error)
	}
	return cmp.Or(w.proofEvent(e.Data), w.landingEvent(e.Data), w.sourceEvent(e.Data), w.scheduleEvent(e.Data), w.fleetEvent(e.Data), w.F("(this build does not know the type)", "（このビルドでは読めない種類です）"))
}

// Attempt names an attempt at an item: the first, a fix round or a review.
func (w Words) Attempt(title string, source events.Source, round int) string {
	switch {
	case source == events.SourceReview:
		return w.F("review: %s", "レビュー: %s", title)
	case round > 0:
		return w.F("fix round %d: %s", "修正%d回目: %s", round, title)
	}
	return title
}

// Exit describes an attempt's status, with its proof or reason.
func (w Words) Exit(exit events.Exit) string {
	if exit.Source != events.SourceReview {
		return w.Ending(events.Outcome{Status: exit.Status, Reason: exit.Reason, Proof: exit.Proof})
	}
	switch exit.Status {
	case events.StatusSuccess:
		return w.F("approved", "承認")
	case events.StatusIncomplete:
		return w.F("objected", "指摘あり")
	default:
		return w.F("not reviewed", "レビューできず")
	}
}

func (w Words) trigger(t events.Trigger) string {
	switch t.Skipped {
	case "":
		return w.F("the job %s fired", "ジョブ %s が起動", t.Item)
	case events.ReasonForget:
		return w.F("the job %s is no longer expected", "ジョブ %s の監視をやめました", t.Item)
	}
	return w.F("the job %s is skipped: %s", "ジョブ %s をスキップ: %s", t.Item, w.Reason(t.Skipped))
}

func (w Words) onOff(on bool) string {
	if on {
		return w.F("on", "あり")
	}
	return w.F("off", "なし")
}

func (w Words) boot(b events.Boot) string {
	switch {
	case b.Phase == events.PhaseStart:
		return w.F("start, pid %d", "開始 pid %d", b.PID)
	case b.Phase == events.PhaseExit && b.Code != nil:
		return w.F("exit %d", "終了 コード %d", *b.Code)
	case b.Phase == events.PhaseWarn:
		return w.F("warning: %s", "警告: %s", w.Trouble(b.Reason, b.Subject, b.Detail))
	}
	return w.F("abort: %s", "中止: %s", w.Trouble(b.Reason, b.Subject, b.Detail))
}

func (w Words) notified(n events.Notified) string {
	switch n.Delivery {
	case events.DeliverySent:
		return w.F("%s: sent", "%s: 送信しました", n.Channel)
	case events.DeliveryHeld:
		if n.Reason == events.ReasonElsewhere {
			return w.F("%s: not sent, as another host has sent the same", "%s: 別のホストが同じ内容を通知済みのため送信しません", n.Channel)
		}
		return w.F("%s: not sent, as it says the same as the last message", "%s: 前回の通知と同じ内容のため送信しません", n.Channel)
	default:
		return w.F("%s: not delivered (%s); `ledger project notify` tries again", "%s: 送信できませんでした（%s）。`ledger project notify` で再送できます", n.Channel, n.Error)
	}
}
