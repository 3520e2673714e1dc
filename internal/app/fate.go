package app

import (
	"context"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/workspace"
)

// Fate is what became of work that was offered for review.
type Fate string

// The fates.
const (
	FateWaiting  Fate = "waiting"
	FateAccepted      = Fate(events.Accepted)
	FateRejected      = Fate(events.Rejected)
	// FateReplaced is work whose item ran again before it was decided.
	FateReplaced Fate = "replaced"
	// FateUndecided is work of another host or of an export, for which no decision is recorded.
	FateUndecided Fate = "undecided"
)

// undecided holds results by their attempts, until a decision on each is found.
type undecided map[string]*Result

func (r *NightReport) undecided() undecided {
	open := undecided{}
	for _, result := range r.results() {
		if result.Fate == FateUndecided {
			open[result.Attempt] = result
		}
	}
	return open
}

// apply takes an event's data. Only the first decision on some work counts, until its pull request is reopened.
func (open undecided) apply(data events.Data) {
	decision, _ := data.(events.Reviewed)
	switch result := open[decision.Attempt]; {
	case result == nil:
	case decision.Decision == events.Reopened:
		result.Fate, result.Decision = FateUndecided, nil
	case result.Decision == nil:
		result.Fate, result.Decision = Fate(decision.Decision), &decision
		if decision.Decision == events.Accepted || !result.Issue.WantsPull() {
			delete(open, decision.Attempt)
		}
	}
}

// readFates finds the decisions in the log. They are in the work's night or a later one.
func (r *NightReport) readFates(ctx context.Context, w *workspace.Workspace) {
	open := r.undecided()
	if len(open) == 0 {
		return
	}
	var nights []string
	for _, night := range w.Log.Nights(ctx, r.Host, events.TypeReviewed) {
		if night >= r.Night {
			nights = append(nights, night)
		}
	}
	for all := range w.Log.Survey(ctx, r.Host, nights, events.TypeReviewed) {
		for _, e := range w.Decisive(all) {
			open.apply(e.Data)
		}
		if len(open) == 0 {
			return
		}
	}
}

// readFatesIn finds the decisions in an export.
func (r *NightReport) readFatesIn(path string) error {
	open := r.undecided()
	if len(open) == 0 {
		return nil
	}
	return readExport(path, func(line events.Line) error {
		open.apply(line.Event.Data)
		return nil
	})
}

// settleFates tells apart this host's work without a recorded decision: it was decided by hand, waits, or was replaced.
func (r *NightReport) settleFates(ctx context.Context, w *workspace.Workspace) {
	open := r.undecided()
	// A rehearsal's work does not wait on the real clock.
	if len(open) == 0 || r.Verdict.Shifted && !w.Shifted() {
		return
	}
	state := w.Review(ctx)
	for _, decision := range landing.ByHand(ctx, w, state) {
		open.apply(decision)
	}
	for attempt, result := range open {
		result.Fate = FateReplaced
		if state.Waits(attempt) {
			result.Fate = FateWaiting
		}
	}
}
