package verdict

import (
	"cmp"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/projectors/night"
)

// cause returns the first code that fits, and the evidence for it.
func (j *judge) cause(hasNotices bool) (events.Code, []events.Note) {
	code, why := j.causeWithoutLosses(hasNotices)
	if lost := j.losses(); len(lost) > 0 {
		if code == events.CodeNotFired {
			why = nil // The signs that it fired may be what was lost.
		}
		return events.CodeLogDamaged, append(lost, why...)
	}
	return code, why
}

func (j *judge) losses() (notes []events.Note) {
	for _, loss := range j.Losses {
		topic := events.TopicLoss
		if loss.Unwritten {
			topic = events.TopicUnwritten
		}
		notes = append(notes, events.Note{Topic: topic, Number: loss.Events, Detail: loss.Detail})
	}
	for _, line := range j.probe.Trace {
		if line.Reason == events.ReasonUnrecorded && len(notes) == 0 {
			notes = append(notes, events.Note{Topic: events.TopicUnwritten, Detail: line.Text})
		}
	}
	return notes
}

func (j *judge) causeWithoutLosses(hasNotices bool) (events.Code, []events.Note) {
	switch {
	case len(j.planned) > 0:
		return j.endOfPlan(hasNotices)
	case len(j.Items) > 0:
		return events.CodeManifestMissing, []events.Note{{Topic: events.TopicNoManifest, Number: len(j.Items)}}
	case j.probe.Off != nil && !j.probe.Disabled && len(j.Runs) == 0 && hasNotices:
		return events.CodeAttention, []events.Note{j.probe.Off.Note()}
	case j.probe.Off != nil && !j.probe.Disabled && len(j.Runs) == 0:
		return events.CodeNotDue, []events.Note{j.probe.Off.Note()}
	case j.probe.Disabled && hasNotices:
		return events.CodeAttention, nil
	case j.probe.Disabled:
		return events.CodeIdle, []events.Note{{Topic: events.TopicDisabled}}
	}
	return j.neverStarted()
}

// neverStarted finds why there is neither a manifest nor a spawn.
func (j *judge) neverStarted() (events.Code, []events.Note) {
	if path := j.killswitch(); path != "" {
		return events.CodeKillswitch, []events.Note{{Topic: events.TopicKillswitch, Subject: path}}
	}
	silent := len(j.Runs) == 0 && len(j.probe.Trace) == 0
	if silent && j.nightEntry() != nil && !j.due() {
		return events.CodeNotDue, []events.Note{{Topic: events.TopicNotDue, At: &j.probe.Deployment.Since}}
	}
	code, why := events.CodeNotFired, append([]events.Note{{Topic: events.TopicNotFired, At: at(j.probe.Start.Time)}}, j.startEvidence()...)
	if !silent || j.fired() {
		code, why = j.failedLaunch()
	}
	// Another job's entry is the cause only if no more direct cause is known.
	fault, notes := j.entryFault(events.JobNight)
	if fault == "" && code == events.CodeNotFired {
		fault, notes = j.entryFault("")
	}
	if fault != "" && code == events.CodeNotFired {
		why = why[1:]
	}
	return cmp.Or(fault, code), slices.Concat(notes, why)
}

// failedLaunch finds why a night that did fire has no plan.
func (j *judge) failedLaunch() (events.Code, []events.Note) {
	abort, lock := j.LastAbort(), j.probe.Lock
	heldByOther := lock != nil && lock.Held && j.Run(lock.Run) == nil
	switch {
	case heldByOther && (abort == nil || abort.Reason == events.ReasonLock):
		return events.CodeLockHeld, []events.Note{j.processNote(events.TopicLockHeld, lock.PID, lock.StartedAt.Time)}
	case abort != nil && abort.Reason == events.ReasonLock:
		return events.CodeLockHeld, []events.Note{bootNote(events.TopicAbort, abort)}
	case abort != nil:
		return events.CodeLauncherFailed, []events.Note{bootNote(events.TopicAbort, abort)}
	}
	var why []events.Note
	failed := j.failedTonight()
	for _, r := range j.Runs {
		failed = failed || r.Exit != nil && r.Exit.Code != nil && *r.Exit.Code != 0
		if j.Alive(r, j.now) {
			why = append(why, j.processNote(events.TopicAlive, r.PID, r.First))
		}
	}
	for _, line := range j.probe.Trace {
		failed = failed || line.Phase == events.PhaseAbort || line.Code != 0
		why = append(why, events.Note{Topic: events.TopicTrace, Detail: line.Text})
	}
	if j.fired() {
		why = append(why, j.startEvidence()...)
	}
	if failed {
		return events.CodeLauncherFailed, why
	}
	return events.CodeUnknown, why
}

// killswitch returns the STOP file if it is this night's cause. It stays so after
// it is removed, unless a run has got past it since.
func (j *judge) killswitch() string {
	for _, p := range slices.Backward(j.Probes) {
		if p.Killswitch != "" {
			passed := func(r *night.Run) bool {
				return !p.Saw(r) && (r.Abort == nil || r.Abort.Reason != events.ReasonKillswitch)
			}
			if !slices.ContainsFunc(j.Runs, passed) {
				return p.Killswitch
			}
		}
	}
	if abort := j.LastAbort(); abort != nil && abort.Reason == events.ReasonKillswitch {
		return abort.Subject
	}
	return ""
}

// endOfPlan judges a night that has a manifest.
func (j *judge) endOfPlan(hasNotices bool) (events.Code, []events.Note) {
	// A late run starts nothing, so it does not hide how the run before it ended.
	timely := slices.DeleteFunc(slices.Clone(j.planned), func(r *night.Run) bool { return r.Manifest.Late })
	if len(timely) == 0 {
		return events.CodeLateStart, append([]events.Note{{Topic: events.TopicLate, At: at(j.planned[0].First)}}, j.machine()...)
	}
	last, c := timely[len(timely)-1], j.counts
	for _, r := range j.Runs {
		if (r == last || r.Open != nil) && j.Alive(r, j.now) {
			return events.CodeStillRunning, []events.Note{j.processNote(events.TopicAlive, r.PID, r.First)}
		}
	}
	end := events.BatchEnd{Reason: events.ReasonDeadline}
	if last.End != nil {
		end = *last.End
	} else if !last.Cut {
		return events.CodeInterrupted, append([]events.Note{{Topic: events.TopicDied, At: at(last.Last)}}, j.machine()...)
	}
	var why []events.Note
	switch end.Reason {
	case events.ReasonKillswitch:
		why = []events.Note{{Topic: events.TopicKillswitch, Subject: end.Detail}}
	case events.ReasonBudget:
		why = []events.Note{{Topic: events.TopicBudget, Detail: end.Detail}}
	case events.ReasonWeekBudget:
		why = []events.Note{{Topic: events.TopicWeekBudget, Detail: end.Detail}}
	case events.ReasonMaxWaiting:
		why = []events.Note{{Topic: events.TopicMaxWaiting, Detail: end.Detail}}
	case events.ReasonPaused:
		why = []events.Note{events.Off{Reason: end.Reason, Until: end.Detail}.Note()}
	case "", events.ReasonDeadline:
	default:
		return events.CodeInterrupted, []events.Note{{Topic: events.TopicDied, Reason: end.Reason, Detail: end.Detail, At: at(last.Last)}}
	}
	// A notice says why an item was withheld.
	_, withheld := j.withheld()
	c.Unprocessed -= withheld
	switch {
	case len(j.LoggedOut) > 0:
		return events.CodeLoginFailed, why
	case c.Success+c.Incomplete == 0 && c.Empty+c.Failure+c.Timeout+c.Interrupted > 0:
		return events.CodeNoResults, why
	case end.Reason == events.ReasonDeadline, end.Reason == "" && c.Unprocessed > 0 && last != j.planned[len(j.planned)-1]:
		return events.CodeDeadlineCut, nil
	case why != nil:
		return events.CodeStopped, why
	case c.Deferred > 0:
		return events.CodeDeferred, nil
	case c.Unprocessed > 0:
		return events.CodeAttention, []events.Note{{Topic: events.TopicAbandoned, Number: c.Unprocessed}}
	case hasNotices, len(j.Unusable) > 0:
		return events.CodeAttention, nil
	case c.Planned == 0:
		return events.CodeIdle, nil
	}
	return events.CodeComplete, nil
}

// processNote describes a process that has run from a time up to now.
func (j *judge) processNote(topic events.Topic, pid int, began time.Time) events.Note {
	note := events.Note{Topic: topic, Number: pid, At: at(began)}
	if note.At != nil {
		note.ElapsedMS = max(0, j.now.Sub(began).Milliseconds())
	}
	return note
}
