package app

import (
	"context"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/timetable"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/budget"
	"nightledger.example/ledger/projectors/cooldown"
)

// Outlook is what is scheduled, and what would keep it from starting.
type Outlook struct {
	// NextNight is nil if the night is off.
	NextNight  *time.Time
	Killswitch bool
	// Installed means that the scheduler has this home's entries.
	Installed bool
	Tasks     []Task
	// Snag is set if Tasks are not those of the current schedule.json, and says why.
	Snag *events.Snag
}

// ReadOutlook returns the outlook. It records nothing.
func ReadOutlook(ctx context.Context, w *workspace.Workspace) Outlook {
	o := Outlook{Killswitch: traces.Stopped(w.Home), Installed: isInstalled(w)}
	if w.Config.Night.Enabled {
		o.NextNight = new(nextDue(w))
	}
	if timetable.Used(w.Home) {
		table := timetable.Look(ctx, w)
		o.Tasks = listTasks(ctx, w, table)
		o.Snag = table.Snag
	}
	return o
}

// Agenda is the result of [ReadAgenda].
type Agenda struct {
	Outlook
	Allowance budget.Allowance
	Cooldowns []cooldown.Cooldown
}

// ReadAgenda returns the outlook with the limits that hold work back. It records nothing.
func ReadAgenda(ctx context.Context, w *workspace.Workspace) Agenda {
	return Agenda{ReadOutlook(ctx, w), w.Today(ctx), w.Cooling(ctx)}
}

func (o Outlook) nextTask() (next *NextTask) {
	for _, task := range o.Tasks {
		if task.NextRun != nil && (next == nil || task.NextRun.Before(next.At)) {
			next = &NextTask{task.ID, *task.NextRun}
		}
	}
	return next
}

// nextDue returns the next night.start that neither night.days nor a pause leaves out.
func nextDue(w *workspace.Workspace) time.Time {
	nights, breaks := w.Config.Nights(), w.Breaks()
	night := nights.Of(nextStart(w))
	for breaks.Paused(night.Name) || breaks.DayOff(night.Name) {
		night = nights.Of(night.End)
	}
	return night.Start
}

// nextStart returns the next night.start, even if the night is off.
func nextStart(w *workspace.Workspace) time.Time {
	return w.Config.Night.Start.After(w.Now(), w.Config.Zone)
}
