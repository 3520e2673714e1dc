package app

import (
	"context"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/history"
)

// ProposedItem is an item that an agent added, and that waits for a person.
type ProposedItem struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Body  string `json:"body"`
	// Check is a command that will be run, once the proposal is accepted.
	Check   string `json:"check"`
	Workdir string `json:"workdir"`
}

func proposalsOf(past *history.History) []ProposedItem {
	proposals := []ProposedItem{}
	for _, item := range past.Added {
		if item.Proposed {
			proposals = append(proposals, ProposedItem{item.Item, item.Title, item.Body, item.Check, item.Workdir})
		}
	}
	return proposals
}

// findProposal returns the proposal that a person names, or nil if they name none. It fails if
// what they typed fits a proposal and something else that waits.
func findProposal(w *workspace.Workspace, past *history.History, typed string) (*history.AddedItem, error) {
	say := words(w)
	proposed := slices.DeleteFunc(slices.Clone(past.Added), func(item history.AddedItem) bool { return !item.Proposed })
	found, _ := findAdded(w, proposed, typed)
	if found.Item == "" {
		return nil, nil
	}
	items := []events.Dropped{{ID: found.Item, Title: found.Title}}
	for _, work := range past.Review.Waiting() {
		items = append(items, events.Dropped{ID: work.Item, Title: work.Offer.Title})
	}
	named, err := findItem(say, items, typed, say.F("waiting", "レビュー待ち"))
	if err != nil || named.ID != found.Item {
		return nil, err
	}
	return &found, nil
}

// DecideProposal accepts or drops the proposal with an ID. The same decision a second time changes nothing.
func DecideProposal(ctx context.Context, w *workspace.Workspace, id string, decision events.Decision) (result Decided, err error) {
	say := words(w)
	if err := refuseInAttempt(say); err != nil {
		return result, err
	}
	err = changeAdded(ctx, w, func(open []history.AddedItem) error {
		at := slices.IndexFunc(open, func(item history.AddedItem) bool { return item.Item == id && item.Proposed })
		if at < 0 {
			result.Notes = []string{say.F("That proposal is decided already.", "その提案は判断済みです。")}
			return nil
		}
		var data events.Data = open[at].Removal(open)
		if decision == events.Accepted {
			data = events.Approved{Item: id, Title: open[at].Title}
		}
		if err := recordAbout(w, open[at], data); err != nil {
			return err
		}
		result.Notes = []string{say.Event(events.Event{Data: data})}
		return nil
	})
	return result, err
}
