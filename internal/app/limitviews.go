package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/cooldown"
)

// CooldownsProjector writes a file for each agent that cools down.
var CooldownsProjector = Projector{
	Name: "cooldowns",
	Pass: func(ctx context.Context, w *workspace.Workspace, _ bool) error {
		return writeLimitViews(ctx, w, writeCooldownViews)
	},
	Wakes: func(e events.Event) bool { return slices.Contains(cooldown.Types(), e.Data.Type()) },
}

// BudgetProjector writes the day's allowance.
var BudgetProjector = Projector{
	Name: "budget",
	Pass: func(ctx context.Context, w *workspace.Workspace, _ bool) error {
		return writeLimitViews(ctx, w, writeBudgetView)
	},
	Wakes: func(e events.Event) bool { return e.Data.Type() == events.TypeClaim },
}

// writeLimitViews runs writers under the limits' lock. They keep no checkpoint, so each pass is a rebuild.
func writeLimitViews(ctx context.Context, w *workspace.Workspace, writers ...ViewWriter) error {
	return WriteLocked(ctx, w, "limits", time.Second, writers...)
}

// refreshLimitViews rewrites the views after a command that may have changed the limits. It ignores errors,
// because nothing is decided from a view.
func refreshLimitViews(ctx context.Context, w *workspace.Workspace) {
	_ = writeLimitViews(ctx, w, writeCooldownViews, writeBudgetView)
}

// writeCooldownViews leaves a file for each agent that cools down, and for no other.
func writeCooldownViews(ctx context.Context, w *workspace.Workspace) (err error) {
	var current []string
	for _, cooling := range w.Cooling(ctx) {
		path := w.Home.CooldownView(cooling.Agent)
		current = append(current, path)
		err = errors.Join(err, WriteView(path, cooling))
	}
	entries, _ := os.ReadDir(string(w.Home))
	for _, entry := range entries {
		if path := filepath.Join(string(w.Home), entry.Name()); w.Home.IsCooldownView(path) && !slices.Contains(current, path) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

func writeBudgetView(ctx context.Context, w *workspace.Workspace) error {
	return WriteView(w.Home.BudgetView(), w.Today(ctx))
}
