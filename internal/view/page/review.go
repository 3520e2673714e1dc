package page

import (
	"net/url"
	"slices"

	"nightledger.example/ledger/internal/app"
)

// Review is the work and the questions that wait.
type Review struct{ app.ReviewSheet }

func (Review) template() string { return "review" }

// OffersAll reports whether one button would save several: all the work is on this page, and more than one item has no flag.
func (r Review) OffersAll() bool {
	flagged := func(item app.ReviewItem) bool { return item.Flags != "" || item.Unflagged }
	return r.Pages == 1 && len(slices.DeleteFunc(slices.Clone(r.Details), flagged)) > 1
}

// refused returns the attempt of the work on this page whose form was refused, or "".
func (r Review) refused(outcome *Outcome) string {
	for _, item := range r.Details {
		if outcome != nil && slices.Equal(outcome.Fields["id"], []string{item.Attempt}) {
			return item.Attempt
		}
	}
	return ""
}

// hasField reports whether the page has a text field for the work or the question with an ID.
func (r Review) hasField(id string) bool {
	return slices.ContainsFunc(r.Details, func(item app.ReviewItem) bool { return item.Attempt == id }) ||
		r.Page == 1 && slices.ContainsFunc(r.Questions, func(q app.Question) bool { return q.Key() == id })
}

// Queue is the added items, and the form for another.
type Queue struct{ app.Queue }

func (Queue) template() string { return "queue" }

// Diff is a page of a change's files, or one part of one file.
type Diff struct {
	app.AttemptDiff
	OneFile bool
}

func (Diff) template() string { return "diff" }

// Folds returns the files to show. A file that is alone on the page is open.
func (d Diff) Folds() []fold {
	all := folds(d.AttemptDiff)
	if len(all) == 1 {
		all[0].Open = true
	}
	return all
}

// fold is a file that opens to its lines.
type fold struct {
	*app.ChangedFile
	// Address is that of the file's own page.
	Address string
	Open    bool
}

// folds returns a diff's files, with the flagged ones open.
func folds(d app.AttemptDiff) (all []fold) {
	for _, file := range d.Files {
		all = append(all, fold{file, diffAddress(d.Night, d.Attempt) + "?file=" + file.Key, file.Flags != "" && (file.Part != nil || !file.HasLines())})
	}
	return all
}

func diffAddress(night, attempt string) string {
	return "/diff/" + url.PathEscape(night) + "/" + url.PathEscape(attempt)
}
