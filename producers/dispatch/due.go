package dispatch

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/order"
	"nightledger.example/ledger/internal/schedule"
	"nightledger.example/ledger/projectors/slots"
)

const (
	// tick is how often the dispatcher's entry fires.
	tick = 30 * time.Minute
	// maxMissedCount bounds the counting of missed occurrences, after a clock jumps by years.
	maxMissedCount = 1000
	// retryWindow is how long a failed task may be retried. It covers a long weekend, and keeps a
	// raised `retries` from running old failures again.
	retryWindow = 4 * 24 * time.Hour
)

// Due is an occurrence to run.
type Due struct {
	ID string    `json:"id"`
	At time.Time `json:"at"`

	task schedule.Task
	slot events.Occurrence
	// waiting is whether its deferral is already recorded.
	waiting bool
}

// agenda is what a dispatch has to do.
type agenda struct {
	seen   []events.SeenTask
	since  time.Time
	missed []events.Missed
	// due is earliest first, and then in the file's order.
	due []Due
	// next is the first occurrence still to come, or zero.
	next time.Time
}

// plan works out the agenda. It is a pure function of the schedule, the recorded state, and the
// time in the settings' zone.
func plan(file *schedule.File, known *slots.Slots, now time.Time) (a agenda) {
	zone := now.Location()
	// The tick is counted in local time, as the scheduler does.
	a.since = now.Truncate(time.Minute).Add(-time.Duration(now.Minute()) * time.Minute % tick)
	enabled := map[string]bool{}
	for _, task := range file.Tasks {
		if !task.Enabled {
			continue
		}
		state := known.Tasks[task.ID]
		// A task has no occurrences from before its rule changed or it was enabled. The same holds
		// if it was first seen under a clock that was far ahead.
		if rule := hashOf(task.Rule, zone); state.Rule != rule || state.Since.After(now.Add(slots.FarAhead)) {
			seen := events.SeenTask{ID: task.ID, Hash: rule, Rule: task.Rule.Stored(), Since: a.settleOldRule(task, &state, now)}
			a.seen = append(a.seen, seen)
			state.Since = cmp.Or(seen.Since, &events.Time{Time: a.since}).Time
		}
		enabled[task.ID] = true
		a.addDue(task, state, now)
	}
	for _, id := range slices.Sorted(maps.Keys(known.Tasks)) {
		if !enabled[id] && known.Tasks[id].Rule != "" {
			a.seen = append(a.seen, events.SeenTask{ID: id})
		}
	}
	order.By(a.due, func(x, y Due) int { return x.At.Compare(y.At) })
	return a
}

func hashOf(rule schedule.Rule, zone *time.Location) string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(rule.String()+" "+zone.String())))
}

// settleOldRule handles the occurrences still due under a task's previous rule. One that the new
// rule also has stays due, and is returned. Any other is missed, unless it is so recent that the
// edit may have come first.
func (a *agenda) settleOldRule(task schedule.Task, state *slots.Task, now time.Time) (shared *events.Time) {
	oldTask := task
	oldTask.Rule = schedule.StoredRule(state.Words)
	if hashOf(oldTask.Rule, now.Location()) != state.Rule {
		return nil
	}
	var old agenda
	old.addDue(oldTask, *state, now)
	for _, due := range old.due {
		switch at := events.At(due.At); {
		case task.Rule.Last(due.At, now.Location()).Equal(due.At):
			if due.At.Before(a.since) {
				shared = &at
			}
		case due.waiting || due.slot.Turn == 1 && due.At.Before(a.since.Add(-tick)):
			if len(old.missed) == 0 {
				old.missed = []events.Missed{{Item: task.ID, First: at}}
			}
			old.missed[0].Last = at
			old.missed[0].Count++
		}
	}
	for _, missed := range old.missed {
		a.missed = append(a.missed, missed)
		state.Latest = slots.Slot{Occurrence: events.Occurrence{At: missed.Last}, State: slots.Missed}
	}
	return shared
}

// addDue adds a task's due and missed occurrences. Nothing at or before its latest recorded
// occurrence becomes due again, even if the clock is set back.
func (a *agenda) addDue(task schedule.Task, state slots.Task, now time.Time) {
	zone, latest := now.Location(), state.Latest
	settled := state.Since.Add(-time.Nanosecond)
	if latest.At.After(settled) {
		settled = latest.At.Time
	}
	if next := task.Rule.Next(now, zone); a.next.IsZero() || next.Before(a.next) {
		a.next = next
	}
	current := !latest.At.Before(state.Since)
	waiting := current && latest.State == slots.Deferred
	newest := task.Rule.Last(now, zone)
	if !newest.After(settled) {
		if waiting || current && latest.State == slots.Failed && latest.Failures() <= task.Retries && now.Sub(latest.Ended) < retryWindow {
			slot := events.Occurrence{At: latest.At, Turn: latest.Turn + 1, Failed: latest.Failures()}
			a.due = append(a.due, Due{task.ID, latest.At.In(zone), task, slot, waiting})
		}
		return
	}
	last := newest
	// The scheduler fires some seconds after the minute, so seconds are ignored.
	if now.Sub(newest).Truncate(time.Minute) <= task.CatchUp {
		a.due = append(a.due, Due{task.ID, newest, task, events.Occurrence{At: events.At(newest), Turn: 1}, false})
		last = task.Rule.Last(newest.Add(-time.Nanosecond), zone)
	}
	missed := events.Missed{Item: task.ID}
	if waiting {
		missed.First, missed.Last, missed.Count = latest.At, latest.At, 1
	}
	for at := task.Rule.Next(settled, zone); !at.After(last) && missed.Count < maxMissedCount; at = task.Rule.Next(at, zone) {
		missed.First = cmp.Or(missed.First, events.At(at))
		missed.Last = events.At(last)
		missed.Count++
	}
	if missed.Count > 0 {
		a.missed = append(a.missed, missed)
	}
}
