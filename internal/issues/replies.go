package issues

import (
	"context"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/forge"
	"nightledger.example/ledger/internal/issues/posts"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/order"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/history"
)

// mostWatched is how many closed pull requests of a source are read.
const mostWatched = 20

// Replies returns what people have done on the forges and the history lacks: a decision for each
// pull request that was merged, closed or reopened, and an answer for each question with a trusted
// reply and for each late reason. It records nothing.
func (all Trackers) Replies(ctx context.Context, past *history.History) (replies []events.Data, faults []events.SourceFault) {
	if len(all) == 0 {
		return nil, nil
	}
	outcomes := readPosts(ctx, all[0].w).Outcomes
	ctx, cancel := context.WithTimeout(ctx, exchangeTime)
	defer cancel()
	ask := func(o posts.Outcome, read func(*Tracker, context.Context, posts.Outcome) ([]events.Data, error)) {
		t := all.Find(o.Issue.TodoID)
		if t == nil {
			return
		}
		var found []events.Data
		err := t.read(ctx, func() (err error) {
			found, err = read(t, ctx, o)
			return err
		})
		if err == nil {
			replies = append(replies, found...)
		} else if !slices.ContainsFunc(faults, func(f events.SourceFault) bool { return f.Source == t.Name }) {
			faults = append(faults, t.Fault(events.ReasonReplies, err))
		}
	}
	for _, o := range outcomes {
		switch record := past.Of(o.Issue.TodoID, o.Item); {
		case o.InReview() && past.Review.Waits(o.Attempt):
			ask(o, (*Tracker).decision)
		case o.Asking && o.Commented && record.Question != "":
			ask(o, func(t *Tracker, ctx context.Context, o posts.Outcome) ([]events.Data, error) {
				return t.answer(ctx, o, record)
			})
		}
	}
	// The closed ones come last, so that reopening one does not replace work that was merged meanwhile.
	order.By(outcomes, func(a, b posts.Outcome) int { return strings.Compare(b.ClosedIn, a.ClosedIn) })
	watched := map[string]int{}
	for _, o := range outcomes {
		if o.ClosedIn >= all[0].w.Day(-posts.WatchedNights) && past.Review.MayReopen(o.Attempt) && watched[o.Issue.TodoID] < mostWatched {
			watched[o.Issue.TodoID]++
			ask(o, (*Tracker).secondThoughts)
		}
	}
	return replies, faults
}

func decided(o posts.Outcome, pull forge.Pull, decision events.Decision, why string) events.Data {
	reviewed := events.Reviewed{
		Source: o.Source, Item: o.Item, Attempt: o.Attempt, Agent: o.Agent, Kind: o.Kind, TodoID: o.Offer.TodoID, Title: o.Offer.Title,
		Decision: decision, Noticed: true, Pull: o.Pull, Why: why,
	}
	if decision != events.Reopened && !pull.ClosedAt.IsZero() {
		reviewed.ClosedAt = new(events.At(pull.ClosedAt))
	}
	return reviewed
}

// decision reads a pull request that was open.
func (t *Tracker) decision(ctx context.Context, o posts.Outcome) ([]events.Data, error) {
	pull, err := t.forge.Pull(ctx, o.Pull)
	// A pull request that was deleted leaves the decision to `ledger review`.
	if err != nil || !pull.Closed {
		_, err = t.gone(ctx, err)
		return nil, err
	}
	if pull.Merged {
		return []events.Data{decided(o, pull, events.Accepted, "")}, nil
	}
	why, err := t.reasons(ctx, o)
	return []events.Data{decided(o, pull, events.Rejected, why)}, err
}

// secondThoughts reads a pull request that was closed.
func (t *Tracker) secondThoughts(ctx context.Context, o posts.Outcome) ([]events.Data, error) {
	switch pull, err := t.forge.Pull(ctx, o.Pull); {
	case err != nil:
		_, err = t.gone(ctx, err)
		return nil, err
	case pull.Merged:
		return []events.Data{decided(o, pull, events.Reopened, ""), decided(o, pull, events.Accepted, "")}, nil
	case !pull.Closed:
		return []events.Data{decided(o, pull, events.Reopened, "")}, nil
	case !o.Listening:
		return nil, nil
	}
	why, err := t.reasons(ctx, o)
	known := strings.Split(o.Why, "\n\n")
	news := slices.DeleteFunc(strings.Split(why, "\n\n"), func(paragraph string) bool { return paragraph == "" || slices.Contains(known, paragraph) })
	if len(news) == 0 {
		return nil, err
	}
	return []events.Data{events.Answer{Item: o.Item, TodoID: t.ID(), Title: o.Offer.Title, Text: strings.Join(news, "\n\n"), Rejection: true}}, nil
}

// reasons returns what trusted people have said on a pull request, and on its issue since.
func (t *Tracker) reasons(ctx context.Context, o posts.Outcome) (string, error) {
	onPull, err := t.forge.PullComments(ctx, o.Pull)
	if err != nil {
		return "", err
	}
	onIssue, err := t.commentsBelow(ctx, o)
	if err != nil {
		return "", err
	}
	return t.trustedWords(ctx, append(onPull, onIssue...))
}

// commentsBelow returns the comments of an issue that follow the one for an outcome.
func (t *Tracker) commentsBelow(ctx context.Context, o posts.Outcome) ([]forge.Comment, error) {
	comments, err := t.forge.Comments(ctx, o.Issue.Number)
	own := slices.IndexFunc(comments, func(c forge.Comment) bool { return markerOf(c.Body) == o.Marker })
	if err != nil || own < 0 {
		_, err = t.gone(ctx, err)
		return nil, err
	}
	return comments[own+1:], nil
}

func (t *Tracker) answer(ctx context.Context, o posts.Outcome, record history.Record) ([]events.Data, error) {
	comments, err := t.commentsBelow(ctx, o)
	if err != nil {
		return nil, err
	}
	said, err := t.trustedWords(ctx, comments)
	if said == "" {
		return nil, err
	}
	return []events.Data{events.Answer{Item: o.Item, TodoID: t.ID(), Title: record.Title, Question: record.Question, Text: said}}, nil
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
	var decisions []events.Reviewed
	for _, reply := range replies {
		if decision, ok := reply.(events.Reviewed); ok {
			decisions = append(decisions, decision)
		} else {
			recorded = append(recorded, rec.Record(reply).Data)
		}
	}
	return append(recorded, recordDecisions(ctx, rec.Workspace, decisions)...), faults
}

// recordDecisions leaves out those that no longer apply, and any that must be left for the next time.
func recordDecisions(ctx context.Context, w *workspace.Workspace, decisions []events.Reviewed) (recorded []events.Data) {
	if len(decisions) == 0 {
		return nil
	}
	// An accept may be running its check.
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	d, err := landing.BeginDecisions(ctx, w)
	if err != nil {
		return nil
	}
	defer d.End()
	for _, decision := range decisions {
		if !d.Review.Takes(decision) {
			continue
		}
		if decision.Decision == events.Reopened {
			d.RestoreBranch(ctx, decision.Attempt)
		}
		if err := d.Record(decision); err != nil {
			break
		}
		recorded = append(recorded, decision)
	}
	return recorded
}
