package source

import (
	"cmp"
	"context"
	"maps"
	"regexp"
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

// issueRef and commandRef match a reference such as #12, and mention any other way to name an issue.
var (
	issueRef   = text.Pattern(`\B#([1-9]\d{0,8})\b`)
	commandRef = text.Pattern(`\B#([^\s,、;()]*[^\s,、;().。:])`)
	mention    = text.Pattern(`#\d|/issues/\d|^\d[\d, ]*$`)
)

// afterRefs returns the references, without their "#", in the `after:` lines of a text from outside
// that begin with one. It also returns the lines that seem to name a further item. Any other line is prose.
func afterRefs(whole string, ref *regexp.Regexp) (refs, unclear []string) {
	for _, line := range todo.Overrides(whole) {
		if line.Key != "after" {
			continue
		}
		value := text.Fold(line.Value)
		if strings.HasPrefix(value, "#") {
			for _, match := range ref.FindAllStringSubmatch(value, -1) {
				refs = append(refs, match[1])
			}
			value = ref.ReplaceAllString(value, "#")
		}
		if mention().MatchString(value) {
			unclear = append(unclear, line.Line)
		}
	}
	return refs, unclear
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
