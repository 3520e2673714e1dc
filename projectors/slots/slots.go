// Package slots folds all of a host's nights into the state of each scheduled task, and the
// version of the schedule that is in force.
//
// A clock that is set back files later events under earlier nights, so the fold does not rely on
// the order of nights. Occurrences, turns, versions and keys carry their own order.
package slots

import (
	"cmp"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

// Types returns the types of event that the fold takes.
func Types() []events.Type {
	return []events.Type{
		events.TypeSpawn, events.TypeExit, events.TypeDeferred, events.TypeMissed, events.TypeSeen,
		events.TypeSchedule, events.TypeKey, events.TypeRequest, events.TypeDecided,
	}
}

// FarAhead is how far in the future a time must be to prove a wrong clock. No time zone or one-day
// error reaches it.
const FarAhead = 48 * time.Hour

// State is the outcome of an occurrence.
type State string

// The states. An attempt that has no exit is Running, though its dispatcher may be dead.
const (
	Running  State = "running"
	Ran      State = "ran"
	Failed   State = "failed"
	Deferred State = "deferred"
	Missed   State = "missed"
)

// Slots is the fold's state. It can be saved as JSON.
type Slots struct {
	Tasks map[string]Task `json:"tasks"`
	// Version is the accepted schedule, without its text, and Night the night of its event.
	Version events.Schedule `json:"version"`
	Night   string          `json:"night,omitempty"`
	Key     events.Key      `json:"key"`
	// Requests are those that wait, oldest first. Early holds the decisions whose request is yet to be read.
	Requests []Request `json:"requests"`
	Early    []string  `json:"early,omitempty"`
	// Sightings is the highest number of a [events.Seen] so far.
	Sightings int `json:"sightings"`
}

// Request is a change that waits for approval.
type Request struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	events.Request
}

// Task is the state of a task.
type Task struct {
	// Rule is the hash of the task's rule, and Words its text. Occurrences are due from Since on.
	// Sighting is the number of the [events.Seen] that set these.
	Rule     string    `json:"rule,omitempty"`
	Words    string    `json:"words,omitempty"`
	Since    time.Time `json:"since,omitzero"`
	Sighting int       `json:"sighting,omitempty"`
	// Latest is its newest occurrence that was handled or missed, and LastRun the newest that started.
	Latest  Slot `json:"latest,omitzero"`
	LastRun Slot `json:"last_run,omitzero"`
	// Misses are its newest records of missed occurrences.
	Misses Misses `json:"misses,omitzero"`
}

// Misses holds records of missed occurrences, newest first. The unused ones are zero.
type Misses [8]Miss

// Miss is some occurrences that were missed, up to the one at Last. Night holds its event.
type Miss struct {
	Count int       `json:"count,omitempty"`
	Last  time.Time `json:"last,omitzero"`
	Night string    `json:"night,omitempty"`
}

func (m Misses) with(miss Miss) Misses {
	for i := range m {
		if miss.Last.After(m[i].Last) {
			m[i], miss = miss, m[i]
		}
	}
	return m
}

// Slot is an occurrence.
type Slot struct {
	events.Occurrence
	State   State         `json:"state"`
	Status  events.Status `json:"status,omitempty"`
	Reason  events.Reason `json:"reason,omitempty"`
	Attempt string        `json:"attempt,omitempty"`
	Agent   string        `json:"agent,omitempty"`
	// Ended is when its last attempt ended.
	Ended time.Time `json:"ended,omitzero"`
	// Night holds the start of that attempt, and its output. Detail is the end of its error.
	Night  string `json:"night,omitempty"`
	Detail string `json:"detail,omitempty"`
	// Until is when its deferral ends, if that is known.
	Until time.Time `json:"until,omitzero"`
}

// maxDetail is the most characters in a slot's Detail.
const maxDetail = 300

// Failures counts its turns that failed, the last included.
func (s Slot) Failures() int {
	if s.State == Failed {
		return s.Failed + 1
	}
	return s.Failed
}

// Apply takes the next event.
func (s *Slots) Apply(e events.Event) {
	if s.Tasks == nil {
		s.Tasks = map[string]Task{}
	}
	switch data := e.Data.(type) {
	case events.Spawn:
		s.update(data.Item, data.Slot, Slot{State: Running, Status: events.StatusRunning, Attempt: data.Attempt, Agent: data.Agent, Night: e.Night})
	case events.Exit:
		// A fix round follows, so the occurrence is still running.
		if data.Continued {
			return
		}
		slot := Slot{State: stateOf(data.Status), Status: data.Status, Reason: data.Reason, Attempt: data.Attempt, Agent: data.Agent, Ended: e.Time, Night: e.Night}
		if slot.State == Failed {
			slot.Detail = text.Tail(data.Detail, maxDetail)
		}
		if began := s.Tasks[data.Item].LastRun; began.Attempt == data.Attempt {
			slot.Night = began.Night
		}
		s.update(data.Item, data.Slot, slot)
	case events.Deferred:
		s.update(data.Item, data.Slot, Slot{State: Deferred, Status: events.StatusDeferred, Reason: data.Reason, Agent: data.Agent, Until: cmp.Or(data.Until, &events.Time{}).Time})
	case events.Missed:
		const last = 1 << 30 // No turn comes after it.
		s.update(data.Item, &events.Occurrence{At: data.Last, Turn: last}, Slot{State: Missed})
		task := s.Tasks[data.Item]
		task.Misses = task.Misses.with(Miss{data.Count, data.Last.Time, e.Night})
		s.Tasks[data.Item] = task
	case events.Seen:
		s.Sightings = max(s.Sightings, data.Number)
		for _, seen := range data.Tasks {
			if task := s.Tasks[seen.ID]; data.Number >= task.Sighting {
				task.Rule = seen.Hash
				task.Words = seen.Rule
				task.Since = cmp.Or(seen.Since, &data.Since).Time
				task.Sighting = data.Number
				s.Tasks[seen.ID] = task
			}
		}
	case events.Schedule:
		if data.Number >= s.Version.Number {
			s.Version = events.Schedule{Number: data.Number, Hash: data.Hash, By: data.By}
			s.Night = e.Night
		}
	case events.Key:
		if data.Number >= s.Key.Number {
			s.Key = data
		}
	case events.Request:
		if !slices.Contains(s.Early, e.ID) {
			s.Requests = append(s.Requests, Request{e.ID, e.Time, data})
		}
	case events.Decided:
		waiting := len(s.Requests)
		s.Requests = slices.DeleteFunc(s.Requests, func(r Request) bool { return r.ID == data.ID })
		if len(s.Requests) == waiting {
			s.Early = append(s.Early, data.ID)
		}
	}
}

func stateOf(status events.Status) State {
	switch status {
	case events.StatusSuccess, events.StatusIncomplete:
		return Ran
	case events.StatusDeferred:
		return Deferred
	default:
		return Failed
	}
}

func (s *Slots) update(id string, occurrence *events.Occurrence, slot Slot) {
	if occurrence == nil {
		return
	}
	slot.Occurrence = *occurrence
	task := s.Tasks[id]
	if slot.supersedes(task.Latest) {
		task.Latest = slot
	}
	if slot.Attempt != "" && slot.supersedes(task.LastRun) {
		task.LastRun = slot
	}
	s.Tasks[id] = task
}

func (s Slot) supersedes(other Slot) bool {
	if order := cmp.Or(s.At.Compare(other.At.Time), cmp.Compare(s.Turn, other.Turn)); order != 0 {
		return order > 0
	}
	return other.State != Ran && (s.State != Running || s.Attempt != other.Attempt)
}
