package verifier

import (
	"context"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/verdict"
)

// Current is [verdict.Current] for one of this home's nights. If the night seems to be running, it
// takes a probe, since the log alone cannot distinguish a silent run from a dead one.
func Current(ctx context.Context, w *workspace.Workspace, all []events.Event) (events.Verdict, []events.Event) {
	judged, shown := verdict.Current(all, w.Now())
	lock, night := traces.ReadRunLock(w.Home), all[0].Night
	if all[0].Host == w.Config.Host && (judged.Code == events.CodeStillRunning && judged.Shifted == w.Shifted() || lock != nil && lock.Held && lock.Night == night) {
		judged = Preview(ctx, w, night)
	}
	return judged, shown
}
