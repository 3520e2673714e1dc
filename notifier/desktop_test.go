package notifier

import (
	"errors"
	"slices"
	"testing"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
)

func TestWithNoChannelAndNoDesktopNothingIsOwed(t *testing.T) {
	r := newFixture(t, "")
	decisions, settled := r.recordAndFlush()
	if !settled || len(decisions)+len(Channels(r.w))+len(Owed(t.Context(), r.w))+len(Announce(t.Context(), r.w, report())) > 0 {
		t.Errorf("settled %v: %v", settled, decisions)
	}
}

func TestTheDefaultDesktopIsOwedOnlyTheLatestVerdictAndFailsNoHeartbeat(t *testing.T) {
	d, r := newDesktop(t), newFixture(t, "")
	d.err = errors.New("turned off")
	for range 3 {
		if _, settled := r.recordAndFlush(); !settled || len(Owed(t.Context(), r.w)) != 1 {
			t.Fatalf("settled %v, owed %v", settled, Owed(t.Context(), r.w))
		}
	}
	d.notes = nil
	d.err = nil
	Forget(r.w)
	Flush(t.Context(), r.w, events.NewID())
	if len(d.notes) != 1 || !d.notes[0].Urgent || len(Owed(t.Context(), r.w)) > 0 {
		t.Errorf("shown %v, owed %v", d.notes, Owed(t.Context(), r.w))
	}
}

func TestADesktopThatWasAskedForIsOwedLikeAnyChannel(t *testing.T) {
	r := newFixture(t, "[[notify]]\nkind = 'desktop'")
	r.recordAndFlush()
	if _, settled := r.recordAndFlush(); settled || len(Owed(t.Context(), r.w)) != 2 {
		t.Errorf("settled %v, owed %v", settled, Owed(t.Context(), r.w))
	}
}

func TestTheDesktopIsNoDefaultBesideAChannelOrInARehearsal(t *testing.T) {
	newDesktop(t)
	if got := Channels(newFixture(t, commandTable("record")).w); !slices.Equal(got, []string{"command"}) {
		t.Errorf("beside a channel: %v", got)
	}
	r := newFixture(t, "")
	r.w.Clock, _ = clock.FromEnv(func(string) string { return "2026-01-01T07:45:00Z" })
	if got := Channels(r.w); len(got) > 0 {
		t.Errorf("in a rehearsal: %v", got)
	}
}
