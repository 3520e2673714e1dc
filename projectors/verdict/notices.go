package verdict

import (
	"slices"

	"nightledger.example/ledger/events"
)

// notices returns what keeps a verdict from being ok, whatever its code.
func (j *judge) notices(outcomes []events.Outcome) (notes []events.Note) {
	// Broken settings that stopped the launch are its cause, and are reported there.
	if abort := j.LastAbort(); j.probe.Settings != "" && (abort == nil || abort.Reason != events.ReasonSettings) {
		notes = append(notes, events.Note{Topic: events.TopicSettings, Detail: j.probe.Settings})
	}
	if j.probe.Journal != "" && len(j.losses()) == 0 {
		notes = append(notes, events.Note{Topic: events.TopicJournal, Detail: j.probe.Journal})
	}
	if j.probe.Heartbeat != "" {
		notes = append(notes, events.Note{Topic: events.TopicHeartbeat, Detail: j.probe.Heartbeat})
	}
	notes = append(notes, j.clusterNotices()...)
	for _, p := range j.Probes {
		for _, damaged := range p.Damaged {
			notes = append(notes, events.Note{Topic: events.TopicOtherLoss, Subject: damaged})
		}
	}
	withheld, _ := j.withheld()
	return slices.Concat(notes, j.laterAborts(), j.entryNotices(), j.scheduleNotices(), j.sourceNotices(), withheld, j.proofNotices(), j.landingNotices(), j.jobNotices(), j.planNotices(outcomes))
}

// laterAborts reports the runs that failed to start after an earlier one had recorded its plan.
func (j *judge) laterAborts() (notes []events.Note) {
	if len(j.planned) == 0 {
		return nil
	}
	for _, r := range j.Runs[slices.Index(j.Runs, j.planned[0]):] {
		var note events.Note
		switch {
		case r.Abort != nil && r.Abort.Reason != events.ReasonLock:
			note = bootNote(events.TopicLaterAbort, r.Abort)
		case r.Abort == nil && r.Manifest == nil && r.Exit == nil && !j.Alive(r, j.now):
			note = events.Note{Topic: events.TopicLaterAbort, Reason: events.ReasonLauncherDied}
		default:
			continue
		}
		if !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return notes
}

// remarks returns the notes that are shown but do not change the verdict's code.
func (j *judge) remarks() (notes []events.Note) {
	for _, r := range j.Runs {
		for _, warning := range r.Warnings {
			if note := bootNote(events.TopicWarning, &warning); !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	if j.Alone != nil {
		cut := j.Alone.Data.(events.CutOff)
		notes = append(notes, events.Note{Topic: events.TopicAlone, Reason: cut.Reason, Detail: cut.Detail, At: at(j.Alone.Time)})
	}
	cutOff := j.probe.Cluster != nil && j.probe.Cluster.Fault != nil
	if j.probe.Healing != "" && j.probe.Journal == "" && !cutOff && len(j.losses()) == 0 {
		notes = append(notes, events.Note{Topic: events.TopicUnhealed, Detail: j.probe.Healing})
	}
	notes = append(notes, j.proofRemarks()...)
	notes = append(notes, j.landingRemarks()...)
	notes = append(notes, j.sourceRemarks()...)
	notes = append(notes, j.refusals()...)
	notes = append(notes, j.limitRemarks()...)
	notes = append(notes, j.scheduleRemarks()...)
	if j.Slept > 0 {
		notes = append(notes, events.Note{Topic: events.TopicSlept, Number: int(j.Slept.Seconds())})
	}
	return notes
}
