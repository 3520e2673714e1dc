package verdict

import (
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/projectors/history"
	"nightledger.example/ledger/projectors/night"
)

// planNotices reports items that keep failing, and a plan that has nothing left to run.
func (j *judge) planNotices(outcomes []events.Outcome) (notes []events.Note) {
	for i, item := range j.Items {
		if night.Fruitless(outcomes[i].Status) && item.Tried+1 >= history.Patience {
			notes = append(notes, events.Note{Topic: events.TopicStuck, Subject: item.Title, Number: item.Tried + 1})
		}
	}
	if len(j.Items) > 0 {
		return notes
	}
	// Only a TODO file has boxes that were left to tick.
	if finished := len(slices.DeleteFunc(j.Dropped(events.ReasonFinished), func(d events.Dropped) bool { return d.Accepted || d.Version != "" })); finished > 0 {
		notes = append(notes, events.Note{Topic: events.TopicAllFinished, Number: finished})
	}
	for _, plan := range j.LastPlans() {
		notes = append(notes, unreadNotices(plan)...)
	}
	return notes
}

// unreadNotices reports an empty TODO file, or its first lists that gave no item.
func unreadNotices(plan *events.Manifest) (notes []events.Note) {
	const mostNamed = 3
	if plan.Empty {
		return []events.Note{{Topic: events.TopicTodoEmpty, Subject: plan.Options.Todo}}
	}
	for _, list := range plan.Unread[:min(len(plan.Unread), mostNamed)] {
		notes = append(notes, list.Note(plan.Options.Todo))
	}
	if more := plan.UnreadCount - len(notes); more > 0 {
		notes = append(notes, events.Note{Topic: events.TopicMoreUnread, Number: more})
	}
	return notes
}
