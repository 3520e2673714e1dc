package verdict

import (
	"cmp"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/projectors/night"
)

// jobNotices reports each job and task once, with its count of failures and the last one.
func (j *judge) jobNotices() (notes []events.Note) {
	places := map[[2]string]int{}
	add := func(note events.Note) {
		key := [2]string{string(note.Topic), note.Subject}
		if _, known := places[key]; !known {
			places[key] = len(notes)
			notes = append(notes, events.Note{})
		}
		note.Number += notes[places[key]].Number
		notes[places[key]] = note
	}
	for _, job := range j.probe.Overdue {
		add(events.Note{Topic: events.TopicOverdue, Subject: job.Item, At: &job.Last, Number: int(job.EveryMS / 1000)})
	}
	for _, job := range j.probe.Dead {
		add(events.Note{Topic: events.TopicJobFailed, Subject: job, Reason: events.Reason(events.StatusInterrupted), Number: 1})
	}
	var logins []events.Note
	for _, job := range j.Jobs {
		if night.Fruitless(job.Status) && job.Status != events.StatusIncomplete {
			note := events.Note{Topic: events.TopicJobFailed, Subject: job.Item, Reason: cmp.Or(job.Reason, events.Reason(job.Status)), Detail: text.Tail(job.Detail, maxDetail), Number: 1}
			if job.Slot != nil {
				note.At = &job.Slot.At
			}
			add(note)
		}
		if login := (events.Note{Topic: events.TopicLogin, Subject: job.Agent}); job.Reason == events.ReasonAuth && !slices.Contains(slices.Concat(logins, j.logins()), login) {
			logins = append(logins, login)
		}
	}
	for _, missed := range j.Missed {
		add(events.Note{Topic: events.TopicJobMissed, Subject: missed.Item, At: &missed.Last, Number: missed.Count})
	}
	return append(logins, notes...)
}

// scheduleNotices reports problems of schedule.json and the dispatcher, and new requests.
func (j *judge) scheduleNotices() (notes []events.Note) {
	d := cmp.Or(j.probe.Dispatcher, &events.Dispatcher{})
	for _, snag := range slices.Concat(j.Snags, d.Snags) {
		// Only the latest snag with each reason and subject is kept.
		notes = append(slices.DeleteFunc(notes, func(n events.Note) bool { return n.Reason == snag.Reason && n.Subject == snag.Subject }),
			events.Note{Topic: events.TopicSnag, Reason: snag.Reason, Subject: snag.Subject, Detail: snag.Detail})
	}
	if d.Silent {
		notes = append(notes, events.Note{Topic: events.TopicSilent, At: d.LastTick})
	}
	for _, task := range d.Ahead {
		notes = append(notes, events.Note{Topic: events.TopicAhead, Subject: task.Item, At: &task.Last})
	}
	for _, request := range d.NewRequests {
		notes = append(notes, events.Note{Topic: events.TopicNewRequest, Subject: request.ID, Detail: request.Verb + " " + request.Item})
	}
	if d.Held {
		notes = append(notes, events.Note{Topic: events.TopicKillswitch, Subject: j.probe.Killswitch})
	}
	return append(notes, j.waitingTasks(true)...)
}

// waitingTasks reports the deferred tasks that have waited for over a day if long is set, and
// otherwise the rest.
func (j *judge) waitingTasks(long bool) (notes []events.Note) {
	for _, task := range cmp.Or(j.probe.Dispatcher, &events.Dispatcher{}).Waiting {
		if task.Slot != nil && j.now.Sub(task.Slot.At.Time) > 24*time.Hour == long {
			notes = append(notes, events.Note{Topic: events.TopicTaskWaits, Subject: task.Item, Reason: task.Reason, At: &task.Slot.At})
		}
	}
	return notes
}

func (j *judge) taskCounts() (c events.Counts) {
	for _, job := range j.Jobs {
		switch {
		case job.Slot == nil || job.Status == events.StatusDeferred:
			continue
		case job.Status == events.StatusSuccess || job.Status == events.StatusIncomplete:
			c.Success++
		default:
			c.Failure++
		}
		c.Planned++
	}
	return c
}

// scheduleRemarks reports the tasks and the schedule requests that are waiting.
func (j *judge) scheduleRemarks() (notes []events.Note) {
	notes = append(notes, j.waitingTasks(false)...)
	if d := j.probe.Dispatcher; d != nil && d.Requests > 0 {
		notes = append(notes, events.Note{Topic: events.TopicRequests, Number: d.Requests})
	}
	return notes
}
