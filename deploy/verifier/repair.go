package verifier

import (
	"context"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
)

// deadLockAge is how long a lock that nobody holds is left as evidence.
const deadLockAge = 6 * time.Hour

// Mend makes the repairs that need no person, and records each. It returns the
// other nights in which it found events lost, and why the log could not be healed.
// It never removes the killswitch or touches the TODO file.
func Mend(ctx context.Context, r *workspace.Recorder) (damaged []string, err error) {
	if traces.RemoveDeadLock(ctx, r.Home, r.Now().Add(-deadLockAge)) {
		r.Record(events.Repair{Remedy: events.RemedyLock, Subject: r.Home.RunLock()})
	}
	const day = 24 * 60 * 60
	if r.Log.SpotCheck(ctx, int(r.Now().Unix()/day)) {
		return nil, nil
	}
	report, err := r.Log.Audit(ctx)
	for _, repair := range report.Repairs {
		r.Record(repair)
	}
	for _, lost := range report.Lost {
		if lost.New && (lost.Night != r.NightName || lost.Host != r.Config.Host) {
			damaged = append(damaged, lost.Night)
		}
	}
	return slices.Compact(damaged), err
}
