package dispatch

import (
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/schedule"
	"nightledger.example/ledger/projectors/slots"
)

// Forecast is what the coming dispatches will do with a task.
type Forecast struct {
	// Start is the dispatch that starts the task, for its occurrence at Due. Both are zero if
	// every occurrence is past its catch-up when a dispatch comes.
	Start, Due time.Time
	// Retry means that the occurrence has failed before, and Deferred that it waits for an agent.
	Retry, Deferred bool
	// Missed are the occurrences that can no longer run, and that no dispatch has recorded yet.
	Missed []events.Missed
}

// forecastTicks is how many dispatches with a new occurrence [Predict] tries. A rule's times of day
// repeat, and a day has no more dispatches than this.
const forecastTicks = 50

// Predict plans the coming dispatches for an enabled task. Its agents are unavailable until free.
func Predict(task schedule.Task, state slots.Task, now, free time.Time) (f Forecast) {
	file := &schedule.File{Tasks: []schedule.Task{task}}
	known := &slots.Slots{Tasks: map[string]slots.Task{task.ID: state}}
	f.Missed = plan(file, known, now).missed
	at := tickFrom(now.Add(time.Nanosecond))
	for range forecastTicks {
		a := plan(file, known, at)
		if len(a.due) > 0 {
			due := a.due[0]
			f.Start, f.Due = at, due.At
			f.Deferred = due.waiting || at.Before(free)
			f.Retry = !f.Deferred && due.slot.Turn > 1
			if at.Before(free) {
				f.Start = tickFrom(free.In(now.Location()))
			}
			return f
		}
		for _, missed := range a.missed {
			known.Apply(events.Event{Data: missed})
		}
		known.Apply(events.Event{Data: events.Seen{Number: state.Sighting, Tasks: a.seen, Since: events.At(a.since)}})
		// After a clock that was ahead, nothing runs up to the latest recorded occurrence.
		if state.Latest.At.After(at) {
			at = state.Latest.At.In(now.Location())
		}
		at = tickFrom(task.Rule.Next(at, now.Location()))
	}
	return f
}

// tickFrom returns the first dispatch at or after a time, by that time's clock.
func tickFrom(t time.Time) time.Time {
	last := t.Truncate(time.Minute).Add(-time.Duration(t.Minute()) * time.Minute % tick)
	if last.Equal(t) {
		return t
	}
	return last.Add(tick)
}
