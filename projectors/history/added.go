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
	// Lacks holds the IDs of the items that it comes after, and that were dropped.
	Lacks []string `json:"lacks,omitempty"`
	// LackedIn has the Workdir of each of those.
	LackedIn map[string]string `json:"lacked_in,omitempty"`
}

// Follows reports whether the item comes after another.
func (a AddedItem) Follows(id string) bool {
	return slices.ContainsFunc(a.After, func(earlier events.Item) bool { return earlier.ID == id })
}

// refill puts a new item in the place of each dropped one that had its title and its folder.
func (a *AddedItem) refill(added events.Added) {
	for i, earlier := range a.After {
		if earlier.Title == added.Title && a.LackedIn[earlier.ID] == added.Workdir && slices.Contains(a.Lacks, earlier.ID) {
			a.meet(earlier.ID)
			a.After = slices.Clone(a.After)
			a.After[i].ID = added.Item
		}
	}
}

func (a *AddedItem) meet(id string) {
	a.Lacks = slices.DeleteFunc(a.Lacks, func(lacked string) bool { return lacked == id })
	delete(a.LackedIn, id)
}

func (a *AddedItem) lack(dropped events.Added) {
	if a.LackedIn == nil {
		a.LackedIn = map[string]string{}
	}
	a.Lacks = append(a.Lacks, dropped.Item)
	a.LackedIn[dropped.Item] = dropped.Workdir
}

// applyAdded keeps the list of added items. One leaves it when it is dropped, when its work is
// accepted, and when it succeeds with no work to review.
func (h *History) applyAdded(e events.Event) {
	remove := func(id string) {
		for i := range h.Added {
			h.Added[i].meet(id)
		}
		h.Added = slices.DeleteFunc(h.Added, func(item AddedItem) bool { return item.Item == id })
	}
	switch data := e.Data.(type) {
	case events.Added:
		h.HasAdded = true
		for i := range h.Added {
			h.Added[i].refill(data)
		}
		if !slices.ContainsFunc(h.Added, func(item AddedItem) bool { return item.Item == data.Item }) {
			h.Added = append(h.Added, AddedItem{Added: data, Night: e.Night, Proposed: data.ProposedBy != ""})
		}
	case events.Approved:
		if at := slices.IndexFunc(h.Added, func(item AddedItem) bool { return item.Item == data.Item }); at >= 0 {
			h.Added[at].Proposed = false
		}
	case events.Removed:
		at := slices.IndexFunc(h.Added, func(item AddedItem) bool { return item.Item == data.Item })
		if at < 0 {
			return
		}
		dropped := h.Added[at].Added
		remove(data.Item)
		for i, item := range h.Added {
			if item.Follows(data.Item) {
				h.Added[i].lack(dropped)
			}
		}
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

// Removal returns the event that takes an item out of the open ones.
func (a AddedItem) Removal(open []AddedItem) events.Removed {
	removed := events.Removed{Item: a.Item, Title: a.Title}
	for _, other := range open {
		if other.Follows(a.Item) && len(removed.Followers) < 10 {
			removed.Followers = append(removed.Followers, other.Title)
		}
	}
	return removed
}
