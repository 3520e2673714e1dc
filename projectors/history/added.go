package history

import (
	"slices"

	"nightledger.example/ledger/events"
)

// AddedItem is an item that `ledger add` queued, and that is still open.
type AddedItem struct {
	events.Added
	// Night is that of its event.
	Night string `json:"night"`
	// Proposed is set until a person accepts an agent's proposal.
	Proposed bool `json:"proposed,omitempty"`
}

// applyAdded keeps the list of added items. One leaves it when it is dropped, when its work is
// accepted, and when it succeeds with no work to review.
func (h *History) applyAdded(e events.Event) {
	remove := func(id string) {
		h.Added = slices.DeleteFunc(h.Added, func(item AddedItem) bool { return item.Item == id })
	}
	switch data := e.Data.(type) {
	case events.Added:
		h.HasAdded = true
		if !slices.ContainsFunc(h.Added, func(item AddedItem) bool { return item.Item == data.Item }) {
			h.Added = append(h.Added, AddedItem{Added: data, Night: e.Night, Proposed: data.ProposedBy != ""})
		}
	case events.Approved:
		if at := slices.IndexFunc(h.Added, func(item AddedItem) bool { return item.Item == data.Item }); at >= 0 {
			h.Added[at].Proposed = false
		}
	case events.Removed:
		remove(data.Item)
	case events.Exit:
		if data.Source == events.SourceNight && data.Status == events.StatusSuccess && data.Offer == nil {
			remove(data.Item)
		}
	case events.Reviewed:
		if data.Decision == events.Accepted && h.Review.Waits(data.Attempt) {
			remove(data.Item)
		}
	}
}
