package verdict

import (
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/projectors/night"
)

// proofNotices reports what a person should know before trusting the items' work.
func (j *judge) proofNotices() (notes []events.Note) {
	if !slices.ContainsFunc(j.planned, func(r *night.Run) bool { return r.Manifest.Options.Graded }) {
		return nil
	}
	trusted := j.planned[len(j.planned)-1].Manifest.Options.TrustClaims
	var flags, claims []events.Note
	for _, item := range j.Items {
		if item.Question != "" {
			notes = append(notes, events.Note{Topic: events.TopicQuestion, Item: item.ID, Subject: item.Title, Detail: item.Question})
		}
		if item.Proof == events.ProofClaimed && item.Repo != "" && !trusted {
			claims = append(claims, events.Note{Topic: events.TopicClaimed, Item: item.ID, Subject: item.Title, Path: item.Repo})
		}
		flags = append(flags, flagNotes(item.ID, item.Title, item.Flags, j.Findings(item.ID))...)
	}
	if len(j.Items) == 0 {
		notes = j.unanswered()
	}
	if j.counts.Success == 0 {
		claims = j.failingChecks()
	}
	return slices.Concat(notes, j.destroyed(), flags, j.unprotected(), j.poorNight(), claims, j.parked())
}

// flagNotes gives each flag of an item a note for each of its first findings.
func flagNotes(item, title string, flags events.Flags, causes []events.Finding) (notes []events.Note) {
	const mostNamed = 3
	for _, flag := range flags.List() {
		findings := slices.DeleteFunc(slices.Clone(causes), func(f events.Finding) bool { return f.Flag != flag })
		// The event with the findings may be lost.
		if len(findings) == 0 {
			findings = []events.Finding{{}}
		}
		for _, f := range findings[:min(len(findings), mostNamed)] {
			notes = append(notes, events.Note{Topic: events.TopicFlag, Item: item, Subject: title, Flag: flag, Reason: f.Reason, Path: f.Path, Detail: text.Head(f.Detail, maxDetail)})
		}
		notes[len(notes)-1].Number = max(0, len(findings)-mostNamed)
	}
	return notes
}

func (j *judge) destroyed() (notes []events.Note) {
	for _, d := range j.Destroyed {
		note := events.Note{Topic: events.TopicDestroyed, Item: d.Item, Reason: d.Reason, Number: d.Count, Path: strings.Join(d.Paths, ", "), Detail: d.Restore}
		if at := slices.IndexFunc(j.Items, func(item *night.Item) bool { return item.ID == d.Item }); at >= 0 {
			note.Subject = j.Items[at].Title
		}
		notes = append(notes, note)
	}
	return notes
}

// unprotected returns the warnings that an item's work may have gone unexamined, or has broken a checkout.
func (j *judge) unprotected() (notes []events.Note) {
	for _, r := range j.Runs {
		for _, warning := range r.Warnings {
			if slices.Contains([]events.Reason{events.ReasonLeftRed, events.ReasonFlagsUnread, events.ReasonNoSnapshot}, warning.Reason) {
				notes = append(notes, bootNote(events.TopicWarning, &warning))
			}
		}
	}
	return notes
}

// poorNight reports a night in which most items failed, or in which none of several succeeded.
// A night with no result at all has a code that says so.
func (j *judge) poorNight() []events.Note {
	c := j.counts
	failed := c.Failure + c.Timeout + c.Empty
	switch ran := failed + c.Success + c.Incomplete + c.Interrupted; {
	case c.Success+c.Incomplete == 0 || c.Running > 0:
		return nil
	case 2*failed > ran:
		return []events.Note{{Topic: events.TopicMostlyFailed, Number: failed}}
	case c.Success == 0 && ran > 1:
		return []events.Note{{Topic: events.TopicNoneDone, Number: ran}}
	}
	return nil
}

// failingChecks quotes the failed checks that the items' own details do not, as after an agent handed over.
func (j *judge) failingChecks() (notes []events.Note) {
	for _, item := range j.Items {
		if item.Check == events.CheckFailed && item.Reason != events.ReasonCheck && item.FailedCheck != "" {
			notes = append(notes, events.Note{Topic: events.TopicCheckFails, Item: item.ID, Subject: item.Title, Detail: item.FailedCheck})
		}
	}
	return notes
}

func (j *judge) parked() (notes []events.Note) {
	for _, d := range j.Dropped(events.ReasonParked) {
		if d.NewlyParked {
			notes = append(notes, events.Note{Topic: events.TopicParked, Item: d.ID, Subject: d.Title, Number: d.Tried})
		}
	}
	return notes
}

func (j *judge) unanswered() (notes []events.Note) {
	for _, d := range j.Dropped(events.ReasonQuestion) {
		notes = append(notes, events.Note{Topic: events.TopicUnanswered, Item: d.ID, Subject: d.Title, Detail: d.Question})
	}
	return notes
}

// withheld reports, for each folder, the items that were not started there, and returns how many they are.
func (j *judge) withheld() (notes []events.Note, count int) {
	for _, item := range j.Items {
		if item.Status != events.StatusUnprocessed || item.Reason == "" {
			continue
		}
		count++
		// The user took it off the list during the night and knows, or another host does it.
		if slices.Contains([]events.Reason{events.ReasonDone, events.ReasonBlocked, events.ReasonPointer, events.ReasonDropped, events.ReasonClaimed}, item.Reason) {
			continue
		}
		if item.Reason == events.ReasonDependency || item.Reason == events.ReasonUnusableWork {
			notes = append(notes, events.Note{Topic: events.TopicDependency, Reason: item.Reason, Item: item.ID, Subject: item.Title, Detail: item.Detail})
			continue
		}
		at := slices.IndexFunc(notes, func(n events.Note) bool { return n.Path == item.Folder && n.Reason == item.Reason })
		if at < 0 {
			at = len(notes)
			notes = append(notes, events.Note{Topic: events.TopicWithheld, Reason: item.Reason, Path: item.Folder, Detail: text.Tail(item.Detail, maxDetail)})
		}
		notes[at].Number++
	}
	return notes, count
}

// proofRemarks reports the checks that failed before any agent, and the questions that still wait.
func (j *judge) proofRemarks() (notes []events.Note) {
	for _, check := range j.Baselines {
		if !slices.ContainsFunc(notes, func(n events.Note) bool { return n.Path == check.Folder }) {
			notes = append(notes, events.Note{Topic: events.TopicAlreadyFailing, Path: check.Folder, Detail: check.Detail})
		}
	}
	if len(j.Items) > 0 {
		notes = append(notes, j.unanswered()...)
	}
	if j.counts.Success > 0 {
		notes = append(notes, j.failingChecks()...)
	}
	return notes
}
