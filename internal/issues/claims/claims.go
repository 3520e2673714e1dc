// Package claims folds the claims of all hosts into who holds each issue.
//
// A host appends its claim, and then reads all claims back. All hosts see them in the stream's
// order, and judge each by the times in the events alone, so they agree without a lock.
package claims

import (
	"cmp"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/order"
)

// Holder is the host that holds an issue, up to a time.
type Holder struct {
	Host  string
	Until time.Time
	// Claim is the ID of the event that was granted last.
	Claim string
}

// Holders maps each item to its latest holder.
type Holders map[string]Holder

// Fold reads events from the stream, in any order.
func Fold(all []events.Event) Holders {
	holders := Holders{}
	for _, e := range order.Sorted(slices.Values(all), func(a, b events.Event) int { return cmp.Compare(a.Seq, b.Seq) }) {
		claim, _ := e.Data.(events.IssueClaim)
		for _, item := range claim.Issues {
			if holders.Other(item, e.Host, e.Time) == "" {
				holders[item] = Holder{e.Host, claim.Until.Time, e.ID}
			}
		}
	}
	return holders
}

// Other returns the host that holds an item at a time, unless that is self or there is none.
func (h Holders) Other(item, self string, at time.Time) string {
	if holder := h[item]; holder.Host != self && at.Before(holder.Until) {
		return holder.Host
	}
	return ""
}
