package queue

import (
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/projectors/cooldown"
)

// State is what the run sees outside its own events.
type State struct {
	Now         time.Time
	FreeWorkers int
	Cooldowns   []cooldown.Cooldown
	// Missing holds the agents that are not installed, or have no key.
	Missing map[string]bool
	// Exhausted holds the accounts whose daily allowance is used up. Each hold names the agent
	// that found it so, and the renewal.
	Exhausted map[string]Hold
	// Signalled is whether the run was told to stop, and Killswitch whether that is set.
	Signalled, Killswitch bool
	// Paused is whether the night has been paused since it began.
	Paused bool
	// Waiting counts the work that waits for review.
	Waiting int
}

// Action is what a run is to do next.
type Action string

// The actions.
const (
	// Start gives Item to Agent.
	Start Action = "start"
	// Wait sleeps until Wake, for the cooldown of Agent that ends at Until. With
	// [events.ReasonRunning] it waits for a running attempt instead.
	Wait Action = "wait"
	// Defer gives up on the items in Holds.
	Defer Action = "defer"
	// Withhold gives up on the item in Withheld. For a dependency, Item is the one that did not succeed.
	Withhold Action = "withhold"
	// End ends the run. Reason is empty if every item has had its last attempt.
	End Action = "end"
)

// Decision is the next step of a run. Its Action says which of the other fields are set.
type Decision struct {
	Action      Action
	Reason      events.Reason
	Item, Agent string
	Until, Wake time.Time
	Holds       []Hold
	Withheld    events.Withheld
	// Unstarted counts the items that had no attempt, when the deadline ends the run.
	Unstarted int
}

// Hold is why none of an item's agents may start. It names the one that is back first.
type Hold struct {
	Item, Agent string
	Reason      events.Reason
	// Until is zero if no time ends the hold.
	Until time.Time
	// KeepsOutcome is true if the item's last attempt says more than the hold does, so that
	// the hold is not to be recorded.
	KeepsOutcome bool
}

// Next returns the next step. It changes nothing.
func (q *Queue) Next(s State) Decision {
	if q.interrupted {
		return Decision{Action: End, Reason: events.ReasonSignal}
	}
	var holds []Hold
	var held []*entry
	for _, e := range q.entries {
		if _, running := q.running[e.ID]; running {
			continue
		}
		if at := slices.IndexFunc(e.After, func(id string) bool { return !q.left[id] && !q.met[id] }); at >= 0 {
			return Decision{Action: Withhold, Reason: events.ReasonDependency, Item: e.After[at], Withheld: events.Withheld{Item: e.ID, Reason: events.ReasonDependency, Folder: e.Folder}}
		}
		if slices.ContainsFunc(e.After, func(id string) bool { return q.left[id] }) {
			continue
		}
		if failures := q.streaks[e.Folder]; q.tripped(failures) && !e.NeedsNoAgent {
			return Decision{Action: Withhold, Withheld: events.Withheld{Item: e.ID, Reason: events.ReasonBreaker, Folder: e.Folder, Detail: failures.detail}}
		}
		agent, hold := q.pickAgent(e, s)
		switch {
		case agent != "" && (s.FreeWorkers == 0 || q.runningMayUseUp(s)):
			return Decision{Action: Wait, Reason: events.ReasonRunning}
		case agent != "":
			return q.unlessEnded(Decision{Action: Start, Item: e.ID, Agent: agent}, e, s)
		case hold != nil:
			hold.KeepsOutcome = e.keepsOutcome(*hold)
			holds = append(holds, *hold)
			held = append(held, e)
		}
	}
	if len(q.running) > 0 {
		return Decision{Action: Wait, Reason: events.ReasonRunning}
	}
	if len(holds) == 0 {
		return Decision{Action: End}
	}
	if at := q.firstUsefulReset(holds, held, s.Now); at >= 0 {
		wait := Decision{Action: Wait, Reason: holds[at].Reason, Agent: holds[at].Agent, Until: holds[at].Until, Wake: wakeTime(holds[at].Until, s.Now)}
		return q.unlessEnded(wait, held[at], s)
	}
	deferral := Decision{Action: Defer, Holds: holds}
	// A run in which every item has had an attempt is not cut short.
	if at := slices.IndexFunc(held, func(e *entry) bool { return e.last == nil }); at >= 0 {
		return q.unlessEnded(deferral, held[at], s)
	}
	return deferral
}

// runningMayUseUp reports whether the running items may use up the budget, or the room for waiting work.
func (q *Queue) runningMayUseUp(s State) bool {
	estimatedUSD := 0.0
	for _, usd := range q.running {
		estimatedUSD += usd
	}
	full := q.rules.MaxWaiting > 0 && s.Waiting+len(q.running) >= q.rules.MaxWaiting
	return len(q.running) > 0 && (full || !q.Affords(estimatedUSD))
}

// pickAgent returns the first of an item's agents that may start, or else the hold that ends
// first. With neither, the item has no agent left.
//
// A missing agent is skipped. It is picked only for an item that no other agent can take, so
// that its failure tells the user what to install.
func (q *Queue) pickAgent(e *entry, s State) (string, *Hold) {
	if e.NeedsNoAgent {
		return e.Agents[0].Name, nil
	}
	var first *Hold
	var missing Agent
	for _, agent := range e.Agents {
		switch hold := q.blockedBy(e, agent, s); {
		case hold != nil:
			if first == nil || !hold.Until.IsZero() && (first.Until.IsZero() || hold.Until.Before(first.Until)) {
				first = hold
			}
		case !s.Missing[agent.Name]:
			return agent.Name, nil
		case missing.Name == "" || !missing.Tools && agent.Tools:
			missing = agent
		}
	}
	if first == nil && e.last == nil {
		return missing.Name, nil
	}
	return "", first
}

func (q *Queue) blockedBy(e *entry, agent Agent, s State) *Hold {
	if hold, exhausted := s.Exhausted[agent.Account]; exhausted && agent.Tools {
		hold.Item = e.ID
		return &hold
	}
	if reason := q.unusable[agent.Name]; reason != "" {
		return &Hold{Item: e.ID, Agent: agent.Name, Reason: reason}
	}
	for _, c := range s.Cooldowns {
		if c.Agent == agent.Name {
			return &Hold{Item: e.ID, Agent: agent.Name, Reason: events.ReasonCooldown, Until: c.Until}
		}
	}
	return nil
}

// keepsOutcome reports whether the last attempt stays the item's outcome. A limit does, unless
// the hold ends sooner. Another result does if an agent with tools gave it, or the hold has no end.
func (e *entry) keepsOutcome(hold Hold) bool {
	switch {
	case e.last == nil:
		return false
	case hold.Until.IsZero():
		return true
	case e.last.Reason == events.ReasonLimit:
		return !hold.Until.Before(e.limitEnds)
	}
	return e.lastHadTools
}

// firstUsefulReset returns the index of the earliest hold that leaves time for its item, or -1.
func (q *Queue) firstUsefulReset(holds []Hold, held []*entry, now time.Time) int {
	first := -1
	for i, hold := range holds {
		earlier := !hold.Until.IsZero() && (first < 0 || hold.Until.Before(holds[first].Until))
		if q.rules.WaitForReset && earlier && q.fits(held[i], wakeTime(hold.Until, now)) {
			first = i
		}
	}
	return first
}

// wakeTime adds a little to a long wait, since the server's clock may be behind ours.
func wakeTime(reset, now time.Time) time.Time {
	return reset.Add(min(30*time.Second, reset.Sub(now)/10))
}

// fits reports whether enough time is left to start an item at a time.
func (q *Queue) fits(e *entry, at time.Time) bool {
	return q.rules.Deadline.IsZero() || q.rules.Deadline.Sub(at) >= min(q.rules.MinSlot, e.Timeout)
}

// unlessEnded returns a decision about an item, or End if the run may not go on to that item.
func (q *Queue) unlessEnded(decision Decision, e *entry, s State) Decision {
	switch {
	case s.Signalled:
		return Decision{Action: End, Reason: events.ReasonSignal}
	case !q.fits(e, s.Now):
		end := Decision{Action: End, Reason: events.ReasonDeadline}
		for _, other := range q.entries {
			if _, running := q.running[other.ID]; other.last == nil && !running {
				end.Unstarted++
			}
		}
		return end
	case s.Killswitch:
		return Decision{Action: End, Reason: events.ReasonKillswitch}
	case s.Paused:
		return Decision{Action: End, Reason: events.ReasonPaused}
	case q.rules.MaxWaiting > 0 && s.Waiting >= q.rules.MaxWaiting:
		return Decision{Action: End, Reason: events.ReasonMaxWaiting}
	case !q.Affords(0):
		return Decision{Action: End, Reason: events.ReasonBudget}
	}
	return decision
}
