package clock

import (
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/internal/clock/clocktest"
)

func TestMeterCountsOnlyTimeThatTheWorkHad(t *testing.T) {
	for name, c := range map[string]struct{ advance, jump, elapsed, slept time.Duration }{
		"running":        {advance: time.Second, elapsed: time.Second},
		"a hiccup":       {advance: 5 * time.Second, elapsed: 5 * time.Second},
		"suspend":        {advance: time.Second, jump: 3 * time.Hour, elapsed: time.Second, slept: 3 * time.Hour},
		"SIGSTOP":        {advance: 8 * time.Second, slept: 8 * time.Second},
		"clock set back": {advance: time.Second, jump: -time.Hour, elapsed: time.Second},
	} {
		fake := clocktest.New("2026-01-01T00:30:00Z")
		m := NewMeter(fake)
		fake.Advance(c.advance)
		fake.Jump(c.jump)
		if slept := m.Tick(); slept != c.slept || m.Elapsed() != c.elapsed {
			t.Errorf("%s: ran %v and slept %v, want %v and %v", name, m.Elapsed(), slept, c.elapsed, c.slept)
		}
	}
}

func TestAChildGetsTheSameShiftUnlessItSetsItsOwn(t *testing.T) {
	env := map[string]string{nowVar: "2020-01-01T00:30:00+09:00"}
	getenv := func(name string) string { return env[name] }
	parent, err := FromEnv(getenv)
	if err != nil || !Shifted(parent) || parent.Now().UTC().Year() != 2019 {
		t.Fatalf("the parent is at %v: %v", parent.Now(), err)
	}
	for _, pair := range Environ(parent) {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	if child, _ := FromEnv(getenv); child != parent {
		t.Errorf("the child's shift is %v, the parent's %v", child.shift, parent.shift)
	}
	env[nowVar] = "2031-06-01T00:00:00Z"
	if child, _ := FromEnv(getenv); child.Now().Year() != 2031 {
		t.Errorf("the child's own LEDGER_NOW gave %v", child.Now())
	}
	env[nowVar] = "tomorrow"
	if _, err := FromEnv(getenv); err == nil {
		t.Error("a bad LEDGER_NOW was accepted")
	}
}

func TestAwakeTimeMoves(t *testing.T) {
	var c System
	before := c.Awake()
	if !Wait(t.Context(), c, 20*time.Millisecond) || c.Awake()-before < 20*time.Millisecond {
		t.Errorf("the wait ended after %v", c.Awake()-before)
	}
}
