package verdict

import (
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/projectors/history"
	"nightledger.example/ledger/projectors/night"
)

// planNotices reports items that keep failing, and a plan that has nothing left to run.
func (j judge) planNotices(outcomes []events.Outcome) (notes []events.Note) {
	for i, item := range j.Items {
		if night.Fruitless(outcomes[i].Status) && item.Tried+1 >= history.Patience {
			notes = append(notes, events.Note{Topic: events.TopicStuck, Subject: item.Title, Number: item.Tried + 1})
		}
	}
	if finished := len(j.Dropped(events.ReasonFinished)); finished > 0 && len(j.Items) == 0 {
		notes = append(notes, events.Note{Topic: events.TopicAllFinished, Number: finished})
	}
	return notes
}
