package batch

import (
	"context"
	"fmt"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/issues"
	"nightledger.example/ledger/internal/issues/posts"
	"nightledger.example/ledger/internal/order"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/item"
	"nightledger.example/ledger/producers/internal/source"
	"nightledger.example/ledger/projectors/history"
)

// claimMargin is added to the longest time of a try, for git and for the difference between two hosts' clocks.
const claimMargin = 10 * time.Minute

// outageWait is how long a scheduled run waits in all for each forge, as for the network of a machine that has just woken.
const outageWait = 5 * time.Minute

// openTrackers returns a run's trackers. A run by hand or in a rehearsal waits for no outage, since a person is waiting.
func openTrackers(w *workspace.Workspace, r Request) issues.Trackers {
	trackers := issues.Open(w)
	if _, deadline := r.Times(w); r.Scheduled && !w.Shifted() {
		for _, tracker := range trackers {
			tracker.Patience = min(outageWait, deadline.Sub(w.Now())/4)
		}
	}
	return trackers
}

// mostResting is how many issues of a source a plan asks about, of those that their history keeps from running.
const mostResting = 10

// restartReopened lets the issues run again that were closed and reopened with no run in between.
// One that a run found closed has no history any more. Reopening changes an issue, so the latest
// changes are enough to look at.
func (p *Plan) restartReopened(ctx context.Context, r Request, past *history.History) {
	ctx, cancel := context.WithTimeout(ctx, readTime)
	defer cancel()
	for _, tracker := range p.trackers {
		var resting []source.Item
		for _, listed := range p.listed {
			if listed.From.TodoID == tracker.ID() && listed.Dropped == "" && r.rests(p.records[listed.ID]) != "" && !past.Review.HasWaiting(listed.ID) {
				resting = append(resting, listed)
			}
		}
		order.By(resting, func(a, b source.Item) int { return b.Updated.Compare(a.Updated) })
		var numbers []int
		for _, listed := range resting[:min(len(resting), mostResting)] {
			numbers = append(numbers, listed.Line)
		}
		reopened, err := tracker.Reopened(ctx, numbers)
		if err != nil {
			p.Faults = append(p.Faults, tracker.Fault(events.ReasonReplies, err))
		}
		for _, number := range reopened {
			id := tracker.ItemID(number)
			p.records[id] = history.Record{Memory: p.records[id].Memory}
		}
	}
}

// admitIssue reads an issue again just before it starts, and claims it.
func (b *batch) admitIssue(ctx context.Context, it *item.Item, longest time.Duration) *events.Withheld {
	tracker := b.plan.trackers.Find(it.TodoID)
	withhold := func(reason events.Reason, detail string) *events.Withheld {
		return &events.Withheld{Item: it.ID, Reason: reason, Folder: tracker.Name, Detail: detail}
	}
	// The forge is not asked about another host's issue, and none is claimed while the forge is down.
	holders, err := b.plan.claims.Holders(ctx)
	other := holders.Other(it.ID, b.rec.Config.Host, b.rec.Now())
	if err == nil && other == "" {
		switch reason, detail, err := b.readIssue(ctx, tracker, it); {
		case err != nil:
			return withhold(events.ReasonUnreadable, err.Error())
		case reason != "":
			return withhold(reason, detail)
		}
		other, err = b.plan.claims.Take(ctx, b.rec, it.ID, longest+claimMargin)
	}
	switch {
	case err != nil:
		return withhold(events.ReasonCutOff, err.Error())
	case other != "":
		return withhold(events.ReasonClaimed, other)
	}
	b.started[it.ID] = it
	return nil
}

// readIssue gives an item its issue's comments, and the target of its pull request. It returns why the item is not to start, if it is not.
func (b *batch) readIssue(ctx context.Context, tracker *issues.Tracker, it *item.Item) (reason events.Reason, detail string, err error) {
	reason, err = tracker.Standing(ctx, it.Issue.Number)
	if err != nil || reason != "" {
		return reason, "", err
	}
	// The queue orders the issues that are listed. Any other must have succeeded, or be closed.
	for _, number := range source.AfterIssues(it.Prompt) {
		if b.request.Only != "" || slices.ContainsFunc(b.plan.listed, func(listed source.Item) bool { return listed.ID == tracker.ItemID(number) }) || tracker.Succeeded(ctx, number) {
			continue
		}
		standing, err := tracker.Standing(ctx, number)
		if err != nil || standing != events.ReasonDone {
			return events.ReasonDependency, fmt.Sprintf("#%d", number), err
		}
	}
	it.Discussion, err = tracker.Discussion(ctx, it.Issue.Number)
	if err != nil || !tracker.PullRequests {
		return "", "", err
	}
	// The work starts from the remote's branch, so that no commit of the user's is pushed with it.
	target, err := tracker.Target(ctx, it.Dir, it.Settings.Base)
	if err == nil {
		it.Issue.Remote, it.Issue.Base = target.Remote, target.Base
		it.Settings.Base, it.FetchEnv = target.Remote+"/"+target.Base, target.Env
	}
	return "", "", err
}

// postOutcomes is [item.Options.Between]. It keeps the issues that have ended, and posts their
// outcomes. What fails is tried again, and reported, when the night is concluded.
func (b *batch) postOutcomes(ctx context.Context, queued func(id string) bool) {
	var ended []string
	for id, it := range b.started {
		if queued(id) {
			continue
		}
		delete(b.started, id)
		// Another host may do an issue that this one could not work on.
		if it.Last != nil && posts.IsOutcome(it.Last.Status, it.Last.Reason) {
			ended = append(ended, id)
		}
	}
	if len(ended) > 0 && ctx.Err() == nil {
		b.rec.Log.Sync()
		b.plan.claims.Keep(ctx, b.rec, ended)
		b.plan.trackers.Post(ctx, b.rec, func(run, id string) bool { return run == b.rec.Run && queued(id) })
	}
}

// renewClaims keeps the issues that this host has worked on.
func (b *batch) renewClaims(ctx context.Context) {
	var own []string
	for _, listed := range b.plan.listed {
		if b.plan.records[listed.ID].HasWork() && listed.Dropped == "" && b.plan.trackers.Find(listed.From.TodoID) != nil {
			own = append(own, listed.ID)
		}
	}
	b.plan.claims.Keep(ctx, b.rec, own)
}
