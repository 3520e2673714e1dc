package app

import (
	"context"
	"errors"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/issues"
	"nightledger.example/ledger/internal/workspace"
)

// Direction is which way [SyncForges] goes. The two may be combined with |.
type Direction int

// The directions.
const (
	// ReadReplies records what people have decided and answered on the forges.
	ReadReplies Direction = 1 << iota
	// PostOwed sends what the forges are owed, which may push a branch.
	PostOwed
)

// exchange leaves a running night's outcomes to that night.
func exchange(ctx context.Context, rec *workspace.Recorder, d Direction) (recorded []events.Data, faults []events.SourceFault) {
	trackers := issues.Open(rec.Workspace)
	if len(trackers) == 0 {
		return nil, nil
	}
	if d&ReadReplies != 0 {
		recorded, faults = trackers.RecordReplies(ctx, rec)
	}
	if d&PostOwed == 0 {
		return recorded, faults
	}
	lock := runningLock(rec.Workspace)
	running := func(run, _ string) bool { return lock != nil && lock.Run == run && run != rec.Run }
	return recorded, append(faults, trackers.Post(ctx, rec, running)...)
}

// exchangeForVerdict is [exchange] before a verdict, which then reports the faults.
func exchangeForVerdict(ctx context.Context, rec *workspace.Recorder, d Direction) {
	_, faults := exchange(ctx, rec, d)
	for _, fault := range faults {
		rec.Record(fault)
	}
}

// Synced is the result of [SyncForges].
type Synced struct {
	// Notes describe the decisions and the answers that were found.
	Notes, Warnings []string
}

// SyncForges brings the log and the forges up to date with each other. Inside an attempt, which has
// no token, it does nothing.
func SyncForges(ctx context.Context, w *workspace.Workspace, d Direction) (result Synced) {
	say := words(w)
	if refuseInAttempt(say) != nil {
		return result
	}
	recorded, faults := exchange(ctx, asideRecorder(w, nil), d)
	for _, data := range recorded {
		result.Notes = append(result.Notes, say.Event(events.Event{Data: data}))
	}
	for _, fault := range faults {
		result.Warnings = append(result.Warnings, say.Note(fault.Note()))
	}
	return result
}

// ForgesProjector is [SyncForges] as a projector.
var ForgesProjector = Projector{
	Name: "forges",
	Pass: func(ctx context.Context, w *workspace.Workspace, _ bool) error {
		if warnings := SyncForges(ctx, w, ReadReplies|PostOwed).Warnings; len(warnings) > 0 {
			return errors.New(strings.Join(warnings, "\n"))
		}
		return nil
	},
	Wakes: func(e events.Event) bool {
		return e.Data.Type() == events.TypeReviewed || e.Data.Type() == events.TypeVerdict
	},
}
