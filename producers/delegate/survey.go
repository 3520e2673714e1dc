package delegate

import (
	"context"
	"maps"
	"os"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/attempt"
)

// lockName names the lock that a delegation holds while it runs.
func lockName(run string) string { return "delegation-" + run }

// markRunning takes a delegation's lock, and returns the function that removes it.
func markRunning(ctx context.Context, rec *workspace.Recorder) (release func()) {
	lock, _ := traces.Acquire(ctx, rec.Home, lockName(rec.Run), 0) // The work goes on in a home that cannot be written.
	return func() {
		lock.Release()
		_ = os.Remove(rec.Home.State(lockName(rec.Run) + ".lock"))
	}
}

// Survey is [workspace.Workspace.Survey] for a fold of exits. It adds an interrupted exit for
// each delegation of this machine that was killed before it could record its own.
func Survey(ctx context.Context, w *workspace.Workspace, fold workspace.Fold, nights []string, types ...events.Type) {
	open := openSpawns{fold, map[string]events.Event{}}
	w.Survey(ctx, open, nights, append(types, events.TypeSpawn)...)
	maps.DeleteFunc(open.byAttempt, func(_ string, e events.Event) bool { return traces.Held(w.Home, lockName(e.Run)) })
	// A delegation may have ended between the read and the look at its lock, so read its night again.
	var suspect []string
	for _, e := range open.byAttempt {
		suspect = append(suspect, e.Night)
	}
	slices.Sort(suspect)
	w.Survey(ctx, lateExits(open), slices.Compact(suspect), events.TypeExit)
	for _, e := range open.byAttempt {
		e.Data = attempt.Killed(e.Data.(events.Spawn))
		fold.Apply(e)
	}
}

// openSpawns passes events on, and keeps the spawns of delegations that have no exit.
type openSpawns struct {
	next      workspace.Fold
	byAttempt map[string]events.Event
}

func (o openSpawns) Apply(e events.Event) {
	switch data := e.Data.(type) {
	case events.Spawn:
		if data.Source == events.SourceDelegate {
			o.byAttempt[data.Attempt] = e
		}
	case events.Exit:
		delete(o.byAttempt, data.Attempt)
	}
	o.next.Apply(e)
}

// lateExits passes on only the exits that close an open spawn.
type lateExits openSpawns

func (l lateExits) Apply(e events.Event) {
	exit, isExit := e.Data.(events.Exit)
	if _, open := l.byAttempt[exit.Attempt]; isExit && open {
		openSpawns(l).Apply(e)
	}
}
