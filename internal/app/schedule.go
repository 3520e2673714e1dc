package app

import (
	"context"
	"os/exec"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/internal/schedule"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/timetable"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/batch"
	"nightledger.example/ledger/projectors/slots"
)

// Schedule is the schedule in force.
type Schedule struct {
	// Warnings says why that is not the current schedule.json, if it is not.
	Warnings []string

	w     *workspace.Workspace
	table *timetable.Timetable
}

// ReadSchedule returns the schedule in force. It records nothing.
func ReadSchedule(ctx context.Context, w *workspace.Workspace) Schedule {
	s := Schedule{w: w, table: timetable.Look(ctx, w)}
	if s.table.Snag != nil {
		s.Warnings = []string{words(w).Snag(*s.table.Snag)}
	}
	return s
}

// Tasks returns every task, with its rule, its last run and its next.
func (s Schedule) Tasks(ctx context.Context) []Task { return listTasks(ctx, s.w, s.table) }

// Requests returns the changes that wait for approval. The result is never nil.
func (s Schedule) Requests() []slots.Request { return append([]slots.Request{}, s.table.Requests...) }

// TaskTimes is the result of [Schedule.NextTimes].
type TaskTimes struct {
	Times    []time.Time
	Warnings []string
}

// NextTimes returns the next times of a task.
func (s Schedule) NextTimes(id string, count int) (result TaskTimes, err error) {
	task, err := s.task(id)
	if err != nil {
		return result, err
	}
	if !task.Enabled {
		result.Warnings = []string{words(s.w).F("%s is disabled, and does not run at these times", "%s は無効のため、これらの時刻には実行されません", task.ID)}
	}
	at := s.w.Now()
	for range count {
		at = task.Rule.Next(at, s.w.Config.Zone)
		result.Times = append(result.Times, at)
	}
	return result, nil
}

func (s Schedule) task(id string) (schedule.Task, error) {
	var ids []string
	for _, task := range s.table.File.Tasks {
		if strings.EqualFold(task.ID, id) {
			return task, nil
		}
		ids = append(ids, task.ID)
	}
	if near := text.Near(id, ids); near != "" {
		return schedule.Task{}, Usage(text.F("there is no task %q; did you mean %q?", "タスク %q はありません。%q のことですか？", text.Head(id, 64), near))
	}
	return schedule.Task{}, Usage(text.F("there is no task %q; `ledger schedule list` shows them",
		"タスク %q はありません。`ledger schedule list` で一覧を確認できます", text.Head(id, 64)))
}

// ScheduleCheck is the result of [CheckSchedule].
type ScheduleCheck struct {
	Exists   bool
	Tasks    int
	Warnings []string
}

// CheckSchedule parses the current schedule.json. Its error lists every mistake in the file.
func CheckSchedule(ctx context.Context, w *workspace.Workspace) (ScheduleCheck, error) {
	raw, err := timetable.Read(w.Home)
	if err != nil {
		return ScheduleCheck{}, err
	}
	file, err := timetable.Parse(w, raw, "")
	if err != nil {
		return ScheduleCheck{}, err
	}
	check := ScheduleCheck{Exists: raw != nil, Tasks: len(file.Tasks)}
	for _, task := range file.Tasks {
		if problem := missingProgram(w, task); problem != "" {
			check.Warnings = append(check.Warnings, problem)
		}
	}
	check.Warnings = append(check.Warnings, ReadSchedule(ctx, w).Warnings...)
	return check, nil
}

// missingProgram says why a task's command or agent could not start now, or returns "". That is no
// mistake in the file, since the program may be there when the task is due.
func missingProgram(w *workspace.Workspace, task schedule.Task) string {
	if !task.Enabled {
		return ""
	}
	if len(task.Command) == 0 {
		return missingAgent(w, task)
	}
	program := task.Command[0]
	if strings.ContainsAny(program, `/\`) {
		program = w.Home.Resolve(program)
	}
	if _, err := exec.LookPath(program); err != nil {
		return words(w).F("the task %s would fail: %s is not a program here; give its full path, and each argument as a word of its own. A pipe needs a shell, as in sh -c",
			"タスク %s は失敗します。%s を実行できません。フルパスで指定し、引数は1つずつ分けて書いてください。パイプには sh -c などのシェルが必要です", task.ID, text.Line(program))
	}
	return ""
}

// missingAgent says why the first of a prompt's agents could not start, if none of them could.
func missingAgent(w *workspace.Workspace, task schedule.Task) (problem string) {
	names := w.Config.Night.Agents
	if agent, err := w.Config.Agent(task.Agent); err == nil {
		names = []string{agent.Name}
	}
	for _, name := range slices.Backward(names) {
		_, err := batch.Locate(w.Config, name)
		if err == nil {
			return ""
		}
		problem = words(w).F("the task %s would fail: %v", "タスク %s は失敗します: %v", task.ID, err)
	}
	return problem
}
