package item

import (
	"cmp"
	"context"
	"math"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/producers/internal/agents"
	"nightledger.example/ledger/producers/internal/attempt"
)

// timeLeft returns the time until the run's deadline.
func (t *try) timeLeft() time.Duration {
	if t.Rules.Deadline.IsZero() {
		return math.MaxInt64
	}
	return t.Rules.Deadline.Sub(t.rec.Now())
}

// startClock starts the timeout that all rounds share. The checks before it may have used up some of the time to the deadline.
func (t *try) startClock() {
	if t.it.Settings.Check != "" || t.it.OwnCheck != "" {
		t.Work.Timeout = min(t.Work.Timeout, max(t.timeLeft(), time.Minute))
	}
	t.began, t.timeout = t.rec.Clock.Awake(), t.Work.Timeout
}

// timeForRound returns how long a fix round could take now.
func (t *try) timeForRound() time.Duration {
	return min(t.timeout-(t.rec.Clock.Awake()-t.began), t.timeLeft())
}

// runAgent runs one round of the agent.
func (t *try) runAgent(ctx context.Context) {
	options := attempt.AgentOptions{Stall: t.night.Stall, UsedResults: t.usedResults}
	if _, unwatched := t.place.(*plainFolder); !unwatched {
		options.MustChange = !t.asksForWords()
	}
	err := t.place.beginRound(ctx, &options)
	switch {
	case ctx.Err() != nil && t.it.Graded():
		t.SetStatus(events.StatusInterrupted, "", "")
	case err != nil:
		t.FailToLaunch(err)
	default:
		// An agent's own cap is for the item, and each run is told only what is left of it.
		agent := t.agent
		if agent.MaxBudgetUSD > 0 && t.spentUSD > 0 {
			agent.MaxBudgetUSD = math.Floor((agent.MaxBudgetUSD-t.spentUSD)*1e4) / 1e4
		}
		t.RunAgent(ctx, agents.DriverOf(agent, t.rec.Config), options)
	}
}

// judge checks and reviews a round's success. It returns what a fix round would have to fix, or nil.
func (t *try) judge(ctx context.Context, changed bool) *attempt.Fix {
	if changed {
		t.own, t.shared = attempt.CheckRun{}, attempt.CheckRun{}
	}
	// The work of the earlier rounds is still there, so the checks decide.
	if t.Work.Fix.Round > 0 && t.Exit.Status == events.StatusEmpty {
		t.SetStatus(events.StatusSuccess, "", "")
	}
	if t.Exit.Status != events.StatusSuccess {
		t.Exit.Check = cmp.Or(t.own.Result, t.shared.Result)
		if t.shared.Failed() {
			t.Exit.Check = events.CheckFailed
		}
		return nil
	}
	if t.needsChecks(ctx) {
		failures := t.checkAfter(ctx)
		if len(failures) > 0 {
			return &attempt.Fix{Failures: failures}
		}
	}
	if t.Exit.Status != events.StatusSuccess || t.it.Source != events.SourceNight || t.night.Reviewer == "" {
		return nil
	}
	// The reviewer is not paid to read the same change again.
	if changed || t.review == nil {
		t.review = t.askReviewer(ctx)
	}
	if t.review == nil || t.review.Reason != events.ReasonObjection {
		return nil
	}
	return &attempt.Fix{Objection: t.review.Detail}
}

// mayFix reports whether there may be another round. changed is whether this one changed anything.
func (t *try) mayFix(ctx context.Context, changed bool) bool {
	round := t.Work.Fix.Round
	usd, estimated := t.Cost()
	const leastUSD = 0.01
	switch {
	case round >= t.night.FixRounds, round > 0 && !changed:
		return false
	case t.timeForRound() < min(time.Minute, t.timeout/10):
		return false
	case t.agent.MaxBudgetUSD > 0 && t.agent.MaxBudgetUSD-t.spentUSD-usd < leastUSD, !t.affords(ctx, usd+estimated):
		return false
	}
	return ctx.Err() == nil && !traces.Stopped(t.rec.Home)
}

// nextRound ends the present attempt, and begins a fix round.
func (t *try) nextRound(fix attempt.Fix) {
	if fix.Objection != "" {
		t.SetStatus(events.StatusIncomplete, events.ReasonReviewer, fix.Objection)
	} else if len(fix.Failures) > 0 {
		t.it.Memory.Check = fix.Failures[0].Output
	}
	t.summaries = append(t.summaries, t.Summary())
	t.Exit.Continued = true
	t.Exit.Resume = ""
	ended := t.End()
	t.account(ended)
	t.spentUSD += ended.CostUSD

	work := t.Work
	fix.Round, fix.Session = work.Fix.Round+1, t.Session
	work.Fix = fix
	work.Timeout = t.timeForRound()
	// What earlier nights left is out of date now. A person's answers are not.
	work.Memory = attempt.Memory{Answers: work.Memory.Answers}
	t.Attempt = attempt.Begin(t.rec, work, t.agent)
	t.Exit.Repo = ended.Repo
}

// remember keeps what the try left, for the agent that may take the item over in this run.
func (t *try) remember(made change) {
	it := t.it
	if summary := t.Summary(); summary != "" {
		it.Memory.Summary = summary
	}
	if made.commits == nil {
		return
	}
	it.Unfinished = Unfinished{Change: t.Exit.Change, MovedAside: t.Exit.MovedAside}
	if t.Exit.Branch != nil {
		it.Unfinished.Branch = t.Exit.Branch.Name
	}
}
