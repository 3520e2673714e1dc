package night

import (
	"slices"
	"time"

	"nightledger.example/ledger/events"
)

// Run returns the run with an ID, or nil.
func (n *Night) Run(id string) *Run { return n.runs[id] }

// AllOpen returns the attempts that have no exit, oldest first, those of reviewers too.
func (r *Run) AllOpen() []events.Spawn { return r.open }

// setOpen replaces an item's open attempt, or with nil removes it.
func (r *Run) setOpen(source events.Source, item string, spawn *events.Spawn) {
	r.open = slices.DeleteFunc(r.open, func(open events.Spawn) bool { return open.Source == source && open.Item == item })
	if spawn != nil {
		r.open = append(r.open, *spawn)
	}
	r.Open = nil
	for _, open := range r.open {
		if open.Source == events.SourceNight {
			r.Open = &open
		}
	}
}

// LastAbort returns the abort that was recorded last, or nil.
func (n *Night) LastAbort() *events.Boot {
	last := &Run{}
	for _, r := range n.Runs {
		if r.abortPosition > last.abortPosition {
			last = r
		}
	}
	return last.Abort
}

// Alive reports whether a run that has not ended is still going. The latest probe
// decides. Without one, a run counts as alive until its timeouts have passed.
func (n *Night) Alive(r *Run, now time.Time) bool {
	// A later run with a manifest has had the lock, so this one had released it.
	superseded := slices.ContainsFunc(n.Runs, func(later *Run) bool { return later.position > r.position && later.Manifest != nil })
	if r.End != nil || r.Exit != nil || r.Abort != nil || superseded && r.Manifest != nil {
		return false
	}
	if len(n.Probes) > 0 {
		if p := n.Probes[len(n.Probes)-1]; p.Saw(r) {
			return p.Lock != nil && p.Lock.Held && p.Lock.Run == r.ID
		}
	}
	// An item and its check may each take a timeout.
	maxSilence := time.Hour
	if r.Manifest != nil {
		maxSilence = 2*time.Duration(r.Manifest.Options.TimeoutMS)*time.Millisecond + time.Minute
	}
	for _, open := range r.open {
		maxSilence = max(maxSilence, 2*time.Duration(open.TimeoutMS)*time.Millisecond+time.Minute)
	}
	return now.Before(r.Last.Add(maxSilence)) || now.Before(r.waitEnd.Add(maxSilence))
}

// Outcomes returns each item's state. An attempt that has no exit is running
// while its run is alive, and interrupted afterwards.
func (n *Night) Outcomes(now time.Time) []events.Outcome {
	outcomes := make([]events.Outcome, len(n.Items))
	for i, item := range n.Items {
		outcomes[i] = item.Outcome
		if item.Status != events.StatusRunning {
			continue
		}
		// A run has no more attempts open than it has workers. An older one has lost its exit.
		open := slices.DeleteFunc(slices.Clone(item.run.open), func(open events.Spawn) bool { return open.Source != events.SourceNight })
		workers := 1
		if item.run.Manifest != nil {
			workers = max(1, item.run.Manifest.Options.Parallel)
		}
		running := slices.ContainsFunc(open[max(0, len(open)-workers):], func(open events.Spawn) bool { return open.Item == item.ID })
		if !running || !n.Alive(item.run, now) {
			outcomes[i].Status = events.StatusInterrupted
		}
	}
	return outcomes
}

// Counts tallies [Night.Outcomes]. A status from a newer build counts as a failure.
func (n *Night) Counts(now time.Time) events.Counts {
	c := events.Counts{Planned: len(n.Items)}
	for _, reason := range []events.Reason{events.ReasonCount, events.ReasonBlocked, events.ReasonQuestion, events.ReasonParked} {
		c.LeftOut += len(n.Dropped(reason))
	}
	tally := map[events.Status]*int{
		events.StatusSuccess: &c.Success, events.StatusIncomplete: &c.Incomplete, events.StatusEmpty: &c.Empty,
		events.StatusTimeout: &c.Timeout, events.StatusDeferred: &c.Deferred, events.StatusInterrupted: &c.Interrupted,
		events.StatusRunning: &c.Running, events.StatusUnprocessed: &c.Unprocessed,
	}
	for _, outcome := range n.Outcomes(now) {
		if count := tally[outcome.Status]; count != nil {
			*count++
		} else {
			c.Failure++
		}
	}
	return c
}

// LastPlans returns the last manifest of each TODO file, in the order of their runs.
func (n *Night) LastPlans() (plans []*events.Manifest) {
	seen := map[string]bool{}
	for _, r := range slices.Backward(n.Runs) {
		if r.Manifest != nil && !seen[r.Manifest.Options.TodoID] {
			seen[r.Manifest.Options.TodoID] = true
			plans = append(plans, r.Manifest)
		}
	}
	slices.Reverse(plans)
	return plans
}

// Dropped returns what the last plan of each TODO file dropped for a reason, except
// the items that some run of the night did plan.
func (n *Night) Dropped(reason events.Reason) (dropped []events.Dropped) {
	for _, plan := range n.LastPlans() {
		for _, d := range plan.Dropped {
			if d.Reason == reason && n.items[d.ID] == nil {
				dropped = append(dropped, d)
			}
		}
	}
	return dropped
}

// Fruitless reports whether a status is that of a finished attempt that did not succeed.
func Fruitless(s events.Status) bool {
	return s != events.StatusSuccess && s != events.StatusDeferred && s != events.StatusRunning && s != events.StatusUnprocessed
}
