package traces

import (
	"errors"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/internal/home"
)

// Callers wait, or skip their work, for a lock that is held, and go on without one that cannot be taken.
func TestOnlyALockThatAnotherHasIsHeld(t *testing.T) {
	dir := home.Dir(t.TempDir())
	taken, err := Acquire(t.Context(), dir, "taken", 0)
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Release()
	for _, wait := range []time.Duration{0, 20 * time.Millisecond} {
		for name, held := range map[string]bool{"taken": true, strings.Repeat("too long ", 40): false} {
			if lock, err := Acquire(t.Context(), dir, name, wait); lock != nil || err == nil || errors.Is(err, ErrHeld) != held {
				t.Errorf("%.8s, waiting %v: got %v and %v", name, wait, lock, err)
			}
		}
	}
}
