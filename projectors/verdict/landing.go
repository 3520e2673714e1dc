package verdict

import (
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

// landingNotices reports what failed in a repository, and the flags on the work of scheduled tasks.
func (j *judge) landingNotices() (notes []events.Note) {
	for _, w := range j.GitWarnings {
		// Only the latest warning with each reason and subject is kept.
		notes = append(slices.DeleteFunc(notes, func(n events.Note) bool { return n.Path == w.Repo && n.Reason == w.Reason && n.Subject == w.Subject }),
			events.Note{Topic: events.TopicGitWarning, Path: w.Repo, Reason: w.Reason, Subject: w.Subject, Detail: text.Tail(w.Detail, maxDetail)})
	}
	for _, job := range j.Jobs {
		if job.Offer != nil {
			notes = append(notes, flagNotes(job.Item, job.Offer.Title, job.Flags, job.Offer.Findings)...)
		}
	}
	return notes
}

// landingRemarks names each base and each night branch, and the work that tasks left for review.
func (j *judge) landingRemarks() (notes []events.Note) {
	for _, base := range j.Bases {
		notes = append(slices.DeleteFunc(notes, func(n events.Note) bool { return n.Path == base.Repo && n.Subject == base.Name }),
			events.Note{Topic: events.TopicBase, Path: base.Repo, Subject: base.Name, Detail: base.Commit})
	}
	for i, exit := range j.Offers {
		if exit.Source == events.SourceSchedule {
			notes = append(notes, events.Note{Topic: events.TopicTaskWork, Item: exit.Item, Subject: exit.Offer.Title, Detail: exit.Offer.Branch})
		}
		// An item that was rejected and done again in one night counts once.
		again := exit.Source == events.SourceNight && slices.ContainsFunc(j.Offers[i+1:], func(later events.Exit) bool { return later.Item == exit.Item })
		if exit.Offer.NightBranch == "" || again {
			continue
		}
		at := slices.IndexFunc(notes, func(n events.Note) bool { return n.Topic == events.TopicLanded && n.Path == exit.Repo })
		if at < 0 {
			at = len(notes)
			notes = append(notes, events.Note{Topic: events.TopicLanded, Path: exit.Repo, Subject: exit.Offer.NightBranch})
		}
		notes[at].Number++
	}
	return notes
}
