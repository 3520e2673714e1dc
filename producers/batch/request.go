package batch

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/sys/disk"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/todo"
)

// Request is what a run was asked to do.
type Request struct {
	// Settings is the [night] table, with the flags applied.
	Settings        config.Night
	Redo, Scheduled bool
	// Only, if set, is the ID of the one item to run, whatever is known of it.
	Only string
	// Offline lists the forges and the commands as their last plans did, without their texts. It is not for a run.
	Offline bool
	// Began fixes the run's night and deadline, however long it takes to start.
	Began time.Time
}

// Times returns the night that the run belongs to, and its deadline.
func (r Request) Times(w *workspace.Workspace) (night string, deadline time.Time) {
	nights := w.Config.Nights()
	if !r.Scheduled {
		return nights.Of(r.Began).Name, r.Settings.Deadline.After(r.Began, nights.Zone)
	}
	due := nights.Started(r.Began.Add(calendar.Early))
	return due.Name, r.Settings.Deadline.After(due.Start, nights.Zone)
}

// Workdir returns the folder in which the run's children work.
func (r Request) Workdir() string { return cmp.Or(r.Settings.Workdir, filepath.Dir(r.Settings.Todo)) }

// Obstacle returns what aborts the run before its prepare steps, which may take minutes, or
// nil. Those steps may write the TODO file, so only [MakePlan] requires it to exist.
func (r Request) Obstacle() *events.Boot {
	if info, err := os.Stat(r.Settings.Todo); err == nil && info.Size() > todo.MaxSize && !r.Settings.HasSources {
		return &events.Boot{Phase: events.PhaseAbort, Reason: events.ReasonTodoTooBig, Subject: r.Settings.Todo}
	}
	if dir := r.Settings.Workdir; dir != "" {
		if err := disk.Enterable(dir); err != nil {
			return &events.Boot{Phase: events.PhaseAbort, Reason: events.ReasonWorkdir, Subject: dir, Detail: err.Error()}
		}
	}
	return nil
}

// Fits reports whether an item may start with this much time left.
func (r Request) Fits(left time.Duration) bool {
	return left >= min(r.Settings.MinSlot, r.Settings.Timeout)
}
