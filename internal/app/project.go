package app

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
)

// Projector is something that `ledger project` can run.
type Projector struct {
	Name string
	// Pass brings its output up to date, from the first event if rebuild is set.
	Pass func(ctx context.Context, w *workspace.Workspace, rebuild bool) error
	// Wakes reports whether a new event needs another pass.
	Wakes func(events.Event) bool
}

// retryInterval is how often a follower makes a pass without an event, to retry what failed.
const retryInterval = time.Minute

// Follow makes a pass now and after each event that wakes the projector, until ctx ends. It passes
// each error to failed, and goes on.
func (p Projector) Follow(ctx context.Context, w *workspace.Workspace, rebuild bool, failed func(error)) {
	wake := make(chan struct{}, 1)
	go func() {
		// Ask for the last existing event too, so a pass runs once following has begun.
		_ = w.Log.Follow(ctx, 1, p.Wakes, func(events.Event) error {
			select {
			case wake <- struct{}{}:
			default:
			}
			return nil
		})
	}()
	for {
		if err := p.Pass(ctx, w, rebuild); err != nil && ctx.Err() == nil {
			failed(err)
		}
		rebuild = false
		select {
		case <-ctx.Done():
			return
		case <-wake:
		case <-time.After(retryInterval):
		}
	}
}

// ViewWriter reads the log and writes a view file.
type ViewWriter func(context.Context, *workspace.Workspace) error

// WriteLocked runs writers under a named lock, so that an older reading never replaces a newer one.
func WriteLocked(ctx context.Context, w *workspace.Workspace, name string, wait time.Duration, writers ...ViewWriter) error {
	lock, err := traces.Acquire(ctx, w.Home, name, wait)
	defer lock.Release()
	for _, write := range writers {
		if err == nil {
			err = write(ctx, w)
		}
	}
	if err != nil {
		return fmt.Errorf("write the view: %w; try again, free some space, or make the home writable", err)
	}
	return nil
}

// WriteView replaces a file with the JSON of a value, atomically.
func WriteView(path string, value any) error {
	var view bytes.Buffer
	if err := WriteJSON(&view, value); err != nil {
		return err
	}
	return atomicfile.Write(path, view.Bytes())
}
