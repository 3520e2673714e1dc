package wording

import (
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/projectors/timeline"
)

// Row describes a row of a timeline: what it is, and how it ended.
func (w Words) Row(row timeline.Row) (what, how string) {
	if p := row.Pause; p != nil {
		length := w.Duration(p.End.Sub(p.Start))
		switch p.Why {
		case timeline.Wait:
			return w.F("waiting for %s", "%s の解除待ち", text.Line(p.Agent)), length
		case timeline.Sleep:
			return w.F("the machine slept", "マシンがスリープ"), length
		default:
			return w.F("%s cools down", "%s は休止中", text.Line(p.Agent)), w.F("to %s", "%s まで", p.End.Format("01-02 15:04"))
		}
	}
	first := row.Attempts[0]
	if len(row.Attempts) > 1 {
		return w.Count(len(row.Attempts), "attempt"), w.Status(first.Status, "")
	}
	how = w.Status(first.Status, "")
	if first.Source == events.SourceReview && first.Status != events.StatusRunning {
		how = w.Exit(first.Exit)
	}
	return text.Line(w.Attempt(first.Title, first.Source, first.Round)), how + " " + w.Duration(first.End.Sub(first.Start))
}

// Decision explains why a verdict was sent or suppressed, or why it did not arrive.
func (w Words) Decision(n events.Notified) (what, why string) {
	why = map[events.Reason]string{
		events.ReasonNotOK:     w.F("warnings and alarms are always sent", "警告と異常は必ず送ります"),
		events.ReasonFirst:     w.F("it is this channel's first verdict", "この通知先への最初の判定です"),
		events.ReasonChanged:   w.F("it differs from the last message", "前回の通知と内容が異なります"),
		events.ReasonUnchanged: w.F("it says the same as the last message", "前回の通知と同じ内容です"),
		events.ReasonElsewhere: w.F("another host has sent the same", "別のホストが同じ内容を通知済みです"),
	}[n.Reason]
	switch n.Delivery {
	case events.DeliverySent:
		return w.F("sent", "送信"), why
	case events.DeliveryHeld:
		return w.F("held back", "送信せず"), why
	default:
		return w.F("not delivered", "送信失敗"), text.Line(n.Error)
	}
}

// Aside reports whether an event says something that neither a verdict nor a timeline shows.
func Aside(e events.Event) bool {
	switch e.Data.(type) {
	case events.Progress, events.Schedule, events.Key, events.Request, events.Decided, events.Cleared, events.Heartbeat, events.Answer, events.Unknown,
		events.Added, events.Approved, events.Removed, events.Posted:
		return true
	}
	trigger, ok := e.Data.(events.Trigger)
	return ok && trigger.Skipped != ""
}

// NotStarted stands in for the headline of a night whose start is still to come.
func (w Words) NotStarted(night string) string {
	return w.F("Night %s: it has not started", "夜間バッチ %s は開始前です", night)
}
