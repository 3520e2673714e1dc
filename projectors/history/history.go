// Package history folds all of a host's nights into what is known of each open
// item: whether it has succeeded, on how many nights it has not, and what those nights left.
package history

import (
	"cmp"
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
	// Files holds each source's open items, both by their IDs, as of its last plan.
	Files map[string]map[string]Record `json:"files"`
	// Early holds, by item, the hints for a TODO file that has had no plan yet.
	Early map[string]Record `json:"early,omitempty"`

	// Added holds the open items of `ledger add`, oldest first.
	Added []AddedItem `json:"added,omitempty"`
	// HasAdded is set once any item has been added.
	HasAdded bool `json:"has_added,omitempty"`
	// Review is folded here too, so that a run reads the log only once.
	Review review.Review `json:"review,omitzero"`

	// By run: the file that it read, and its manifest's parts.
	file  map[string]string
	parts map[string]events.ManifestPart
	// sourceOf holds the TodoID of each planned item that is not from its run's file.
	sourceOf map[string]string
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
	// Version and Title are set for an item that has a version, as in [events.Item].
	Version string `json:"version,omitempty"`
	Title   string `json:"title,omitempty"`
	// Memory is nil if there is nothing to remember.
	Memory *Memory `json:"memory,omitempty"`
}

// HasWork reports whether an agent has worked on the item, and not only failed to start.
func (r Record) HasWork() bool {
	m := cmp.Or(r.Memory, &Memory{})
	return r.Finished || r.Decision != "" || r.Question+m.Summary+m.Failure+m.Branch != "" || len(m.Answers) > 0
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
	return []events.Type{events.TypeManifest, events.TypeManifestPart, events.TypeExit, events.TypeChecked, events.TypeAnswer, events.TypeReviewed,
		events.TypeAdded, events.TypeApproved, events.TypeRemoved}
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
		h.file, h.sourceOf, h.parts = map[string]string{}, map[string]string{}, map[string]events.ManifestPart{}
	}
	file, planned := h.file[e.Run]
	switch data := e.Data.(type) {
	case events.ManifestPart:
		earlier := h.parts[e.Run]
		h.parts[e.Run] = events.ManifestPart{Items: append(earlier.Items, data.Items...), Dropped: append(earlier.Dropped, data.Dropped...)}
	case events.Manifest:
		h.plan(e, data)
	case events.Exit:
		if planned && data.Source == events.SourceNight {
			h.update(cmp.Or(h.sourceOf[data.Item], file), data.Item, func(r Record) Record { return r.after(e.Night, data) })
		}
	case events.Checked:
		if planned && data.Stage.JudgesWork() {
			h.update(cmp.Or(h.sourceOf[data.Item], file), data.Item, func(r Record) Record { return r.checked(e.Night, data) })
		}
	case events.Answer:
		h.answer(data)
	case events.Reviewed:
		if h.Review.Takes(data) {
			h.update(data.TodoID, data.Item, func(r Record) Record { return r.reviewed(data) })
		}
	}
	h.applyAdded(e)
	h.Review.Apply(e)
}

// update changes the record of an item, if its source has had a plan.
func (h *History) update(todoID, id string, change func(Record) Record) {
	if items, planned := h.Files[todoID]; planned {
		keep(items, id, change(items[id]).named(items[id].Version, items[id].Title))
	}
}

// keep sets an item's record. An empty one takes no room.
func keep(items map[string]Record, id string, record Record) {
	items[id] = record
	if record == (Record{}) {
		delete(items, id)
	}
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
	case d.Decision == events.Reopened:
		return Record{Finished: true, Memory: r.Memory}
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
	record = Record{Finished: record.Finished, Memory: record.Memory.answered(a)}.named(record.Version, record.Title)
	if items, planned := h.Files[a.TodoID]; planned {
		items[a.Item] = record
		return
	}
	if h.Early == nil {
		h.Early = map[string]Record{}
	}
	h.Early[a.Item] = record
}
