package verdict

import (
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/projectors/night"
)

// startGrace is how long after its time an entry is given to fire.
const startGrace = 5 * time.Minute

// nightEntry returns the night's entry as the latest probe saw it, or nil.
func (j *judge) nightEntry() *events.Entry {
	if d := j.probe.Deployment; d != nil {
		if i := slices.IndexFunc(d.Entries, func(e events.Entry) bool { return e.Job == events.JobNight }); i >= 0 {
			return &d.Entries[i]
		}
	}
	return nil
}

// due reports whether the night's entry was there to fire at the night's start.
func (j *judge) due() bool {
	return j.nightEntry() != nil && !j.probe.Deployment.Since.After(j.probe.Start.Time)
}

// fired reports whether the scheduler or the wrapper recorded a start in this night.
func (j *judge) fired() bool {
	entry := j.nightEntry()
	return entry != nil && (entry.Starts != nil && *entry.Starts > 0 || j.ranTonight(entry))
}

func (j *judge) ranTonight(entry *events.Entry) bool {
	from := j.probe.Start.Add(-startGrace)
	return entry.LastRun != nil && !entry.LastRun.Before(from) && entry.LastRun.Before(from.Add(24*time.Hour))
}

// failedTonight reports whether the entry fired in this night, and is known to have failed.
func (j *judge) failedTonight() bool {
	entry := j.nightEntry()
	// Task Scheduler's codes for ready, running, queued and the like are states, not results.
	const firstState, lastState = 0x41300, 0x413FF
	return entry != nil && j.ranTonight(entry) && entry.LastResult != nil && *entry.LastResult != 0 &&
		(*entry.LastResult < firstState || *entry.LastResult > lastState)
}

// entryFault returns the code of the worst entry problem that any probe saw, or "". The problem
// stays the night's cause after its repair. With a job, only that job's entry counts.
func (j *judge) entryFault(job string) (events.Code, []events.Note) {
	for _, fault := range []struct {
		events.Standing
		events.Code
	}{{events.StandingMissing, events.CodeTaskMissing}, {events.StandingDisabled, events.CodeTaskDisabled}, {events.StandingDrifted, events.CodeTaskDrifted}} {
		for _, p := range slices.Backward(j.Probes) {
			if p.Deployment != nil && slices.ContainsFunc(p.Deployment.Entries, func(e events.Entry) bool { return e.Standing == fault.Standing && (job == "" || e.Job == job) }) {
				return fault.Code, entryNotes(p.Deployment, fault.Standing)
			}
		}
	}
	return "", nil
}

func entryNotes(d *events.Deployment, standings ...events.Standing) (notes []events.Note) {
	if d == nil {
		return nil
	}
	for _, e := range d.Entries {
		if slices.Contains(standings, e.Standing) {
			note := events.Note{Topic: events.TopicEntry, Subject: e.Name, Reason: events.Reason(e.Standing), Detail: e.Detail}
			if e.Repaired {
				note.Number = 1
			}
			notes = append(notes, note)
		}
	}
	return notes
}

// startEvidence returns the scheduler's and the machine's evidence on a night that did not start in time.
func (j *judge) startEvidence() (notes []events.Note) {
	if entry := j.nightEntry(); entry != nil {
		notes = append(notes, events.Note{Topic: events.TopicLastRun, At: entry.LastRun})
		if entry.LastResult != nil {
			notes = append(notes, events.Note{Topic: events.TopicResult, Subject: j.probe.Deployment.Scheduler, Number: int(*entry.LastResult)})
		}
		if entry.Said != "" && j.failedTonight() && len(j.Runs) == 0 && j.probe.Deployment.Gone == "" {
			notes = append(notes, events.Note{Topic: events.TopicSaid, Detail: entry.Said})
		}
		if entry.Starts != nil {
			notes = append(notes, events.Note{Topic: events.TopicStarts, Number: *entry.Starts})
		}
		for _, id := range entry.Hindrances {
			notes = append(notes, events.Note{Topic: events.TopicHindrance, Number: id})
		}
	}
	return append(notes, j.machine()...)
}

func (j *judge) machine() (notes []events.Note) {
	m := j.probe.Machine
	if m == nil {
		return nil
	}
	notes = []events.Note{{Topic: events.TopicBooted, At: &m.Booted, Number: int(m.AsleepMS / 1000)}}
	if m.Slept != nil && m.Woke != nil && m.Woke.After(j.probe.Start.Time) {
		notes = append(notes, events.Note{Topic: events.TopicAsleep, At: m.Woke, Number: int(m.Woke.Sub(m.Slept.Time).Seconds())})
	}
	return notes
}

// Upkeep returns the problems of a deployment that could stop a later night.
func Upkeep(d events.Deployment) (notes []events.Note) {
	notes = entryNotes(&d, events.StandingMissing, events.StandingDisabled, events.StandingDrifted)
	unread := false
	for _, e := range d.Entries {
		if e.Unrepaired != "" {
			notes = append(notes, events.Note{Topic: events.TopicUnrepaired, Subject: e.Name, Detail: e.Unrepaired})
		}
		if e.Standing == events.StandingUnknown && !unread {
			notes = append(notes, events.Note{Topic: events.TopicUnread, Detail: e.Detail})
			unread = true
		}
	}
	for _, note := range []events.Note{
		{Topic: events.TopicGone, Subject: d.Gone}, {Topic: events.TopicStale, Subject: strings.Join(d.Stale, ", ")}, {Topic: events.TopicZone, Subject: d.Zone},
	} {
		if note.Subject != "" {
			notes = append(notes, note)
		}
	}
	return notes
}

// entryNotices reports lost channels, scheduler entries that have a problem, and earlier
// nights that no verdict has reported.
func (j *judge) entryNotices() (notes []events.Note) {
	d := j.probe.Deployment
	if j.probe.Undescribed != "" {
		notes = append(notes, events.Note{Topic: events.TopicUnread, Detail: j.probe.Undescribed})
	}
	if d == nil {
		return notes
	}
	if d.LostChannels != "" {
		notes = append(notes, events.Note{Topic: events.TopicLostChannels, Subject: d.LostChannels})
	}
	// A repaired entry is reported along with its repair.
	for _, p := range j.Probes {
		notes = append(notes, slices.DeleteFunc(entryNotes(p.Deployment, events.StandingMissing, events.StandingDrifted), func(n events.Note) bool { return n.Number == 0 })...)
	}
	notes = append(notes, Upkeep(*d)...)
	if n := len(d.Missed); n > 0 {
		notes = append(notes, events.Note{Topic: events.TopicMissed, Number: n, Subject: d.Missed[0], Detail: d.Missed[n-1]})
	}
	for _, untold := range d.Untold {
		notes = append(notes, events.Note{Topic: events.TopicUntold, Subject: untold.Night, Reason: events.Reason(untold.Code), Detail: strings.Join(untold.Jobs, ", ")})
	}
	// After a change of times, a night may share its name with the one before.
	unfired := len(j.planned) > 0 && !slices.ContainsFunc(j.Runs, func(r *night.Run) bool { return r.Scheduled && !r.First.Before(j.probe.Start.Add(-startGrace)) })
	if unfired && j.due() && (d.Retimed == nil || d.Retimed.Before(j.probe.Start.Time)) && !j.probe.Disabled && j.probe.Off == nil && j.now.After(j.probe.Start.Add(startGrace)) {
		notes = slices.Concat(notes, []events.Note{{Topic: events.TopicUnfired, At: at(j.probe.Start.Time)}}, j.startEvidence())
	}
	return notes
}
