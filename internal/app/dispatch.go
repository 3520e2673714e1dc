package app

import (
	"context"

	"nightledger.example/ledger/deploy/verifier"
	"nightledger.example/ledger/internal/fleet"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier"
	"nightledger.example/ledger/producers/dispatch"
)

// DispatchOptions says how to follow a dispatch.
type DispatchOptions struct {
	// DryRun only lists what is due.
	DryRun  bool
	Observe Observer
	// Hung is called if a task makes no progress long after its timeout.
	Hung func()
}

// Dispatch runs the tasks of schedule.json that are due.
func Dispatch(ctx context.Context, w *workspace.Workspace, o DispatchOptions) dispatch.Report {
	if o.DryRun {
		return dispatch.Preview(ctx, w)
	}
	report := dispatch.Run(ctx, asideRecorder(w, o.Observe), o.Hung)
	if len(report.Ran) > 0 {
		refreshLimitViews(context.WithoutCancel(ctx), w)
	}
	return report
}

// CoverForVerifier concludes a night whose verifier entry did not fire, and sends what is owed. It
// works with broken settings too.
func CoverForVerifier(ctx context.Context, w *workspace.Workspace, sent DecisionsFunc) {
	// Not verifier.Announce, which would use up a home ID every half hour.
	if w.Log.Shared() {
		fleet.Publish(ctx, w, isInstalled(w))
	}
	night, unreported := verifier.Unwatched(ctx, w)
	rec := w.Recorder(night)
	if unreported {
		verifier.Conclude(ctx, rec, verifier.Findings{})
	}
	if notifier.MayOwe(w) {
		decisions, _ := notifier.Flush(ctx, w, rec.Run)
		sent(w, decisions)
	}
}
