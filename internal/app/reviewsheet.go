package app

import (
	"context"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/review"
)

// A sheet has up to sheetItems items, which share about sheetLines lines of diffs.
const (
	sheetItems = 20
	sheetLines = 4000
)

// ReviewSheet is the result of [ReadReviewSheet].
type ReviewSheet struct {
	ReviewList
	// Details describe one page of the Items.
	Details     []ReviewItem
	Page, Pages int
}

// ReviewItem is waiting work, with what a person needs to decide on it.
type ReviewItem struct {
	WaitingItem
	// Tries are its rounds and their reviews, without output.
	Tries []Round
	// Needs is the work that it comes after, directly or not, and that is not accepted yet.
	Needs []Need
	// Unflagged means that its flags could not be read.
	Unflagged bool
	// Uncommitted and Others are as in [events.Branch].
	Uncommitted string
	Others      []string
	// Onto is the branch that is checked out, which an accept moves. It is empty if an accept would be refused there.
	Onto string
	// Diff has no files if DiffError says why.
	Diff      AttemptDiff
	DiffError string
}

// Need is work that other work comes after.
type Need struct {
	// Attempt is empty for work that was rejected.
	Attempt, Title string
	// Earlier means that it is an earlier run of the same item, and ByName that no other accept takes it along.
	Earlier, ByName bool
}

// Blocked reports whether an accept is refused for what the work comes after.
func (i ReviewItem) Blocked() bool {
	return slices.ContainsFunc(i.Needs, func(n Need) bool { return n.ByName || n.Attempt == "" })
}

func needsOf(waiting []review.Work, work review.Work) (needs []Need) {
	for _, under := range review.Closure(waiting, func(other review.Work) bool { return other.Attempt == work.Attempt }) {
		for _, lacking := range under.Lacks {
			if need := (Need{Title: lacking.Title, Earlier: lacking.ID == work.Item}); !slices.Contains(needs, need) {
				needs = append(needs, need)
			}
		}
		if under.Attempt != work.Attempt {
			needs = append(needs, Need{under.Attempt, under.Offer.Title, under.Item == work.Item, under.Flags != "" || under.Offer.Held})
		}
	}
	return needs
}

// ReadReviewSheet returns what waits, with the details of one page of it: the one that has an
// attempt's work, or else the one with a number. It records nothing.
func ReadReviewSheet(ctx context.Context, w *workspace.Workspace, attempt string, page int) ReviewSheet {
	past := landing.Preview(ctx, w)
	sheet := ReviewSheet{ReviewList: reviewList(ctx, w, past)}
	waiting := past.Review.Waiting()
	if at := slices.IndexFunc(waiting, func(work review.Work) bool { return work.Attempt == attempt }); at >= 0 {
		page = 1 + at/sheetItems
	}
	var works []review.Work
	works, sheet.Page, sheet.Pages = pageOf(waiting, page, sheetItems)
	room, onto := sheetLines, map[string]string{}
	for i, work := range works {
		listed := sheet.Items[(sheet.Page-1)*sheetItems+i]
		item := ReviewItem{
			WaitingItem: listed, Tries: triesOf(ctx, w, work), Unflagged: work.Offer.Held && work.Flags == "", Uncommitted: work.Branch.Uncommitted, Others: work.Branch.Others,
			Diff: AttemptDiff{Night: work.Night, Attempt: work.Attempt, Title: listed.Title, Repo: work.Repo},
		}
		item.Needs = needsOf(waiting, work)
		c := waitingChange(ctx, w, work)
		if _, known := onto[work.Repo]; !known {
			onto[work.Repo] = ""
			if head, err := c.repo.Head(ctx); err == nil {
				onto[work.Repo] = head.Branch
			}
		}
		item.Onto = onto[work.Repo]
		if files, err := c.files(ctx); err != nil {
			item.DiffError = commitsGone(w, work.Repo).Error()
		} else {
			item.Diff.FileList = listFiles(files, 1, diffFiles)
			room -= c.readFirstParts(ctx, item.Diff.Files, max(1, room/(len(works)-i)))
		}
		sheet.Details = append(sheet.Details, item)
	}
	return sheet
}

func triesOf(ctx context.Context, w *workspace.Workspace, work review.Work) []Round {
	// A task may have begun in the night before.
	var all []events.Event
	for _, night := range []string{work.Night, addNights(work.Night, -1)} {
		all = slices.Concat(w.Log.Skim(ctx, w.Config.Host, night, events.TypeSpawn, events.TypeExit, events.TypeChecked), all)
		for _, e := range all {
			if spawn, ok := e.Data.(events.Spawn); ok && spawn.Attempt == work.Attempt {
				return roundsUpTo(spawn, all, workspace.Output{})
			}
		}
	}
	return nil
}
