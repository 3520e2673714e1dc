package verdict

import (
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/projectors/night"
)

func (j *judge) logins() (notes []events.Note) {
	for _, exit := range j.LoggedOut {
		notes = append(notes, events.Note{Topic: events.TopicLogin, Subject: exit.Agent})
	}
	return notes
}

// refusals reports what agents were refused, unless an item's own failure says it.
func (j *judge) refusals() (notes []events.Note) {
	for _, exit := range j.Refusals {
		note := events.Note{Topic: events.TopicRefused, Subject: exit.Item, Detail: exit.Refused}
		if at := slices.IndexFunc(j.Items, func(item *night.Item) bool { return item.ID == exit.Item }); at >= 0 {
			if j.Items[at].Reason == events.ReasonBlocked && j.Items[at].Detail == exit.Detail {
				continue
			}
			note.Subject = j.Items[at].Title
		}
		if !slices.ContainsFunc(notes, func(other events.Note) bool { return other.Subject == note.Subject && other.Detail == note.Detail }) {
			notes = append(notes, note)
		}
	}
	return notes
}

// limitRemarks reports the agents that were unusable, the usage limits that were reached, and the last waits for one to end.
func (j *judge) limitRemarks() (notes []events.Note) {
	for _, exit := range j.Unusable {
		// The explanation appears once: with its item, unless another agent took that over.
		if !slices.ContainsFunc(j.Items, func(item *night.Item) bool { return item.Detail == exit.Detail }) {
			notes = append(notes, events.Note{Topic: events.TopicUnusable, Reason: exit.Reason, Subject: exit.Agent, Detail: exit.Detail})
		}
	}
	// A limit that items still wait on is reported with those items.
	for _, limit := range j.Limits {
		waited := slices.ContainsFunc(j.Waits, func(w events.Wait) bool {
			return w.Agent == limit.Agent && limit.Until != nil && !w.Until.Before(limit.Until.Time)
		})
		if !waited && !slices.ContainsFunc(j.Items, func(item *night.Item) bool { return item.Status == events.StatusDeferred && item.Agent == limit.Agent }) {
			notes = append(notes, events.Note{Topic: events.TopicLimit, Subject: limit.Agent, At: limit.Until})
		}
	}
	const maxWaits = 3
	for _, wait := range j.Waits[max(0, len(j.Waits)-maxWaits):] {
		notes = append(notes, events.Note{Topic: events.TopicWaited, Subject: wait.Agent, At: &wait.Until})
	}
	return notes
}
