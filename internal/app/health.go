package app

import (
	"cmp"
	"context"
	"os"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/timetable"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier"
	"nightledger.example/ledger/projectors/budget"
	"nightledger.example/ledger/projectors/cooldown"
	"nightledger.example/ledger/projectors/slots"
	"nightledger.example/ledger/projectors/stats"
)

// The states of tasks that have no latest occurrence.
const (
	TaskPending  slots.State = "pending"
	TaskDisabled slots.State = "disabled"
)

// HealthReport is the result of [Health].
type HealthReport struct {
	// LastVerdict and LastResult are nil if there has been none.
	LastVerdict, LastResult *events.Event
	Running, Killswitch     bool
	Owed                    []OwedVerdict
	Cooldowns               []cooldown.Cooldown
	Allowance               budget.Allowance
	// Tasks counts the recurring tasks by the state of their latest occurrence.
	Tasks map[slots.State]int
	// Work covers the last [DefaultStatsNights] nights.
	Work TrendsReport
}

// DefaultStatsNights is how many nights [Health] covers, and `ledger stats` and the trends unless told otherwise.
const DefaultStatsNights = 30

// Health returns the status for a monitor. Unlike [Status] it judges no night, so it
// can be called often. It records nothing.
func Health(ctx context.Context, w *workspace.Workspace) HealthReport {
	return HealthReport{
		LastVerdict: w.LastVerdict(ctx),
		LastResult:  w.LastResult(ctx, stats.Result),
		Running:     runningLock(w) != nil,
		Killswitch:  traces.Stopped(w.Home),
		Owed:        owedVerdicts(ctx, w),
		Cooldowns:   w.Cooling(ctx),
		Allowance:   w.Today(ctx),
		Tasks:       countTasks(ctx, w),
		Work:        OwnHost(w).trends(ctx, DefaultStatsNights),
	}
}

// ResetHealth makes the next [Health] fold the owed verdicts and the tasks from the first event.
func ResetHealth(w *workspace.Workspace) {
	notifier.Forget(w)
	_ = os.Remove(w.Checkpoint(timetable.Checkpoint))
}

func countTasks(ctx context.Context, w *workspace.Workspace) map[slots.State]int {
	counts := map[slots.State]int{}
	if !timetable.Used(w.Home) {
		return counts
	}
	table := timetable.Look(ctx, w)
	for _, task := range table.File.Tasks {
		state := cmp.Or(table.State(task.ID).Latest.State, TaskPending)
		if !task.Enabled {
			state = TaskDisabled
		}
		counts[state]++
	}
	return counts
}
