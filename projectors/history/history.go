// Package history folds all of a host's nights into what is known of each open
// item: whether it has succeeded, on how many nights it has not, and what those nights left.
package history

import (
	"cmp"
	"maps"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/projectors/night"
	"nightledger.example/ledger/projectors/review"
)

// Patience is how many nights an item may go without a success before it moves to
// the back of the queue, and is reported as stuck.
const Patience = 3

// History is the fold's state. It can be saved as JSON between two nights.
type History struct {
	// Files holds each TODO file's open items, both by their IDs, as of its last plan.
	Files map[string]map[string]Record `json:"files"`
	// Early holds, by item, the hints for a TODO file that has had no plan yet.
	Early map[string]Record `json:"early,omitempty"`

	// Review is folded here too, so that a run reads the log only once.
	Review review.Review `json:"review,omitzero"`

	// By run: the file that it read, and the open items of its manifest's parts.
	file  map[string]string
	parts map[string]map[string]Record
}

// Record is what is known of an item.
type Record struct {
	Finished bool `json:"finished,omitempty"`
	// Decision is set once its work is accepted, or rejected without a reason.
	Decision events.Decision `json:"decision,omitempty"`
	// Tried counts the nights without a success since the last one, or since a person's answer, up to Night.
	Tried int    `json:"tried,omitempty"`
	Night string `json:"night,omitempty"`
	// Question waits for an answer.
	Question string `json:"question,omitempty"`
	// Parked is the first night whose plan dropped the item as parked.
	Parked string `json:"parked,omitempty"`
	// Memory is nil if there is nothing to remember.
	Memory *Memory `json:"memory,omitempty"`
}

// TriedBefore counts the nights without a success, leaving out the given one.
func (r Record) TriedBefore(night string) int {
	if r.Night == night {
		return r.Tried - 1
	}
	return r.Tried
}

// Types returns the types of event that the fold takes.
func Types() []events.Type {
	return []events.Type{events.TypeManifest, events.TypeManifestPart, events.TypeExit, events.TypeChecked, events.TypeAnswer, events.TypeReviewed}
}

// Of returns what is known of an item of a TODO file.
func (h *History) Of(todo, item string) Record {
	if items, planned := h.Files[todo]; planned {
		return items[item]
	}
	return h.Early[item]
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
	items := h.Files[h.file[e.Run]]
	_, planned := h.file[e.Run]
	switch data := e.Data.(type) {
	case events.ManifestPart:
		records := openItems(e.Night, data.Items, data.Dropped)
		maps.Copy(records, h.parts[e.Run])
		h.parts[e.Run] = records
	case events.Manifest:
		h.plan(e, data)
	case events.Exit:
		if planned && data.Source == events.SourceNight {
			keep(items, data.Item, items[data.Item].after(e.Night, data))
		}
	case events.Checked:
		if planned && data.Stage.JudgesWork() {
			keep(items, data.Item, items[data.Item].checked(e.Night, data))
		}
	case events.Answer:
		h.answer(data)
	case events.Reviewed:
		if items, known := h.Files[data.TodoID]; known && h.Review.Waits(data.Attempt) {
			items[data.Item] = items[data.Item].reviewed(data)
		}
	}
	h.Review.Apply(e)
}

// keep sets an item's record. An empty one takes no room.
func keep(items map[string]Record, id string, record Record) {
	items[id] = record
	if record == (Record{}) {
		delete(items, id)
	}
}

// plan forgets the items that are gone or ticked off, so that they may come back.
func (h *History) plan(e events.Event, manifest events.Manifest) {
	kept := openItems(e.Night, manifest.Items, manifest.Dropped)
	maps.Copy(kept, h.parts[e.Run])
	before, planned := h.Files[manifest.Options.TodoID]
	for id, told := range kept {
		record := before[id]
		// A fold that begins late takes the earlier history from its first plan.
		if !planned {
			record = told
			record.Memory = h.Early[id].Memory
			delete(h.Early, id)
		}
		record.Parked = cmp.Or(record.Parked, told.Parked)
		keep(kept, id, record)
	}
	h.Files[manifest.Options.TodoID] = kept
	h.file[e.Run] = manifest.Options.TodoID
	delete(h.parts, e.Run)
}

// openItems returns a plan's open items, with the history that the plan records for each.
func openItems(night string, items []events.Item, dropped []events.Dropped) map[string]Record {
	records := map[string]Record{}
	for _, item := range items {
		records[item.ID] = Record{Tried: item.Tried}
	}
	for _, d := range dropped {
		record := Record{Finished: d.Reason == events.ReasonFinished, Tried: d.Tried, Question: d.Question}
		if d.Reason == events.ReasonParked {
			record.Parked = night
		}
		if d.Accepted {
			record.Decision = events.Accepted
		} else if d.Reason == events.ReasonRejected {
			record.Decision = events.Rejected
		}
		if d.ID != "" {
			records[d.ID] = record
		}
	}
	return records
}

// after returns the record after one of the item's attempts.
func (r Record) after(name string, exit events.Exit) Record {
	// What a person has said still holds if the work is rejected.
	if exit.Offer != nil && r.Memory != nil && len(r.Memory.Answers) > 0 {
		return Record{Finished: true, Memory: &Memory{Answers: r.Memory.Answers}}
	}
	if exit.Status == events.StatusSuccess {
		return Record{Finished: true}
	}
	r.Memory = r.Memory.after(exit)
	if night.Fruitless(exit.Status) && !exit.Continued {
		return Record{Tried: r.TriedBefore(name) + 1, Night: name, Question: exit.Question, Memory: r.Memory}
	}
	return r
}

// reviewed returns the record after a decision. An item that is to run again starts afresh.
func (r Record) reviewed(d events.Reviewed) Record {
	switch {
	case d.Decision == events.Accepted:
		return Record{Finished: true, Decision: d.Decision}
	case d.Why == "":
		return Record{Decision: d.Decision, Memory: r.Memory}
	}
	said := events.Answer{Text: d.Why, Rejection: true}
	if r.Memory != nil && slices.Contains(r.Memory.Answers, said) {
		return Record{Memory: r.Memory}
	}
	return Record{Memory: r.Memory.answered(said)}
}

// answer lets an item run again, with all of its tries.
func (h *History) answer(a events.Answer) {
	record := h.Of(a.TodoID, a.Item)
	record = Record{Finished: record.Finished, Memory: record.Memory.answered(a)}
	if items, planned := h.Files[a.TodoID]; planned {
		items[a.Item] = record
		return
	}
	if h.Early == nil {
		h.Early = map[string]Record{}
	}
	h.Early[a.Item] = record
}
