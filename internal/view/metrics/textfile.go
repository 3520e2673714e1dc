package metrics

import (
	"context"
	"errors"
	"os"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/workspace"
)

// Projector keeps metrics.prom up to date.
var Projector = app.Projector{
	Name: "metrics",
	Pass: func(ctx context.Context, w *workspace.Workspace, rebuild bool) error {
		if rebuild {
			app.ResetHealth(w)
		}
		return app.WriteLocked(ctx, w, "metrics", 10*time.Second, Write)
	},
	Wakes: func(e events.Event) bool { return e.Data.Type() != events.TypeProgress },
}

// Write replaces <home>/metrics.prom. Only one writer may be active in a home.
//
// Unlike the other views it is readable by all, since an exporter runs as its own user. The mode
// is set before the rename, so no scrape is ever refused.
func Write(ctx context.Context, w *workspace.Workspace) error {
	text := Render(ctx, w)
	// A cancelled read may be incomplete.
	if err := ctx.Err(); err != nil {
		return err
	}
	draft := w.Home.State("metrics.draft")
	if err := atomicfile.Write(draft, text); err != nil {
		return err
	}
	err := os.Chmod(draft, 0o644)
	if err == nil {
		err = atomicfile.Rename(draft, w.Home.Resolve("metrics.prom"))
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return nil
}
