// Package outbox folds verdicts and notifications into what each channel is owed,
// and decides what is worth sending: good news once, bad news always.
package outbox

import (
	"slices"

	"nightledger.example/ledger/events"
)

// Outbox is the fold's state, for one host. It survives JSON.
type Outbox struct {
	// Owed is oldest first.
	Owed []Debt `json:"owed"`
	// Last holds what each channel received last.
	Last map[string]Receipt `json:"last"`
}

// Debt is a verdict that one channel has neither received nor been spared.
type Debt struct {
	// ID is that of the verdict's event.
	ID      string         `json:"id"`
	Night   string         `json:"night"`
	Channel string         `json:"channel"`
	Verdict events.Verdict `json:"verdict"`
	// Error is why the last try failed, if there was one.
	Error string `json:"error,omitempty"`
}

// Receipt is a message that arrived.
type Receipt struct {
	Code   events.Code   `json:"code"`
	Counts events.Counts `json:"counts"`
	Target string        `json:"target"`
	Turn   int           `json:"turn"`
}

// Apply takes the next event.
func (o *Outbox) Apply(e events.Event) {
	switch data := e.Data.(type) {
	case events.Verdict:
		for _, channel := range data.Channels {
			o.Owed = append(o.Owed, Debt{ID: e.ID, Night: e.Night, Channel: channel, Verdict: data})
		}
	case events.Notified:
		i := slices.IndexFunc(o.Owed, func(d Debt) bool { return d.ID == data.Verdict && d.Channel == data.Channel })
		if i < 0 {
			return
		}
		if data.Delivery == events.DeliveryFailed {
			o.Owed[i].Error = data.Error
			return
		}
		if v := o.Owed[i].Verdict; data.Delivery == events.DeliverySent && data.Turn >= o.Last[data.Channel].Turn {
			if o.Last == nil {
				o.Last = map[string]Receipt{}
			}
			o.Last[data.Channel] = Receipt{v.Code, v.Counts, data.Target, data.Turn}
		}
		o.Owed = slices.Delete(o.Owed, i, i+1)
	}
}

// Decide returns what to do with a debt, for a channel that now points at target:
// the event to record once that is done.
func (o *Outbox) Decide(d Debt, target string) events.Notified {
	last, before := o.Last[d.Channel]
	n := events.Notified{Verdict: d.ID, Channel: d.Channel, Target: target, Delivery: events.DeliverySent, Turn: last.Turn + 1}
	switch {
	case d.Verdict.Level != events.LevelOK:
		n.Reason = events.ReasonNotOK
	case !before || last.Target != target:
		n.Reason = events.ReasonFirst
	case last.Code != d.Verdict.Code || last.Counts != d.Verdict.Counts:
		n.Reason = events.ReasonChanged
	default:
		n.Delivery, n.Reason, n.Turn = events.DeliveryHeld, events.ReasonUnchanged, 0
	}
	return n
}
