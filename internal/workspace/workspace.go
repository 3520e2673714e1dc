// Package workspace joins what every command works with: a home, its settings, its log and the clock. It
// puts each event in its envelope and masks its secrets.
package workspace

import (
	"context"
	"sync"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/redact"
)

// Workspace is an open home.
type Workspace struct {
	Home   home.Dir
	Config *config.Config
	// Broken is what is wrong with the settings. Config then holds the last good ones.
	Broken error
	Clock  clock.Clock
	Log    *store.Log
	Masker *redact.Masker
	// Hurried is set where a night is waiting. [Recall] then folds only the newest part of
	// a long history that has no checkpoint, and leaves the rest to [Workspace.RenewCheckpoints].
	Hurried bool

	// partial holds the folds that were hurried, by name. Each value is a func(context.Context) that folds again.
	partial *sync.Map
}

// Open loads the settings and opens the log. It cannot fail: each part reports its own error when it is
// used.
func Open(dir home.Dir, c clock.Clock) *Workspace {
	_ = dir.Make()
	settings, err := config.Load(dir)
	return With(dir, c, settings, err)
}

// With is [Open] for settings that are already loaded.
func With(dir home.Dir, c clock.Clock, settings *config.Config, broken error) *Workspace {
	log := store.Open(string(dir))
	if settings.Log != nil {
		log = store.OpenCluster(string(dir), settings.Host, settings.Log.Access)
	}
	return &Workspace{Home: dir, Config: settings, Broken: broken, Clock: c, Log: log, Masker: redact.New(settings.Secrets...), partial: new(sync.Map)}
}

// Close closes the log.
func (w *Workspace) Close() { w.Log.Close() }

// Now is the wall time in the settings' zone.
func (w *Workspace) Now() time.Time { return w.Clock.Now().In(w.Config.Zone) }

// Tonight is the name of the night that holds the present.
func (w *Workspace) Tonight() string { return w.Config.Nights().Of(w.Now()).Name }

// Day is the local date, some days from today.
func (w *Workspace) Day(offset int) string {
	return w.Now().AddDate(0, 0, offset).Format(time.DateOnly)
}

// Shifted reports whether this process runs under LEDGER_NOW.
func (w *Workspace) Shifted() bool { return clock.Shifted(w.Clock) }

// Night returns the [Workspace.Decisive] events of this host's night.
func (w *Workspace) Night(ctx context.Context, night string) []events.Event {
	return w.Decisive(w.Log.Night(ctx, w.Config.Host, night))
}

// Decisive returns the events from which this process may decide: on the real
// clock, none that were recorded under a shifted one.
func (w *Workspace) Decisive(all []events.Event) []events.Event {
	if w.Shifted() {
		return all
	}
	return events.Real(all)
}
