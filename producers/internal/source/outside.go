package source

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/order"
	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/producers/internal/todo"
	"nightledger.example/ledger/projectors/history"
)

// longestTitle is how many characters of a title from outside are kept.
const longestTitle = 300

var ticked = strings.NewReplacer("[x]", "[ ]", "[X]", "[ ]")

// outsideItem returns the item for a text from outside. Ticking a box in it, or changing its
// spaces, does not make a new version.
func outsideItem(masker *redact.Masker, id, title, body string) Item {
	title = text.Line(masker.Text(title))
	whole := strings.TrimSpace(title + "\n\n" + masker.Text(strings.ReplaceAll(body, "\r\n", "\n")))
	return Item{ID: id, Title: text.Head(title, longestTitle), Text: whole, Literal: true, Version: hash(strings.Join(strings.Fields(ticked.Replace(whole)), " "))}
}

// afterRefs returns the references in the lines `after: #12` of a text from outside, without their
// "#". A line with any other word stays text.
func afterRefs(whole string) (refs []string) {
	for _, line := range todo.Overrides(whole) {
		words := strings.FieldsFunc(text.Fold(line.Value), func(r rune) bool { return strings.ContainsRune(" \t,、", r) })
		if line.Key != "after" || slices.ContainsFunc(words, func(word string) bool { return !strings.HasPrefix(word, "#") }) {
			continue
		}
		for _, word := range words {
			refs = append(refs, word[1:])
		}
	}
	return refs
}

// Remembered is a [Source] as its last plan listed it, without the items' texts. It serves a
// command that must not wait for a network.
type Remembered struct {
	Source
	Past *history.History
}

// Items lists them in the order of their titles.
func (r Remembered) Items(context.Context) (listing Listing, err error) {
	records := r.Past.Files[r.ID()]
	for _, id := range slices.Sorted(maps.Keys(records)) {
		record := records[id]
		listing.Items = append(listing.Items, Item{ID: id, Title: record.Title, Text: record.Title, Version: record.Version, Literal: true})
	}
	order.By(listing.Items, func(a, b Item) int { return cmp.Compare(a.Title, b.Title) })
	return listing, nil
}
