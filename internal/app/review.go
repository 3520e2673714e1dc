package app

import (
	"context"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/issues"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/producers/batch"
	"nightledger.example/ledger/projectors/history"
	"nightledger.example/ledger/projectors/review"
)

// ReviewList is the result of [Review].
type ReviewList struct {
	// Items are oldest first, each after those that it depends on.
	Items     []WaitingItem  `json:"items"`
	Questions []Question     `json:"questions"`
	Proposals []ProposedItem `json:"proposals"`
}

// WaitingItem is work that waits for review.
type WaitingItem struct {
	ID      string       `json:"id"`
	Title   string       `json:"title"`
	Night   string       `json:"night"`
	Repo    string       `json:"repo"`
	Branch  string       `json:"branch"`
	Proof   events.Proof `json:"proof"`
	Flags   events.Flags `json:"flags"`
	Files   int          `json:"files"`
	Added   int          `json:"added"`
	Removed int          `json:"removed"`
	// Attempt tells apart several works of one item, such as the occurrences of a task.
	Attempt string `json:"attempt"`
	Agent   string `json:"agent"`
	Summary string `json:"summary"`
	Rounds  int    `json:"rounds"`
	// Landed is its commit on the night branch, or empty.
	Landed string   `json:"landed"`
	After  []string `json:"after"`
	// Paths are the first of its files, and Findings the first causes of its flags.
	Paths    []string         `json:"paths"`
	Findings []events.Finding `json:"findings"`
	// PullRequest is the address of its pull request, if it has one.
	PullRequest string `json:"pull_request,omitempty"`
}

// Question is an item that waits for an answer.
type Question struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Question string `json:"question"`
}

// Review returns what waits for a person. It records what was decided by hand.
func Review(ctx context.Context, w *workspace.Workspace) ReviewList {
	return reviewList(ctx, w, landing.Notice(ctx, w))
}

// PreviewReview is [Review] for a reader that records nothing.
func PreviewReview(ctx context.Context, w *workspace.Workspace) ReviewList {
	return reviewList(ctx, w, landing.Preview(ctx, w))
}

func reviewList(ctx context.Context, w *workspace.Workspace, past *history.History) ReviewList {
	list := ReviewList{Items: waitingItems(past.Review.Waiting()), Questions: []Question{}, Proposals: proposalsOf(past)}
	pulls := issues.Open(w).Pulls(ctx)
	for i, item := range list.Items {
		list.Items[i].PullRequest = pulls[item.Attempt]
	}
	// A TODO file that cannot be read has no open item, and the night's message says so.
	plan, _ := batch.PlanWith(ctx, w, batch.Request{Settings: w.Config.Night, Began: w.Now(), Offline: true}, func() *history.History { return past })
	for _, d := range plan.Dropped {
		if d.Reason == events.ReasonQuestion {
			list.Questions = append(list.Questions, Question{d.ID, d.Title, d.Question})
		}
	}
	return list
}

func waitingItems(works []review.Work) []WaitingItem {
	items := make([]WaitingItem, len(works))
	for i, work := range works {
		offer, b := work.Offer, work.Branch
		items[i] = WaitingItem{
			ID: work.Item, Title: offer.Title, Night: work.Night, Repo: work.Repo, Branch: offer.Branch, Proof: work.Proof, Flags: work.Flags,
			Files: max(b.Files, len(offer.Paths)), Added: b.Added, Removed: b.Removed, Attempt: work.Attempt, Agent: work.Agent, Summary: offer.Summary, Rounds: work.Round,
			After: append([]string{}, offer.After...), Paths: append([]string{}, offer.Paths...), Findings: append([]events.Finding{}, offer.Findings...),
		}
		if offer.NightBranch != "" {
			items[i].Landed = offer.Commit
		}
	}
	return items
}

// findWorks returns the works of the item that a person names, or the one work of an attempt.
func findWorks(say wording.Words, works []review.Work, typed string) ([]review.Work, error) {
	var items []events.Dropped
	for _, work := range works {
		if work.Attempt == typed {
			return []review.Work{work}, nil
		}
		if !slices.ContainsFunc(items, func(item events.Dropped) bool { return item.ID == work.Item }) {
			items = append(items, events.Dropped{ID: work.Item, Title: work.Offer.Title})
		}
	}
	item, err := findItem(say, items, typed, say.F("waiting", "レビュー待ち"))
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(works), func(work review.Work) bool { return work.Item != item.ID }), nil
}

// findUndecided is [findWorks] among those that wait. It returns none, and no error, for an item that
// has just had the same decision, as from a second terminal.
func findUndecided(say wording.Words, state *review.Review, typed string, decision events.Decision) ([]review.Work, error) {
	found, err := findWorks(say, state.Waiting(), typed)
	if err == nil {
		return found, nil
	}
	decided, decidedErr := findWorks(say, state.Works, typed)
	if decidedErr == nil && decided[len(decided)-1].Decision == decision {
		return nil, nil
	}
	return nil, err
}
