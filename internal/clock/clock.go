// Package clock is the only place that reads the time.
//
// Wall time names nights and deadlines; it jumps when the machine sleeps or the
// clock is set. Awake time measures timeouts; it does neither.
package clock

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"nightledger.example/ledger/internal/text"
)

// Clock gives the wall time and the awake time.
type Clock interface {
	// Now is the wall time.
	Now() time.Time
	// Awake is how long the machine has been awake since some fixed instant.
	Awake() time.Duration
	// After fires when it is time to look at the clock again. It may fire early or
	// late, so a wait is a loop over Now or Awake.
	After(time.Duration) <-chan time.Time
}

const (
	nowVar = "LEDGER_NOW"
	// shiftVar passes the exact shift to a child. It repeats the LEDGER_NOW that it belongs to, so
	// that a child can still set its own.
	shiftVar = "LEDGER_SHIFT"
)

// System is the machine's clock. Its zero value is not shifted.
type System struct {
	shift   time.Duration
	shifted bool
}

// FromEnv returns the machine's clock, shifted if LEDGER_NOW says so.
func FromEnv(getenv func(string) string) (System, error) {
	typed := strings.TrimSpace(getenv(nowVar))
	if typed == "" {
		return System{}, nil
	}
	if nanos, ok := strings.CutPrefix(getenv(shiftVar), typed+" "); ok {
		if shift, err := strconv.ParseInt(nanos, 10, 64); err == nil {
			return System{time.Duration(shift), true}, nil
		}
	}
	at, err := time.Parse(time.RFC3339, typed)
	if err != nil {
		return System{}, text.F("%s is %q; write a time such as 2026-01-01T00:30:00+09:00, or unset it",
			"%s が %q になっています。2026-01-01T00:30:00+09:00 のような時刻にするか、設定を解除してください", nowVar, typed)
	}
	return System{time.Until(at), true}, nil
}

// Now implements [Clock]. The result has no monotonic part, so it compares as
// wall time.
func (s System) Now() time.Time { return time.Now().Round(0).Add(s.shift) }

// Awake implements [Clock].
func (System) Awake() time.Duration { return awake() }

// After implements [Clock].
func (System) After(d time.Duration) <-chan time.Time { return time.After(d) }

// Shifted reports whether c runs under LEDGER_NOW.
func Shifted(c Clock) bool {
	s, ok := c.(System)
	return ok && s.shifted
}

// Environ returns the variables that give a child the same shift as c.
func Environ(c Clock) []string {
	s, ok := c.(System)
	if !ok || !s.shifted {
		return nil
	}
	now := s.Now().Format(time.RFC3339)
	return []string{nowVar + "=" + now, fmt.Sprintf("%s=%s %d", shiftVar, now, s.shift)}
}

// Poll is how often a wait looks at the clock.
const Poll = 250 * time.Millisecond

// Wait waits for d of awake time. It returns false if ctx ends first.
func Wait(ctx context.Context, c Clock, d time.Duration) bool {
	for m := NewMeter(c); m.Elapsed() < d; m.Tick() {
		select {
		case <-ctx.Done():
			return false
		case <-c.After(min(Poll, d-m.Elapsed())):
		}
	}
	return ctx.Err() == nil
}
