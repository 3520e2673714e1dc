package app

import (
	"context"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/timetable"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
)

// Outlook is what is scheduled, and what would keep it from starting.
type Outlook struct {
	// NextNight is nil if the night is off.
	NextNight  *time.Time
	Killswitch bool
	// Installed means that the scheduler has this home's entries.
	Installed bool
	Tasks     []timetable.Listed
	// Snag is set if Tasks are not those of the current schedule.json, and says why.
	Snag *events.Snag
}

// ReadOutlook returns the outlook, with the tasks described in a language.
func ReadOutlook(ctx context.Context, w *workspace.Workspace, lang text.Lang) Outlook {
	o := Outlook{Killswitch: traces.Stopped(w.Home), Installed: isInstalled(w)}
	if w.Config.Night.Enabled {
		o.NextNight = new(nextDue(w))
	}
	if timetable.Used(w.Home) {
		table := timetable.Look(ctx, w)
		o.Tasks = table.List(lang, wording.In(lang).Status)
		o.Snag = table.Snag
	}
	return o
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
