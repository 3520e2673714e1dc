package issues

import (
	"context"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/forge"
	"nightledger.example/ledger/internal/issues/posts"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/history"
)

// Replies returns what people have done on the forges and the history lacks: a decision for each
// pull request that was merged or closed, and an answer for each question with a trusted reply. It records nothing.
func (all Trackers) Replies(ctx context.Context, past *history.History) (replies []events.Data, faults []events.SourceFault) {
	if len(all) == 0 {
		return nil, nil
	}
	outcomes := readPosts(ctx, all[0].w).Outcomes
	ctx, cancel := context.WithTimeout(ctx, exchangeTime)
	defer cancel()
	for _, o := range outcomes {
		t := all.Find(o.Issue.TodoID)
		if t == nil {
			continue
		}
		var reply events.Data
		err := t.read(ctx, func() (err error) {
			switch record := past.Of(t.ID(), o.Item); {
			case o.InReview() && past.Review.Waits(o.Attempt):
				reply, err = t.decision(ctx, o)
			case o.Asking && o.Commented && record.Question != "":
				reply, err = t.answer(ctx, o, record)
			}
			return err
		})
		if err != nil && !slices.ContainsFunc(faults, func(f events.SourceFault) bool { return f.Source == t.Name }) {
			faults = append(faults, t.Fault(events.ReasonReplies, err))
		} else if err == nil && reply != nil {
			replies = append(replies, reply)
		}
	}
	return replies, faults
}

func (t *Tracker) decision(ctx context.Context, o posts.Outcome) (events.Data, error) {
	pull, err := t.forge.Pull(ctx, o.Pull)
	// A pull request that was deleted leaves the decision to `ledger review`.
	if err != nil || !pull.Closed {
		_, err = t.gone(ctx, err)
		return nil, err
	}
	decision := events.Reviewed{
		Source: o.Source, Item: o.Item, Attempt: o.Attempt, Agent: o.Agent, Kind: o.Kind, TodoID: o.Offer.TodoID, Title: o.Offer.Title,
		Decision: events.Accepted, Noticed: true, Pull: o.Pull,
	}
	if pull.Merged {
		return decision, nil
	}
	decision.Decision = events.Rejected
	comments, err := t.forge.PullComments(ctx, o.Pull)
	if err == nil {
		decision.Why, err = t.trustedWords(ctx, comments)
	}
	return decision, err
}

func (t *Tracker) answer(ctx context.Context, o posts.Outcome, record history.Record) (events.Data, error) {
	comments, err := t.forge.Comments(ctx, o.Issue.Number)
	asked := slices.IndexFunc(comments, func(c forge.Comment) bool { return markerOf(c.Body) == o.Marker })
	if err != nil || asked < 0 {
		_, err = t.gone(ctx, err)
		return nil, err
	}
	said, err := t.trustedWords(ctx, comments[asked+1:])
	if said == "" {
		return nil, err
	}
	return events.Answer{Item: o.Item, TodoID: t.ID(), Title: record.Title, Question: record.Question, Text: said}, nil
}

// RecordReplies records the [Trackers.Replies], and returns those that it recorded.
func (all Trackers) RecordReplies(ctx context.Context, rec *workspace.Recorder) (recorded []events.Data, faults []events.SourceFault) {
	if len(all) == 0 {
		return nil, nil
	}
	// Without the lock, two processes may at worst record one answer twice.
	lock, _ := traces.Acquire(ctx, rec.Home, lockName, time.Minute)
	defer lock.Release()
	replies, faults := all.Replies(ctx, rec.History(ctx))
	for _, reply := range replies {
		if decision, ok := reply.(events.Reviewed); ok {
			reply = recordDecision(ctx, rec.Workspace, decision)
		} else {
			rec.Record(reply)
		}
		if reply != nil {
			recorded = append(recorded, reply)
		}
	}
	return recorded, faults
}

// recordDecision returns nil if the work no longer waits, or the decision is left for the next time.
func recordDecision(ctx context.Context, w *workspace.Workspace, decision events.Reviewed) events.Data {
	// An accept may be running its check.
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	d, err := landing.BeginDecisions(ctx, w)
	if err != nil {
		return nil
	}
	defer d.End()
	if !d.Review.Waits(decision.Attempt) {
		return nil
	}
	if err := d.Record(decision); err != nil {
		return nil
	}
	return decision
}
