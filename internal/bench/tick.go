//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"nightledger.example/ledger/events"
)

const scheduledTasks = 500

// busyYear returns a home in which each of 500 tasks has run at 03:00 every day for a year.
func (b *bench) busyYear() string {
	home := b.filled("tasks", func(add func([]events.Event)) {
		for day := range 365 {
			add(tasksAt(lastNight.AddDate(0, 0, day-364).Add(150 * time.Minute)))
		}
	})
	var tasks []string
	for i := range scheduledTasks {
		tasks = append(tasks, fmt.Sprintf(`{"id": "task-%d", "time": "03:00", "freq": "daily", "command": ["true"]}`, i))
	}
	check(os.WriteFile(filepath.Join(home, "schedule.json"), []byte(`{"tasks": [`+strings.Join(tasks, ",\n")+`]}`), 0o600))
	return home
}

// tasksAt returns the events of one run of every task.
func tasksAt(at time.Time) (all []events.Event) {
	runID := events.NewID()
	slot := &events.Occurrence{At: events.At(at), Turn: 1}
	for i := range scheduledTasks {
		id, attempt := fmt.Sprint("task-", i), events.NewID()
		for _, data := range []events.Data{
			events.Spawn{Source: events.SourceSchedule, Item: id, Attempt: attempt, Agent: "command", Slot: slot},
			events.Exit{Source: events.SourceSchedule, Item: id, Attempt: attempt, Agent: "command", Slot: slot, Status: events.StatusSuccess},
		} {
			all = append(all, events.Event{ID: events.NewID(), Time: at, Host: "bench", Night: at.Format(time.DateOnly), Run: runID, Data: data})
		}
	}
	return all
}

func (b *bench) tick() {
	home, noon := b.busyYear(), time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	// Each tick is a second after the last, and the first, which is not counted, folds the year.
	in := func(args ...string) func() {
		return func() {
			noon = noon.Add(time.Second)
			run(b.command(home, []string{"LEDGER_NOW=" + noon.Format(time.RFC3339)}, args...))
		}
	}
	idle, emit := medians(21, in("dispatch"), in("emit", "hello"))
	b.ratio("`dispatch` with nothing due, of 500 daily tasks after a year, against `emit`", idle, emit, 2)
}
