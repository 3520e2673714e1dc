// Package verifier concludes a night: it looks at what the log cannot know, records
// that, repairs what it may, and records the verdict. It reads traces only, and
// cannot start an agent.
package verifier

import (
	"context"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier"
	"nightledger.example/ledger/projectors/jobs"
	"nightledger.example/ledger/projectors/night"
	"nightledger.example/ledger/projectors/verdict"
)

// Due returns the night to judge. By hand, that is the latest whose start has
// passed or in which a run began; on schedule, the latest whose verify time has come.
func Due(ctx context.Context, w *workspace.Workspace, scheduled bool) string {
	nights, now := w.Config.Nights(), w.Now()
	if scheduled {
		return nights.Ended(now.Add(calendar.Early)).Name
	}
	started := nights.Started(now).Name
	if tonight := nights.Of(now); tonight.Name != started &&
		(len(trace(w, tonight)) > 0 || len(night.Fold(w.Night(ctx, tonight.Name)).Runs) > 0) {
		return tonight.Name
	}
	return started
}

// A scheduler that catches up after a sleep fires the night and the verifier at once.
const (
	startGrace = 5 * time.Second
	planGrace  = time.Minute
)

// AwaitStart gives a run that is only starting a minute to record its plan.
func AwaitStart(ctx context.Context, w *workspace.Workspace, name string) {
	due, _ := w.Config.Nights().Named(name)
	catchingUp := w.Now().After(due.End.Add(calendar.Early))
	for waited := time.Duration(0); waited < planGrace; waited += clock.Poll {
		runs := night.Fold(w.Night(ctx, name)).Runs
		expected := len(runs) == 0 && catchingUp && w.Config.Night.Enabled && waited < startGrace
		starting := slices.ContainsFunc(runs, func(r *night.Run) bool {
			return r.Manifest == nil && r.Abort == nil && r.Exit == nil && w.Now().Sub(r.First) < planGrace
		})
		if !expected && !starting || ctx.Err() != nil {
			return
		}
		clock.Wait(ctx, w.Clock, clock.Poll)
	}
}

// Preview returns the verdict as it stands, and records nothing.
func Preview(ctx context.Context, w *workspace.Workspace, name string) events.Verdict {
	cluster := lookAtCluster(ctx, w, name)
	overdue := w.Jobs(ctx).Overdue(w.Now())
	all := w.Night(ctx, name)
	seen := takeProbe(ctx, w, name, all, nil)
	seen.Overdue = overdue
	seen.Cluster = cluster
	probe := w.Recorder(name).Event(seen)
	// A run that ended during the probe must not be reported as dead.
	if len(night.Fold(all).Runs) > 0 {
		all = w.Night(ctx, name)
	}
	return verdict.Judge(append(all, probe), w.Now())
}

// Conclude records a probe and the verdict, which is then owed to every channel.
func Conclude(ctx context.Context, r *workspace.Recorder, found Findings) events.Verdict {
	cluster := lookAtCluster(ctx, r.Workspace, r.NightName)
	expected := make(chan *jobs.Jobs, 1)
	go func() { expected <- r.Jobs(ctx) }()
	probe := takeProbe(ctx, r.Workspace, r.NightName, r.Night(ctx, r.NightName), found.entries)
	probe.Damaged = found.damaged
	probe.Healing = found.healing
	probe.Overdue = (<-expected).Overdue(r.Now())
	probe.Cluster = cluster
	r.Record(probe)
	v := verdict.Judge(r.Night(ctx, r.NightName), r.Now())
	v.Channels = notifier.Channels(r.Workspace)
	notifier.Expect(r.Workspace)
	r.Record(v)
	return v
}
