package outbox

import (
	"slices"
	"time"

	"nightledger.example/ledger/events"
)

// Twins is what other hosts have done about verdicts equal to one of this host's. A verifier appends its
// verdict and then reads all hosts' back, so they agree on who goes first without a lock.
type Twins struct {
	// Sent holds the targets that have received such a verdict.
	Sent []string
	// Ahead counts the verdicts before this one that their hosts are still sending. Last is the time of the latest.
	Ahead int
	Last  time.Time
}

// News indexes every host's verdicts and notifications of one night.
type News struct {
	equal     map[verdictKey][]events.Event
	decisions map[string][]events.Notified
}

// verdictKey holds the fields that make two verdicts of a night equal.
type verdictKey struct {
	host   string
	code   events.Code
	counts events.Counts
}

// ReadNews takes the events, with the verdicts in log order.
func ReadNews(all []events.Event) News {
	n := News{map[verdictKey][]events.Event{}, map[string][]events.Notified{}}
	for _, e := range all {
		switch data := e.Data.(type) {
		case events.Verdict:
			key := verdictKey{data.Host, data.Code, data.Counts}
			n.equal[key] = append(n.equal[key], e)
		case events.Notified:
			n.decisions[data.Verdict] = append(n.decisions[data.Verdict], data)
		}
	}
	return n
}

// Twins returns what the hosts other than self have done about verdicts equal to a debt's.
func (n News) Twins(d Debt, self string) (t Twins) {
	before := true
	for _, e := range n.equal[verdictKey{d.Verdict.Host, d.Verdict.Code, d.Verdict.Counts}] {
		before = before && e.ID != d.ID
		if e.Host == self {
			continue
		}
		open := slices.Clone(e.Data.(events.Verdict).Channels)
		for _, decision := range n.decisions[e.ID] {
			open = slices.DeleteFunc(open, func(channel string) bool { return channel == decision.Channel })
			if decision.Delivery == events.DeliverySent {
				t.Sent = append(t.Sent, decision.Target)
			}
		}
		if before && len(open) > 0 {
			t.Ahead++
			t.Last = e.Time
		}
	}
	return t
}
