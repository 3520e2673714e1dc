package source

import (
	"context"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/projectors/history"
)

// Added is the [Source] for the items of `ledger add`.
type Added []history.AddedItem

// ID returns [events.AddedID].
func (Added) ID() string { return events.AddedID }

// Items lists them, oldest first.
func (all Added) Items(context.Context) (listing Listing, err error) {
	for _, added := range all {
		item := Item{
			ID: added.Item, Title: added.Title, Text: strings.TrimSpace(added.Title + "\n" + added.Body), Version: added.Item,
			Literal: added.ProposedBy != "", Check: added.Check, Workdir: added.Workdir, After: added.After, Lacks: added.Lacks,
		}
		if added.Proposed {
			item.Dropped = events.ReasonProposed
		}
		listing.Items = append(listing.Items, item)
	}
	return listing, nil
}
