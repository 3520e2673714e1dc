package landing

import (
	"context"
	"errors"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/history"
	"nightledger.example/ledger/projectors/review"
)

const decisionsLock = "decisions"

// Decisions records decisions, and keeps a history up to date with them.
type Decisions struct {
	*history.History
	w    *workspace.Workspace
	lock *traces.Lock
}

// BeginDecisions waits until no other process is deciding, and records what was decided by hand.
// The caller must call End.
func BeginDecisions(ctx context.Context, w *workspace.Workspace) (*Decisions, error) {
	return beginDecisions(ctx, w, 24*time.Hour)
}

func beginDecisions(ctx context.Context, w *workspace.Workspace, wait time.Duration) (*Decisions, error) {
	lock, err := traces.Acquire(ctx, w.Home, decisionsLock, wait)
	if err != nil {
		return nil, errors.Join(ctx.Err(), home.Unwritable(err))
	}
	d := &Decisions{History: w.History(ctx), w: w, lock: lock}
	for _, noticed := range ByHand(ctx, w, &d.Review) {
		if err := d.Record(noticed); err != nil {
			d.End()
			return nil, err
		}
	}
	return d, nil
}

// Record records a decision on work that waits.
func (d *Decisions) Record(decision events.Reviewed) error {
	// The fold must meet a decision after its work, even if the clock was set back.
	night := d.w.Tonight()
	if at := slices.IndexFunc(d.Review.Works, func(work review.Work) bool { return work.Attempt == decision.Attempt }); at >= 0 {
		night = max(night, d.Review.Works[at].Night)
	}
	e := d.w.Recorder(night).Event(decision)
	d.Apply(e)
	if err := d.w.Log.Append(e); err != nil {
		return home.Unwritable(err)
	}
	return nil
}

// RestoreBranch makes the branch of some work again if it was deleted, which would count as a rejection.
func (d *Decisions) RestoreBranch(ctx context.Context, attempt string) {
	for _, work := range d.Review.Works {
		if repo := In(d.w, work.Repo); work.Attempt == attempt && repo.Moved() == nil {
			// The empty old value leaves a branch that exists as it is.
			_, _ = repo.Run(ctx, "update-ref", "refs/heads/"+work.Offer.Branch, work.Change.To, "")
		}
	}
}

// End lets other processes decide.
func (d *Decisions) End() { d.lock.Release() }

// Notice returns the history with what was decided by hand, and records that. If another process
// is deciding, or the home cannot be written, it is [Preview].
func Notice(ctx context.Context, w *workspace.Workspace) *history.History {
	d, err := beginDecisions(ctx, w, 0)
	if err != nil {
		return Preview(ctx, w)
	}
	d.End()
	return d.History
}

// Preview returns the history with what was decided by hand, and records nothing.
func Preview(ctx context.Context, w *workspace.Workspace) *history.History {
	past := w.History(ctx)
	for _, noticed := range ByHand(ctx, w, &past.Review) {
		past.Apply(events.Event{Night: w.Tonight(), Data: noticed})
	}
	return past
}
