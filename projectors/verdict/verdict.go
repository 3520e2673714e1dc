// Package verdict judges a night from its events alone, so that a replay on another
// machine, a year later, gives the same answer. docs/verdicts.md lists the codes.
package verdict

import (
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/projectors/night"
)

// maxDetail keeps a verdict of hundreds of items within an event's size.
const maxDetail = 400

// Judge returns the verdict on one night's events. The time matters only for a run
// that has not ended and that no probe has seen.
func Judge(all []events.Event, now time.Time) events.Verdict {
	n := night.Fold(all)
	j := judge{Night: n, now: now, counts: n.Counts(now)}
	if len(n.Probes) > 0 {
		j.probe = n.Probes[len(n.Probes)-1].Probe
	}
	for _, r := range n.Runs {
		if r.Manifest != nil {
			j.planned = append(j.planned, r)
		}
	}
	v := events.Verdict{
		Counts: j.counts, Items: n.Outcomes(now), Repairs: append([]events.Repair{}, n.Repairs...),
		Spent: n.Spent, Tasks: j.taskCounts(), Shifted: n.Shifted,
	}
	notices := j.notices(v.Items)
	code, why := j.cause(len(notices)+len(n.Repairs) > 0)
	v.Code = code
	v.Level = levelOf(code)
	v.Evidence = append([]events.Note{}, why...)
	for _, note := range slices.Concat(j.logins(), notices, j.remarks()) {
		// A note that is already the cause is not repeated as a notice.
		if note.Topic != events.TopicEntry && note.Topic != events.TopicKillswitch && note.Topic != events.TopicWarning || !slices.Contains(v.Evidence, note) {
			v.Evidence = append(v.Evidence, note)
		}
	}
	for i, item := range v.Items {
		v.Items[i].Detail = text.Tail(item.Detail, maxDetail)
		if item.Answered || item.Proof != "" {
			v.Items[i].Detail = text.Head(item.Detail, maxDetail)
		}
	}
	if len(j.planned) > 0 {
		v.Deadline = &j.planned[len(j.planned)-1].Manifest.Deadline
	}
	if len(all) > 0 {
		v.Through = all[len(all)-1].ID
	}
	// Hosts of a cluster often share a channel, so there a verdict names its host.
	if j.probe.Cluster != nil {
		v.Host = all[0].Host
	}
	return v
}

// Replay judges a night again, from the same events as its last recorded
// verdict, and returns those and that verdict too. If there is none, it
// judges them all. A real run or verdict takes precedence over any rehearsal in the same night.
func Replay(all []events.Event, now time.Time) (again events.Verdict, recorded *events.Verdict, judged []events.Event) {
	judged = withoutRehearsal(all)
	for i, e := range slices.Backward(judged) {
		if v, ok := e.OwnVerdict(); ok {
			if through := slices.IndexFunc(judged[:i], func(e events.Event) bool { return e.ID == v.Through }); through >= 0 {
				i = through + 1
			}
			// A loss that was found later may lie before the verdict.
			losses := slices.DeleteFunc(slices.Clone(judged[i:]), func(e events.Event) bool { return e.Data.Type() != events.TypeLoss })
			judged = slices.Concat(judged[:i], losses)
			recorded = &v
			now = e.Time
			break
		}
	}
	return Judge(judged, now), recorded, judged
}

// Current returns the verdict to show for a night: that of [Replay], unless a run has begun
// since it was recorded. It also returns the events that count, which may exclude a rehearsal's.
func Current(all []events.Event, now time.Time) (events.Verdict, []events.Event) {
	all = withoutRehearsal(all)
	if !hasCurrentVerdict(all) {
		return Judge(all, now), all
	}
	again, _, _ := Replay(all, now)
	return again, all
}

// hasCurrentVerdict reports whether a night has a verdict, and no run has begun since.
func hasCurrentVerdict(all []events.Event) bool {
	for _, e := range slices.Backward(all) {
		if _, ok := e.OwnVerdict(); ok {
			return true
		} else if boot, ok := e.Data.(events.Boot); ok && boot.Phase == events.PhaseStart {
			break
		}
	}
	return false
}

// withoutRehearsal leaves out a rehearsal, if the night has a real run or verdict.
func withoutRehearsal(all []events.Event) []events.Event {
	if slices.ContainsFunc(all, func(e events.Event) bool { return !e.Shifted && Concerns(e) && e.Data.Type() != events.TypeLoss }) {
		return events.Real(all)
	}
	return all
}

// Concerns reports whether an event gives its night something to be judged on. A
// night that has only messages and jobs so far may simply not be due.
func Concerns(e events.Event) bool {
	switch data := e.Data.(type) {
	case events.Boot, events.Manifest, events.Probe, events.Loss:
		return true
	case events.Verdict:
		_, own := e.OwnVerdict()
		return own
	case events.Spawn:
		return data.Source == events.SourceNight
	}
	return false
}

type judge struct {
	*night.Night
	now    time.Time
	counts events.Counts
	// probe is the latest, and planned are the runs that have a manifest.
	probe   events.Probe
	planned []*night.Run
}

func levelOf(code events.Code) events.Level {
	switch code {
	case events.CodeIdle, events.CodeComplete, events.CodeNotDue:
		return events.LevelOK
	case events.CodeManifestMissing, events.CodeStillRunning, events.CodeDeadlineCut,
		events.CodeStopped, events.CodeDeferred, events.CodeAttention:
		return events.LevelWarn
	default:
		return events.LevelAlarm
	}
}

func at(t time.Time) *events.Time {
	if t.IsZero() {
		return nil
	}
	return &events.Time{Time: t}
}

func bootNote(topic events.Topic, boot *events.Boot) events.Note {
	return events.Note{Topic: topic, Reason: boot.Reason, Subject: boot.Subject, Detail: boot.Detail}
}
