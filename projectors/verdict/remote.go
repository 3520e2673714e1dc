package verdict

import (
	"slices"
	"time"

	"nightledger.example/ledger/events"
)

// silenceGrace is how long past its deadline and its last event a run on another host counts as
// alive.
const silenceGrace = 10 * time.Minute

// Watch is what is known of another host, besides the events of the night that is judged.
type Watch struct {
	Host string
	// Times are as it published them, at Since.
	Times events.Times
	Since time.Time
	// Due is the night's start, or if the night is off, its verify time.
	Due time.Time
	// Off is set if the host has published that the night is not due.
	Off *events.Off
	// Last is its latest event of any night, or nil.
	Last *events.Event
}

// FromAfar judges another host's night. The host's own verdict is used if there is one, since the
// host could probe its machine. Otherwise the verdict depends on how long the host has been silent.
func FromAfar(all []events.Event, w Watch, now time.Time) events.Verdict {
	v, all := Current(all, now)
	v.Host = w.Host
	if hasCurrentVerdict(all) && v.Code != events.CodeStillRunning {
		return v
	}
	// An earlier probe that saw the lock held does not show that the run is alive now.
	v = Judge(slices.DeleteFunc(slices.Clone(all), func(e events.Event) bool { return e.Data.Type() == events.TypeProbe }), now)
	if len(all) > 0 && (w.Last == nil || w.Last.Time.Before(all[len(all)-1].Time)) {
		w.Last = &all[len(all)-1]
	}
	setCause := func(code events.Code, note events.Note) {
		cause := []events.Topic{events.TopicNotFired, events.TopicDied, events.TopicAlive}
		v.Code = code
		v.Level = levelOf(code)
		v.Evidence = append([]events.Note{note}, slices.DeleteFunc(v.Evidence, func(n events.Note) bool { return slices.Contains(cause, n.Topic) })...)
	}
	switch silent := v.Code == events.CodeNotFired; {
	case silent && w.Times.Disabled && (!w.Times.Installed || len(all) > 0 && !all[len(all)-1].Time.Before(w.Due.Add(-startGrace))):
		setCause(events.CodeIdle, events.Note{Topic: events.TopicDisabled})
	case silent && w.Off != nil:
		setCause(events.CodeNotDue, w.Off.Note())
	case silent && w.Since.After(w.Due):
		setCause(events.CodeNotDue, events.Note{Topic: events.TopicJoined, At: at(w.Since)})
	case silent:
		setCause(events.CodeNotFired, events.Note{Topic: events.TopicUnheard, Subject: w.Host, At: at(w.Due)})
	case fellSilent(v, all, now):
		setCause(events.CodeInterrupted, events.Note{Topic: events.TopicFellSilent, Subject: w.Host})
		v.Counts.Interrupted += v.Counts.Running
		v.Counts.Running = 0
		for i, item := range v.Items {
			if item.Status == events.StatusRunning {
				v.Items[i].Status = events.StatusInterrupted
			}
		}
	}
	v.Host = w.Host
	if w.Last != nil && v.Level != events.LevelOK {
		last := events.Note{Topic: events.TopicLastEvent, Reason: events.Reason(w.Last.Data.Type()), Subject: w.Last.Night, At: at(w.Last.Time)}
		if spawn, ok := w.Last.Data.(events.Spawn); ok {
			last.Detail = spawn.Title
		}
		v.Evidence = slices.Insert(v.Evidence, min(1, len(v.Evidence)), last)
	}
	return v
}

// fellSilent reports whether a run stopped without recording a reason.
func fellSilent(v events.Verdict, all []events.Event, now time.Time) bool {
	switch v.Code {
	case events.CodeStillRunning:
		return v.Deadline != nil && now.After(v.Deadline.Add(silenceGrace)) && now.After(all[len(all)-1].Time.Add(silenceGrace))
	case events.CodeInterrupted:
		return slices.ContainsFunc(v.Evidence, func(n events.Note) bool { return n.Topic == events.TopicDied && n.Reason == "" })
	case events.CodeUnknown:
		return !slices.ContainsFunc(v.Evidence, func(n events.Note) bool { return n.Topic == events.TopicAlive })
	default:
		return false
	}
}
