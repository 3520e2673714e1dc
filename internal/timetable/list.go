package timetable

import (
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/projectors/slots"
)

// Listed is the state of a task. It is an element of `schedule list --json`.
type Listed struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Rule    string `json:"rule"`
	Enabled bool   `json:"enabled"`
	// LastRun is the time of the last occurrence that started, and Status and Reason how it ended.
	LastRun *time.Time    `json:"last_run"`
	Status  events.Status `json:"status"`
	Reason  events.Reason `json:"reason"`
	// State is the state of the Latest occurrence, which may be later than LastRun. Result is its
	// text for people.
	State   slots.State `json:"state"`
	Latest  *time.Time  `json:"-"`
	Result  string      `json:"-"`
	NextRun *time.Time  `json:"next_run"`
}

// List returns the tasks of a timetable from [Look], in the file's order. The status function
// turns a status into text.
func (t *Timetable) List(lang text.Lang, status func(events.Status, events.Reason) string) []Listed {
	tasks := []Listed{}
	zone := t.w.Config.Zone
	for _, task := range t.File.Tasks {
		known, after := t.Tasks[task.ID], t.w.Now()
		if known.Latest.State == slots.Running && !t.Busy {
			known.Latest.State, known.Latest.Status = slots.Failed, events.StatusInterrupted
			known.LastRun = known.Latest
		}
		l := Listed{ID: task.ID, Name: task.Name, Rule: task.Rule.Words(lang), Enabled: task.Enabled, State: known.Latest.State}
		if run := known.LastRun; run.Attempt != "" {
			l.LastRun, l.Status, l.Reason = new(run.At.In(zone)), run.Status, run.Reason
		}
		l.Result = status(known.Latest.Status, "")
		if l.State == slots.Missed {
			l.Result = lang.F("missed", "未実行")
		}
		if l.State != "" {
			l.Latest = new(known.Latest.At.In(zone))
		}
		if known.Latest.At.After(after) {
			after = known.Latest.At.Time
		}
		if task.Enabled {
			l.NextRun = new(task.Rule.Next(after, zone))
		}
		tasks = append(tasks, l)
	}
	return tasks
}
