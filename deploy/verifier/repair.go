package verifier

import (
	"context"
	"fmt"
	"slices"
	"time"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/timetable"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
)

// deadLockAge is how long a lock that nobody holds is left as evidence.
const deadLockAge = 6 * time.Hour

// Findings are what [Mend] saw before its repairs, and what it could not repair.
type Findings struct {
	// damaged lists other nights in which events were found lost.
	damaged []string
	// healing is why the log could not be healed.
	healing string
	entries *entries
}

// Mend makes the repairs that need no person, and records each.
// It never removes the killswitch, starts an agent, touches the TODO file, or enables an entry.
func Mend(ctx context.Context, r *workspace.Recorder) (found Findings) {
	defer func() {
		if fault := recover(); fault != nil {
			found.healing = fmt.Sprint("a fault in ledger itself: ", fault)
		}
	}()
	found.entries = lookAtEntries(ctx, r.Workspace, r.NightName)
	if found.entries.deployment != nil {
		for _, repair := range deploy.Repair(ctx, r.Home, found.entries.deployment.Entries) {
			r.Record(repair)
		}
	}
	timetable.EncryptCopies(ctx, r.Home)
	removed := traces.RemoveDeadLock(ctx, r.Home, r.Now().Add(-deadLockAge))
	if removed {
		r.Record(events.Repair{Remedy: events.RemedyLock, Subject: r.Home.RunLock()})
	}
	_ = r.Log.CatchUp(ctx) // The probe reports an unreachable cluster.
	const day = 24 * 60 * 60
	if r.Log.SpotCheck(ctx, int(r.Now().Unix()/day)) {
		return found
	}
	report, err := r.Log.Audit(ctx)
	for _, repair := range report.Repairs {
		r.Record(repair)
	}
	for _, lost := range report.Lost {
		if lost.New && (lost.Night != r.NightName || lost.Host != r.Config.Host) {
			found.damaged = append(found.damaged, lost.Night)
		}
	}
	found.damaged = slices.Compact(found.damaged)
	if err != nil {
		found.healing = err.Error()
	}
	return found
}
