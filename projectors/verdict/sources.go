package verdict

import (
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/projectors/night"
)

// sourceNotices reports the sources that could not be used.
func (j *judge) sourceNotices() (notes []events.Note) {
	for _, fault := range j.SourceFaults {
		// One cause is given once.
		again := fault.Reason == events.ReasonReplies && slices.ContainsFunc(j.SourceFaults, func(f events.SourceFault) bool {
			return f.Source == fault.Source && f.Reason == events.ReasonUnreadable
		})
		if !again {
			notes = append(notes, fault.Note())
		}
	}
	if len(j.Items) == 0 {
		notes = append(notes, j.untrusted()...)
	}
	return notes
}

// untrusted counts the strangers' issues of each source. Their titles are left out of the message.
func (j *judge) untrusted() (notes []events.Note) {
	for _, d := range j.Dropped(events.ReasonUntrusted) {
		at := slices.IndexFunc(notes, func(n events.Note) bool { return n.Subject == d.Source })
		if at < 0 {
			at = len(notes)
			notes = append(notes, events.Note{Topic: events.TopicUntrusted, Subject: d.Source})
		}
		notes[at].Number++
	}
	return notes
}

// sourceRemarks names the night's pull requests and proposals.
func (j *judge) sourceRemarks() (notes []events.Note) {
	if len(j.Items) > 0 {
		notes = j.untrusted()
	}
	for _, pull := range j.Pulls {
		note := events.Note{Topic: events.TopicPull, Item: pull.Item, Subject: pull.Source, Detail: pull.URL}
		if at := slices.IndexFunc(j.Items, func(item *night.Item) bool { return item.ID == pull.Item }); at >= 0 {
			note.Subject = j.Items[at].Title
		}
		notes = append(notes, note)
	}
	for _, proposal := range j.Proposals {
		notes = append(notes, events.Note{Topic: events.TopicProposed, Item: proposal.Item, Subject: proposal.Title})
	}
	return notes
}
