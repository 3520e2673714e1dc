// Package queue decides what a run does next. The items, the events of their attempts, the
// cooldowns, the free workers and the time go in. One decision comes out, with its reason.
//
//	q := queue.New(items, rules)
//	for {
//		switch decision := q.Next(state); decision.Action {
//		case queue.Start: // run the attempt, and give its events to q.Apply
//		case queue.Wait:  // sleep
//		case queue.Defer: // record the holds, and q.Remove each item
//		case queue.Withhold: // record that, and q.Remove the item
//		case queue.End:
//			return
//		}
//	}
package queue

import (
	"maps"
	"slices"
	"time"

	"nightledger.example/ledger/events"
)

// Agent is an agent that may take an item.
type Agent struct {
	Name, Account string
	// Tools is false for a model that can only answer. It cannot leave work half done.
	Tools bool
}

// Item is a piece of work to run.
type Item struct {
	ID string
	// Folder is its working folder.
	Folder string
	// Agents are in order of preference. There is at least one.
	Agents  []Agent
	Timeout time.Duration
	// NeedsNoAgent marks a plain command, or an item that will fail before any agent starts.
	NeedsNoAgent bool
	// After lists the items that must succeed first. One that is not in the queue never does.
	After []string
}

// Rules bind a whole run. The zero value has no deadline and no budget, and never waits.
type Rules struct {
	Deadline time.Time
	// MinSlot is the least time that must be left to start an item with a longer timeout.
	MinSlot      time.Duration
	WaitForReset bool
	// BudgetUSD caps the night's cost. SpentUSD is what its earlier runs cost.
	BudgetUSD, SpentUSD float64
	// Breaker is how many equal failures in a row keep a folder's other items from starting. 0 is off.
	Breaker int
	// MaxWaiting is how much work may wait for review. 0 is off.
	MaxWaiting int
	// Unusable is [Queue.Unusable] of an earlier queue of the same command.
	Unusable map[string]events.Reason
}

// Queue holds the items that have not had their last attempt.
type Queue struct {
	rules   Rules
	entries []*entry
	// spentUSD includes the estimates for attempts that reported no cost.
	spentUSD float64
	// unusable holds the agents that this run starts no more, with the reason.
	unusable    map[string]events.Reason
	interrupted bool
	// streaks holds each folder's latest failures.
	streaks map[string]streak
	// left holds the items of entries, and met those that later items may build on.
	left, met map[string]bool
	// running holds the estimated cost of each item that has a spawn and no last exit.
	running map[string]float64
}

// entry is an item with its progress. Its Agents are those that have not failed it.
type entry struct {
	Item
	// last is its latest attempt's exit, or nil. lastHadTools and limitEnds describe that attempt.
	last         *events.Exit
	lastHadTools bool
	limitEnds    time.Time
	// limits counts the usage limits that it met, by agent.
	limits map[string]int
}

// mostLimits is how often one item may meet one agent's limit. An agent that always says
// "in a second" would otherwise be started until the deadline.
const mostLimits = 3

// New returns a queue of items, in the order in which they are to run.
func New(items []Item, rules Rules) *Queue {
	q := &Queue{rules: rules, spentUSD: rules.SpentUSD, unusable: map[string]events.Reason{}, streaks: map[string]streak{}}
	q.left, q.met, q.running = map[string]bool{}, map[string]bool{}, map[string]float64{}
	maps.Copy(q.unusable, rules.Unusable)
	for _, item := range items {
		item.Agents = slices.Clone(item.Agents)
		q.left[item.ID] = true
		q.entries = append(q.entries, &entry{Item: item, limits: map[string]int{}})
	}
	return q
}

// Apply takes a spawn, an exit or a deferral of one of the items. It ignores other events.
func (q *Queue) Apply(e events.Event) {
	switch data := e.Data.(type) {
	case events.Spawn:
		if q.left[data.Item] {
			q.running[data.Item] = data.EstimatedUSD
		}
	case events.Exit:
		if at := q.index(data.Item); at >= 0 {
			q.applyExit(q.entries[at], data)
		}
	case events.Deferred:
		if at := q.index(data.Item); at >= 0 && data.Reason == events.ReasonLimit && data.Until != nil && data.Source != events.SourceReview {
			q.entries[at].limitEnds = data.Until.Time
		}
	}
}

func (q *Queue) applyExit(e *entry, exit events.Exit) {
	q.spentUSD += exit.CostUSD + exit.EstimatedUSD
	if exit.Reason == events.ReasonAuth || exit.Unusable {
		q.unusable[exit.Agent] = exit.Reason
	}
	// The item is still running after a review, and before a fix round.
	if exit.Source == events.SourceReview || exit.Continued {
		return
	}
	delete(q.running, e.ID)
	if exit.Status == events.StatusSuccess && (exit.Offer == nil || !exit.Offer.Held) {
		q.met[e.ID] = true
	}
	e.last = &exit
	e.lastHadTools = slices.ContainsFunc(e.Agents, func(a Agent) bool { return a.Name == exit.Agent && a.Tools })
	if exit.Status == events.StatusInterrupted && exit.Reason != events.ReasonSkipped {
		q.interrupted = true
	}
	if exit.Reason == events.ReasonLimit {
		e.limits[exit.Agent]++
		if e.limits[exit.Agent] < mostLimits {
			return
		}
	}
	e.Agents = slices.DeleteFunc(e.Agents, func(a Agent) bool { return a.Name == exit.Agent })
	if len(e.Agents) == 0 || e.NeedsNoAgent || !handsOver(exit, e.lastHadTools) {
		q.countFailure(e.Folder, exit)
		q.Remove(e.ID)
	}
}

// Affords reports whether the budget allows a further start, after a cost that no exit has told yet.
func (q *Queue) Affords(usd float64) bool {
	return q.rules.BudgetUSD == 0 || q.spentUSD+usd < q.rules.BudgetUSD
}

// handsOver reports whether the next agent gets the item. An agent with tools may have left the
// work half done, so it hands over only if it could not work at all.
func handsOver(exit events.Exit, tools bool) bool {
	if exit.Unusable || slices.Contains([]events.Reason{events.ReasonLimit, events.ReasonAuth, events.ReasonLaunch}, exit.Reason) {
		return true
	}
	return !tools && exit.Status != events.StatusSuccess && exit.Status != events.StatusInterrupted
}

// Remove takes an item out of the queue: it is deferred, or no agent could do it.
func (q *Queue) Remove(id string) {
	delete(q.left, id)
	delete(q.running, id)
	switch at := q.index(id); {
	case at == 0:
		// Items usually end in order, and this keeps a long run linear.
		q.entries = q.entries[1:]
	case at > 0:
		q.entries = slices.Delete(q.entries, at, at+1)
	}
}

// TickOff takes out an item that a person has done, so that the items after it may start.
func (q *Queue) TickOff(id string) {
	q.met[id] = true
	q.Remove(id)
}

// SetSpent replaces the night's cost so far, for a queue that does not see every exit.
func (q *Queue) SetSpent(usd float64) { q.spentUSD = usd }

// Unusable returns the agents that are not to be started again, with the reason.
func (q *Queue) Unusable() map[string]events.Reason { return maps.Clone(q.unusable) }

// Has reports whether an item is still to run, or is running.
func (q *Queue) Has(id string) bool { return q.left[id] }

// Len returns how many items are left.
func (q *Queue) Len() int { return len(q.entries) }

func (q *Queue) index(id string) int {
	return slices.IndexFunc(q.entries, func(e *entry) bool { return e.ID == id })
}
