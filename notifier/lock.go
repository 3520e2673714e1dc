package notifier

import (
	"context"
	"errors"
	"os"
	"time"

	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
)

const (
	lockName = "notify"
	// The holder of the send lock touches its file every touchInterval. A holder that has
	// not done so for frozenAfter is taken to be frozen, as by Ctrl-Z.
	touchInterval = 500 * time.Millisecond
	frozenAfter   = 5 * time.Second
)

// lockSending waits until no other process is sending, and returns the function that ends
// this one's turn. It goes on without the lock if the holder is frozen or overdue, or if the
// home cannot be written: a repeated message is better than none.
func lockSending(ctx context.Context, w *workspace.Workspace) (release func()) {
	path := w.Home.State(lockName + ".lock")
	for waited := time.Duration(0); waited <= sendTimeout; waited += frozenAfter {
		before := modTime(path)
		lock, err := traces.Acquire(ctx, w.Home, lockName, frozenAfter)
		if err == nil {
			stop := keepTouching(w, path)
			return func() {
				stop()
				lock.Release()
			}
		}
		if !errors.Is(err, traces.ErrHeld) || modTime(path).Equal(before) {
			break
		}
	}
	return func() {}
}

func modTime(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func keepTouching(w *workspace.Workspace, path string) (stop func()) {
	done := make(chan struct{})
	go func() {
		ticker := time.NewTicker(touchInterval)
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
				_ = os.Chtimes(path, time.Time{}, w.Now()) // At worst another process sends too.
			}
		}
	}()
	return func() { done <- struct{}{} }
}
