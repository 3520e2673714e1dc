// Package review folds all of a host's nights into the work that waits for a person's decision.
package review

import (
	"slices"
	"time"

	"nightledger.example/ledger/events"
)

// Review is the fold's state. It takes exits and [events.Reviewed], and can be saved as JSON.
type Review struct {
	// Works are in the order of their exits. One that is decided stays for [keptNights],
	// since a later item may come after it before the base has it.
	Works []Work `json:"works,omitempty"`
	// Objections holds, by scheduled task, the reasons for rejections that no later work has answered.
	Objections map[string][]events.Answer `json:"objections,omitempty"`
}

const keptNights = 30

// Work is a success on a branch. Its Offer, Change and Branch are never nil.
type Work struct {
	events.Exit
	Night string `json:"night"`
	// Number is higher for later work.
	Number int `json:"number"`
	// Decision is empty while it waits. DecidedIn is the night of the decision.
	Decision  events.Decision `json:"decision,omitempty"`
	DecidedIn string          `json:"decided_in,omitempty"`
	// Lacks are the items that it depends on, whose work was rejected and has not been done again.
	// Its own item is among them if it extends a run that was rejected.
	Lacks []events.Item `json:"lacks,omitempty"`
}

// Decide returns the event for a decision on the work.
func (w Work) Decide(decision events.Decision) events.Reviewed {
	return events.Reviewed{
		Source: w.Source, Item: w.Item, Attempt: w.Attempt, Agent: w.Agent, Kind: w.Kind, TodoID: w.Offer.TodoID, Title: w.Offer.Title, Decision: decision,
	}
}

// Needs reports whether the work depends on another.
func (w Work) Needs(other Work) bool {
	return w.Repo == other.Repo && (slices.Contains(w.Offer.After, other.Item) || slices.Contains(w.Offer.Extends, other.Attempt))
}

// LacksOwn reports whether the work extends a run of its item that was rejected.
func (w Work) LacksOwn() bool {
	return slices.ContainsFunc(w.Lacks, func(item events.Item) bool { return item.ID == w.Item })
}

// Reworks reports whether the work may have been written on top of another, which changed one of some paths.
func (w Work) Reworks(other Work, paths []string) bool {
	later := w.Repo == other.Repo && w.Offer.Parent != w.Offer.Base && w.Number > other.Number
	return later && slices.ContainsFunc(paths, func(path string) bool { return slices.Contains(other.Offer.Paths, path) })
}

// MayLand reports whether the work may be put on a night branch. A pull request's is reviewed by itself.
func (w Work) MayLand() bool {
	return !w.Offer.Held && !KeepsFromLanding(w.Flags) && len(w.Lacks) == 0 && !w.Issue.WantsPull()
}

// KeepsFromLanding reports whether work with some flags stays off the night branch.
func KeepsFromLanding(flags events.Flags) bool {
	return flags.Has(events.FlagSecret) || flags.Has(events.FlagConflictMarkers)
}

// Apply takes the next event, oldest night first.
func (r *Review) Apply(e events.Event) {
	switch data := e.Data.(type) {
	case events.Exit:
		if data.Offer != nil && data.Change != nil && data.Branch != nil && data.Status == events.StatusSuccess {
			r.offer(Work{Exit: data, Night: e.Night})
		}
	case events.Reviewed:
		r.decide(e.Night, data)
	}
}

func (r *Review) offer(work Work) {
	night, _ := time.Parse(time.DateOnly, work.Night)
	if len(r.Works) > 0 {
		work.Number = r.Works[len(r.Works)-1].Number + 1
	}
	oldest := night.AddDate(0, 0, -keptNights).Format(time.DateOnly)
	r.setAside(work.Night, work.Item, func(w Work) bool { return w.Issue.WantsPull() })
	r.Works = slices.DeleteFunc(r.Works, func(w Work) bool {
		if w.Decision != "" {
			return w.DecidedIn < oldest
		}
		// Each occurrence of a task is work of its own.
		return w.Item == work.Item && work.Source == events.SourceNight && !slices.Contains(work.Offer.Extends, w.Attempt)
	})
	delete(r.Objections, work.Item)
	r.Works = append(r.Works, work)
}

// setAside makes room for other work of an item, which then no work lacks. The chosen of its waiting
// works count as rejected, and are kept, since their pull requests may be reopened.
func (r *Review) setAside(night, item string, chosen func(Work) bool) {
	for i, w := range r.Works {
		if w.Item == item && w.Decision == "" && chosen(w) {
			r.Works[i].Decision, r.Works[i].DecidedIn = events.Rejected, night
		}
		r.Works[i].Lacks = slices.DeleteFunc(w.Lacks, func(lacked events.Item) bool { return lacked.ID == item })
	}
}

// HasWaiting reports whether some work of an item waits.
func (r *Review) HasWaiting(item string) bool {
	return slices.ContainsFunc(r.Works, func(w Work) bool { return w.Item == item && w.Decision == "" })
}

// Waits reports whether the work of an attempt waits.
func (r *Review) Waits(attempt string) bool { return r.waitingAt(attempt) >= 0 }

func (r *Review) waitingAt(attempt string) int {
	return slices.IndexFunc(r.Works, func(w Work) bool { return w.Attempt == attempt && w.Decision == "" })
}

func (r *Review) index(attempt string) int {
	return slices.IndexFunc(r.Works, func(w Work) bool { return w.Attempt == attempt })
}

// MayReopen reports whether the work of an attempt is rejected, and no later work of its item is accepted.
func (r *Review) MayReopen(attempt string) bool {
	at := r.index(attempt)
	return at >= 0 && r.Works[at].Decision == events.Rejected &&
		!slices.ContainsFunc(r.Works[at:], func(w Work) bool { return w.Item == r.Works[at].Item && w.Decision == events.Accepted })
}

// Takes reports whether a decision counts. Only the first on some work does, until that is reopened.
func (r *Review) Takes(d events.Reviewed) bool {
	if d.Decision == events.Reopened {
		return r.MayReopen(d.Attempt)
	}
	return r.Waits(d.Attempt)
}

func (r *Review) decide(night string, d events.Reviewed) {
	if !r.Takes(d) {
		return
	}
	if d.Decision == events.Reopened {
		r.setAside(night, d.Item, func(Work) bool { return true })
		work := &r.Works[r.index(d.Attempt)]
		work.Decision, work.DecidedIn = "", ""
		return
	}
	at := r.waitingAt(d.Attempt)
	r.Works[at].Decision, r.Works[at].DecidedIn = d.Decision, night
	if d.Decision != events.Rejected {
		return
	}
	for i, w := range r.Works {
		if (w.Item != d.Item || w.Decision == "") && w.Needs(r.Works[at]) {
			r.Works[i].Lacks = append(w.Lacks, events.Item{ID: d.Item, Title: d.Title})
		}
	}
	if d.Source == events.SourceSchedule && d.Why != "" {
		if r.Objections == nil {
			r.Objections = map[string][]events.Answer{}
		}
		if said := (events.Answer{Text: d.Why, Rejection: true}); !slices.Contains(r.Objections[d.Item], said) {
			r.Objections[d.Item] = append(r.Objections[d.Item], said)
		}
	}
}

// Waiting returns the work that waits, oldest first, and each after what it depends on.
func (r *Review) Waiting() []Work {
	return Closure(slices.DeleteFunc(slices.Clone(r.Works), func(w Work) bool { return w.Decision != "" }), func(Work) bool { return true })
}

// Closure returns the works that are chosen and all that they depend on. It keeps their order,
// except that each comes after what it depends on.
func Closure(works []Work, chosen func(Work) bool) (ordered []Work) {
	seen := make([]bool, len(works))
	var visit func(i int)
	visit = func(i int) {
		if seen[i] {
			return
		}
		seen[i] = true
		if len(works[i].Offer.After)+len(works[i].Offer.Extends) > 0 {
			for j := range works {
				if works[i].Needs(works[j]) {
					visit(j)
				}
			}
		}
		ordered = append(ordered, works[i])
	}
	for i, work := range works {
		if chosen(work) {
			visit(i)
		}
	}
	return ordered
}
