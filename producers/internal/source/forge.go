package source

import (
	"context"
	"strconv"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/issues"
	"nightledger.example/ledger/internal/redact"
)

// Forge is the [Source] for the labelled issues of a repository.
type Forge struct {
	*issues.Tracker
	Masker *redact.Masker
}

// Items reads the issues. A stranger's has no ID and no text, so nothing can make it run.
func (f Forge) Items(ctx context.Context) (listing Listing, err error) {
	all, err := f.Issues(ctx)
	if err != nil {
		return listing, err
	}
	for _, issue := range all {
		item := Item{Title: outsideItem(f.Masker, "", issue.Title, "").Title, Dropped: events.ReasonUntrusted}
		if issue.Trusted {
			item = outsideItem(f.Masker, f.ItemID(issue.Number), issue.Title, issue.Body)
		}
		item.Line, item.URL, item.Updated = issue.Number, issue.URL, issue.Updated
		_, item.Unclear = afterRefs(item.Text, issueRef())
		for _, number := range AfterIssues(item.Text) {
			item.After = append(item.After, events.Item{ID: f.ItemID(number), TodoID: f.ID()})
		}
		listing.Items = append(listing.Items, item)
	}
	return listing, nil
}

// AfterIssues returns the numbers of the issues that an issue's text says it comes after.
func AfterIssues(whole string) (numbers []int) {
	refs, _ := afterRefs(whole, issueRef())
	for _, ref := range refs {
		number, _ := strconv.Atoi(ref)
		numbers = append(numbers, number)
	}
	return numbers
}
