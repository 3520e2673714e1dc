package app

import (
	"context"
	"slices"
	"sync"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/schedule"
	"nightledger.example/ledger/internal/timetable"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/producers/dispatch"
	"nightledger.example/ledger/projectors/cooldown"
	"nightledger.example/ledger/projectors/slots"
)

// Task is the state of a recurring task. It is an element of `schedule list --json`.
type Task struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Rule    string `json:"rule"`
	Enabled bool   `json:"enabled"`
	// LastRun is the time of the last occurrence that started, and Status and Reason how it ended.
	LastRun *time.Time    `json:"last_run"`
	Status  events.Status `json:"status"`
	Reason  events.Reason `json:"reason"`
	// State is the state of the Latest occurrence, which may be later than LastRun.
	State slots.State `json:"state"`
	// NextRun is the dispatch that starts it next, for its occurrence at NextDue.
	NextRun *time.Time `json:"next_run"`
	NextDue *time.Time `json:"next_due"`
	// Missed counts the occurrences that it has missed lately.
	Missed int `json:"missed"`

	Latest *time.Time `json:"-"`
	// Night holds the Attempt of LastRun, and Detail is its error.
	Night   string `json:"-"`
	Attempt string `json:"-"`
	Detail  string `json:"-"`
	// These are State, NextRun and Missed in words. NextNote says why NextRun is not a time of the rule.
	Result   string `json:"-"`
	Next     string `json:"-"`
	NextNote string `json:"-"`
	Misses   string `json:"-"`
}

// missWindow is how long a miss is listed after the task has run again.
const missWindow = 7 * 24 * time.Hour

const dayAndTime = "2006-01-02 15:04"

// listTasks returns the tasks of a timetable from [timetable.Look], in the file's order.
func listTasks(ctx context.Context, w *workspace.Workspace, table *timetable.Timetable) []Task {
	say, now := words(w), w.Now()
	cooling := sync.OnceValue(func() []cooldown.Cooldown { return w.Cooling(ctx) })
	tasks := []Task{}
	for _, task := range table.File.Tasks {
		state := table.State(task.ID)
		t := Task{ID: task.ID, Name: task.Name, Rule: task.Rule.Words(say.Lang), Enabled: task.Enabled, Next: say.F("disabled", "無効")}
		t.setLast(say, state, now.Location())
		var forecast dispatch.Forecast
		if task.Enabled {
			forecast = dispatch.Predict(task, state, now, agentFreeAt(w, task, state.Latest, cooling))
			t.setNext(say, forecast)
		}
		t.setMisses(say, state, forecast.Missed, now)
		tasks = append(tasks, t)
	}
	return tasks
}

func (t *Task) setLast(say wording.Words, state slots.Task, zone *time.Location) {
	if run := state.LastRun; run.Attempt != "" {
		t.LastRun, t.Status, t.Reason = new(run.At.In(zone)), run.Status, run.Reason
		t.Night, t.Attempt, t.Detail = run.Night, run.Attempt, run.Detail
	}
	t.State = state.Latest.State
	t.Result = say.Status(state.Latest.Status, state.Latest.Reason)
	if t.State == slots.Missed {
		t.Result = say.F("missed", "未実行")
	}
	if t.State != "" {
		t.Latest = new(state.Latest.At.In(zone))
	}
}

func (t *Task) setNext(say wording.Words, f dispatch.Forecast) {
	if f.Start.IsZero() {
		t.Next = say.F("never", "実行されません")
		t.NextNote = say.F("No dispatch comes within its catch_up_minutes. Raise that to 30, or use a time on the half hour.",
			"catch_up_minutes 以内にディスパッチがありません。30 以上にするか、時刻を00分か30分にしてください。")
		return
	}
	t.NextRun, t.NextDue, t.Next = &f.Start, &f.Due, f.Start.Format(dayAndTime)
	switch {
	case f.Retry:
		t.NextNote = say.F("Next is a retry of the run due at %s.", "次回は %s の回の再試行です。", f.Due.Format(dayAndTime))
	case f.Deferred:
		t.NextNote = say.F("The run due at %s waits for an agent.", "%s の回は、エージェントが使えるようになるまで待ちます。", f.Due.Format(dayAndTime))
	case !f.Due.Equal(f.Start):
		t.NextNote = say.F("It is due at %s, and a dispatch comes every half hour.", "予定は %s ですが、ディスパッチは30分ごとです。", f.Due.Format("15:04"))
	}
}

func (t *Task) setMisses(say wording.Words, state slots.Task, unrecorded []events.Missed, now time.Time) {
	misses := state.Misses[:]
	for _, missed := range unrecorded {
		misses = append(misses, slots.Miss{Count: missed.Count, Last: missed.Last.Time})
	}
	var last time.Time
	for _, miss := range misses {
		if now.Sub(miss.Last) < missWindow || miss.Last.After(state.LastRun.At.Time) {
			t.Missed += miss.Count
			last = slices.MaxFunc([]time.Time{last, miss.Last}, time.Time.Compare)
		}
	}
	if t.Missed > 0 {
		t.Misses = say.F("It missed %s, up to %s.", "%[2]s までに%[1]sが実行されませんでした。", say.Count(t.Missed, "run"), last.In(now.Location()).Format(dayAndTime))
	}
}

// agentFreeAt returns when the first of a task's agents may start again, or zero if one may now.
func agentFreeAt(w *workspace.Workspace, task schedule.Task, latest slots.Slot, cooling func() []cooldown.Cooldown) time.Time {
	if len(task.Command) > 0 {
		return time.Time{}
	}
	if latest.State == slots.Deferred && latest.Reason == events.ReasonBudget {
		return latest.Until
	}
	names := w.Config.Night.Agents
	if project, err := w.Config.Project(task.Project); err == nil && task.Project != "" {
		names = project.Agents
	}
	if agent, err := w.Config.Agent(task.Agent); err == nil {
		names = []string{agent.Name}
	}
	var free time.Time
	for _, name := range names {
		at := slices.IndexFunc(cooling(), func(c cooldown.Cooldown) bool { return c.Agent == name })
		if at < 0 {
			return time.Time{}
		}
		if until := cooling()[at].Until; free.IsZero() || until.Before(free) {
			free = until
		}
	}
	return free
}
