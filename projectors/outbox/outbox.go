// Package outbox folds verdicts and notifications into the verdicts that are pending on each channel,
// and decides what to send: an ok verdict when it differs from the last, and any other always.
package outbox

import (
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/projectors/night"
)

// Outbox is the fold's state, for one host. It can be saved as JSON.
type Outbox struct {
	// Owed is oldest first.
	Owed []Debt `json:"owed"`
	// Last holds what each channel received last, of this host and of each that it watches.
	Last map[string]Receipt `json:"last"`
}

// Debt is a verdict that is still to be sent to one channel, or suppressed.
type Debt struct {
	// ID is that of the verdict's event.
	ID      string         `json:"id"`
	Night   string         `json:"night"`
	Channel string         `json:"channel"`
	Verdict events.Verdict `json:"verdict"`
	// Cut is whether the verdict's event was cut to size.
	Cut bool `json:"cut,omitempty"`
	// Watched is the host that the verdict is about, unless that is this one.
	Watched string `json:"watched,omitempty"`
	// Error is why the last try failed, if there was one.
	Error string `json:"error,omitempty"`
}

// lastKey returns the key in [Outbox.Last]: the channel, and the watched host if there is one.
func (d Debt) lastKey() string {
	if d.Watched == "" {
		return d.Channel
	}
	return d.Channel + " " + d.Watched
}

// Receipt is a message that arrived.
type Receipt struct {
	Code   events.Code   `json:"code"`
	Counts events.Counts `json:"counts"`
	Target string        `json:"target"`
	Turn   int           `json:"turn"`
	Bad    bool          `json:"bad,omitempty"`
	// Told lists the message's [news], with a space between two.
	Told string `json:"told,omitempty"`
}

// news returns what a verdict says that equal counts do not: which items did not succeed or gave
// an answer, and which branches wait for review.
func news(v events.Verdict) (told []string) {
	for _, item := range v.Items {
		if night.Fruitless(item.Status) || item.Proof == events.ProofAnswered {
			told = append(told, item.ID)
		} else if item.Status == events.StatusSuccess && item.Branch != nil {
			told = append(told, item.Branch.Name)
		}
	}
	for _, note := range v.Evidence {
		switch note.Topic {
		case events.TopicTaskWork:
			told = append(told, note.Detail)
		case events.TopicProposed:
			told = append(told, note.Item)
		}
	}
	return told
}

func (r Receipt) lacks(v events.Verdict) bool {
	told := strings.Fields(r.Told)
	return slices.ContainsFunc(news(v), func(piece string) bool { return !slices.Contains(told, piece) })
}

// Apply takes the next event.
func (o *Outbox) Apply(e events.Event) {
	switch data := e.Data.(type) {
	case events.Verdict:
		debt := Debt{ID: e.ID, Night: e.Night, Verdict: data, Cut: e.Cut}
		if _, own := e.OwnVerdict(); !own {
			debt.Watched = data.Host
		}
		for _, channel := range data.Channels {
			debt.Channel = channel
			o.Owed = append(o.Owed, debt)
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
		arrived := data.Delivery == events.DeliverySent || data.Reason == events.ReasonElsewhere
		if v, key := o.Owed[i].Verdict, o.Owed[i].lastKey(); arrived && data.Turn >= o.Last[key].Turn {
			if o.Last == nil {
				o.Last = map[string]Receipt{}
			}
			o.Last[key] = Receipt{v.Code, v.Counts, data.Target, data.Turn, v.Level != events.LevelOK, strings.Join(news(v), " ")}
		}
		o.Owed = slices.Delete(o.Owed, i, i+1)
	}
}

// Decide returns what to do with a debt, for a channel that now points at target:
// the event to record once that is done. sentByPeers lists the targets to which other hosts have
// sent the same verdict. A watched host reports its own good nights, so an ok verdict on it is
// sent only after a bad one.
func (o *Outbox) Decide(d Debt, target string, sentByPeers ...string) events.Notified {
	last, hasLast := o.Last[d.lastKey()]
	n := events.Notified{Verdict: d.ID, Channel: d.Channel, Target: target, Delivery: events.DeliverySent, Turn: last.Turn + 1}
	switch {
	case slices.Contains(sentByPeers, target):
		n.Delivery = events.DeliveryHeld
		n.Reason = events.ReasonElsewhere
	case d.Verdict.Level != events.LevelOK:
		n.Reason = events.ReasonNotOK
	case d.Watched != "" && !last.Bad:
		n.Reason = events.ReasonUnchanged
	case !hasLast || last.Target != target:
		n.Reason = events.ReasonFirst
	case last.Code != d.Verdict.Code || last.Counts != d.Verdict.Counts || last.lacks(d.Verdict):
		n.Reason = events.ReasonChanged
	default:
		n.Reason = events.ReasonUnchanged
	}
	if n.Reason == events.ReasonUnchanged {
		n.Delivery = events.DeliveryHeld
		n.Turn = 0
	}
	return n
}
