package store

import (
	"slices"
	"testing"
	"time"

	"nightledger.example/ledger/events"
)

func TestGlanceDoesNotChangeTheListings(t *testing.T) {
	home := t.TempDir()
	l := Open(home)
	for _, at := range [][2]string{{"desk", "2026-01-02"}, {"laptop", "2026-01-03"}, {"desk", "2026-01-01"}} {
		if err := l.Append(events.Event{ID: events.NewID(), Time: time.Now(), Host: at[0], Night: at[1], Data: events.Progress{Message: "hello"}}); err != nil {
			t.Fatal(err)
		}
	}
	sizes := l.Sizes("desk")
	l.Close()
	l = Open(home)
	defer l.Close()
	l.Glance("desk")
	// The second time, each answer is one that was kept.
	for range 2 {
		if got := l.Sizes("desk"); len(got) != 2 || !slices.Equal(got, sizes) || len(l.Sizes("laptop")) != 1 {
			t.Errorf("sizes %v, want %v", got, sizes)
		}
		if got := l.Nights(t.Context(), "desk", events.TypeProgress); !slices.Equal(got, []string{"2026-01-01", "2026-01-02"}) {
			t.Errorf("nights %v", got)
		}
	}
}
