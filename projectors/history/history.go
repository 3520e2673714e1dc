// Package history folds all of a host's nights into what is known of each open
// item: whether it has succeeded, and on how many nights it has not.
package history

import (
	"maps"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/projectors/night"
)

// Patience is how many nights an item may go without a success before it moves to
// the back of the queue, and is reported as stuck.
const Patience = 3

// History is the fold's state. It can be saved as JSON between two nights.
type History struct {
	// Files holds each TODO file's open items, both by their IDs, as of its last plan.
	Files map[string]map[string]Record `json:"files"`

	// By run: the file that it read, and the open items of its manifest's parts.
	file  map[string]string
	parts map[string]map[string]Record
}

// Record is what is known of an item.
type Record struct {
	Finished bool `json:"finished,omitempty"`
	// Tried counts the nights without a success since the last one, up to Night.
	Tried int    `json:"tried,omitempty"`
	Night string `json:"night,omitempty"`
}

// TriedBefore counts the nights without a success, leaving out the given one.
func (r Record) TriedBefore(night string) int {
	if r.Night == night {
		return r.Tried - 1
	}
	return r.Tried
}

// Apply takes the next event, oldest night first.
func (h *History) Apply(e events.Event) {
	if h.Files == nil {
		h.Files = map[string]map[string]Record{}
	}
	if h.file == nil {
		h.file = map[string]string{}
		h.parts = map[string]map[string]Record{}
	}
	switch data := e.Data.(type) {
	case events.ManifestPart:
		records := openItems(data.Items, data.Dropped)
		maps.Copy(records, h.parts[e.Run])
		h.parts[e.Run] = records
	case events.Manifest:
		// An item that is gone or ticked off is forgotten, so it may come back.
		kept := openItems(data.Items, data.Dropped)
		maps.Copy(kept, h.parts[e.Run])
		before, planned := h.Files[data.Options.TodoID]
		for id := range kept {
			// A fold that begins late takes the earlier history from its first plan.
			if planned {
				kept[id] = before[id]
			}
			if kept[id] == (Record{}) {
				delete(kept, id)
			}
		}
		h.Files[data.Options.TodoID] = kept
		h.file[e.Run] = data.Options.TodoID
		delete(h.parts, e.Run)
	case events.Exit:
		if todo, planned := h.file[e.Run]; planned && data.Source == events.SourceNight {
			items := h.Files[todo]
			if data.Status == events.StatusSuccess {
				items[data.Item] = Record{Finished: true}
			} else if night.Fruitless(data.Status) {
				items[data.Item] = Record{Tried: items[data.Item].TriedBefore(e.Night) + 1, Night: e.Night}
			}
		}
	}
}

// openItems returns a plan's open items, with the history that the plan records for each.
func openItems(items []events.Item, dropped []events.Dropped) map[string]Record {
	records := map[string]Record{}
	for _, item := range items {
		records[item.ID] = Record{Tried: item.Tried}
	}
	for _, d := range dropped {
		if d.ID != "" {
			records[d.ID] = Record{Finished: d.Reason == events.ReasonFinished}
		}
	}
	return records
}
