// Package jobs folds all of a host's nights into the jobs that are expected to fire.
package jobs

import (
	"maps"
	"slices"
	"time"

	"nightledger.example/ledger/events"
)

// grace is how late a job may be before it is overdue.
const grace = time.Hour

// Jobs is the fold's state. It can be saved as JSON.
type Jobs struct {
	Expected map[string]events.Overdue `json:"expected"`
}

// Apply takes the next event, oldest night first. A trigger that was skipped still
// shows that the job fires.
func (j *Jobs) Apply(e events.Event) {
	trigger, ok := e.Data.(events.Trigger)
	if !ok {
		return
	}
	if j.Expected == nil {
		j.Expected = map[string]events.Overdue{}
	}
	job := events.Overdue{Item: trigger.Item, EveryMS: trigger.EveryMS, Last: events.At(e.Time)}
	if job.EveryMS == 0 {
		job.EveryMS = j.Expected[job.Item].EveryMS
	}
	j.Expected[job.Item] = job
	if job.EveryMS == 0 || trigger.Skipped == events.ReasonForget {
		delete(j.Expected, job.Item)
	}
}

// Overdue returns the jobs that have not fired in time, sorted by ID.
func (j *Jobs) Overdue(now time.Time) (overdue []events.Overdue) {
	for _, id := range slices.Sorted(maps.Keys(j.Expected)) {
		if job := j.Expected[id]; now.Sub(job.Last.Time) >= time.Duration(job.EveryMS)*time.Millisecond+grace {
			overdue = append(overdue, job)
		}
	}
	return overdue
}
