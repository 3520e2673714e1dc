package history

import (
	"cmp"

	"nightledger.example/ledger/events"
)

// plan forgets the items that are gone or ticked off, so that they may come back. It leaves alone
// the sources that the run could not read.
func (h *History) plan(e events.Event, manifest events.Manifest) {
	options, parts := manifest.Options, h.parts[e.Run]
	listed := map[string]map[string]Record{}
	for _, id := range options.Sources {
		listed[id] = map[string]Record{}
	}
	if !options.NoTodo {
		listed[options.TodoID] = map[string]Record{}
	}
	add := func(todoID, id string, told Record) {
		if records := listed[cmp.Or(todoID, options.TodoID)]; records != nil && id != "" {
			records[id] = told
		}
	}
	for _, item := range append(parts.Items, manifest.Items...) {
		add(item.TodoID, item.ID, Record{Tried: item.Tried}.named(item.Version, item.Title))
		if item.TodoID != "" {
			h.sourceOf[item.ID] = item.TodoID
		} else {
			delete(h.sourceOf, item.ID)
		}
	}
	for _, d := range append(parts.Dropped, manifest.Dropped...) {
		add(d.TodoID, d.ID, recordOf(e.Night, d))
	}
	for todoID, records := range listed {
		h.renew(todoID, records)
	}
	h.file[e.Run] = options.TodoID
	delete(h.parts, e.Run)
}

// renew replaces a source's records by those of the items that a plan lists.
func (h *History) renew(todoID string, listed map[string]Record) {
	before, planned := h.Files[todoID]
	for id, told := range listed {
		record := before[id]
		// A fold that begins late takes the earlier history from its first plan.
		if !planned {
			record = told
			record.Memory = h.Early[id].Memory
			delete(h.Early, id)
		}
		// Work that waits for review stays that of the text which it was done for.
		if !told.Finished || record.Version == "" {
			record = record.At(told.Version).named(told.Version, told.Title)
		}
		record.Parked = cmp.Or(record.Parked, told.Parked)
		keep(listed, id, record)
	}
	h.Files[todoID] = listed
}

// recordOf returns the history that a plan records for an item that it dropped.
func recordOf(night string, d events.Dropped) Record {
	record := Record{Finished: d.Reason == events.ReasonFinished, Tried: d.Tried, Question: d.Question}.named(d.Version, d.Title)
	if d.Reason == events.ReasonParked {
		record.Parked = night
	}
	if d.Accepted {
		record.Decision = events.Accepted
	} else if d.Reason == events.ReasonRejected {
		record.Decision = events.Rejected
	}
	return record
}

// named gives the record of an item that has a version its version and title.
func (r Record) named(version, title string) Record {
	if version != "" {
		r.Version, r.Title = version, title
	}
	return r
}

// At returns the record for a version of the item's text. With a new text the item starts anew, but
// keeps its memory.
func (r Record) At(version string) Record {
	if r.Version == "" || r.Version == version {
		return r
	}
	return Record{Memory: r.Memory}
}
