package item

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/flags"
	"nightledger.example/ledger/internal/sys/disk"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/text"
)

// flag reads the flags of the item's work, and records their causes.
func (t *try) flag(ctx context.Context, made change) {
	var found []events.Finding
	if made.commits != nil {
		t.Exit.Change = made.commits
		found, _ = t.readFlags(ctx, made)
	}
	found = append(found, t.place.watched(ctx)...)
	if t.review != nil {
		finding := *t.review
		finding.Detail = text.Head(finding.Detail, 1000)
		found = append(found, finding)
	}
	if len(found) == 0 {
		return
	}
	t.Exit.Flags = flagsOf(found)
	if offer := t.Exit.Offer; offer != nil {
		offer.Findings = found[:min(len(found), mostInOffer)]
	}
	t.rec.Record(events.Flagged{Item: t.it.ID, Attempt: t.Exit.Attempt, Findings: found})
}

// flagReading is the result of reading a change.
type flagReading struct {
	change events.Change
	found  []events.Finding
	err    error
}

// readFlags returns the findings in a change. It reads one change only once.
func (t *try) readFlags(ctx context.Context, made change) ([]events.Finding, error) {
	if t.flags.change != *made.commits {
		rules := flags.Rules{Checks: t.Work.Checks, Folder: t.it.folder.inside, Protect: t.it.Settings.Protect, Masker: t.rec.Masker}
		found, err := flags.Read(ctx, made.repo, flags.Work{Change: *made.commits, History: made.history, Unsaved: made.unsaved}, rules)
		if err != nil {
			t.rec.Warn(events.Boot{Phase: events.PhaseWarn, Reason: events.ReasonFlagsUnread, Subject: t.Work.Title, Detail: err.Error()})
		}
		t.flags = flagReading{*made.commits, found, err}
	}
	return slices.Clip(t.flags.found), t.flags.err
}

func flagsOf(findings []events.Finding) events.Flags {
	var raised []events.Flag
	for _, finding := range findings {
		raised = append(raised, finding.Flag)
	}
	return events.FlagsOf(raised...)
}

// grade gives a success the first level of proof that fits.
func (t *try) grade(ctx context.Context, made change) {
	if made.elsewhere && !t.landing.checked {
		t.Exit.Check = ""
	}
	if t.Exit.Status != events.StatusSuccess || !t.it.Graded() {
		return
	}
	changed := made.commits != nil && !t.onlyTickedOff(ctx, made)
	switch {
	case t.it.OwnBefore == events.CheckFailed && t.own.Result == events.CheckPassed:
		t.Exit.Proof = events.ProofProven
	case changed && t.Exit.Check == events.CheckPassed:
		t.Exit.Proof = events.ProofChecked
	case changed:
		t.Exit.Proof = events.ProofChanged
	case t.Exit.Answered, t.asksForWords() && strings.TrimSpace(t.Exit.Summary) != "":
		t.Exit.Proof = events.ProofAnswered
	default:
		t.Exit.Proof = events.ProofClaimed
	}
}

// onlyTickedOff reports whether a change is to the TODO file alone, which is a claim and no work.
func (t *try) onlyTickedOff(ctx context.Context, made change) bool {
	todo, err := filepath.Rel(made.repo.Path, disk.RealPath(t.night.Todo))
	if err != nil || !filepath.IsLocal(todo) || len(made.unsaved) > 0 {
		return false
	}
	var paths []string
	_ = made.repo.Diff(ctx, made.commits.From, made.commits.To, func(file git.FileChange) { paths = append(paths[:min(len(paths), 1)], file.Path()) })
	return slices.Equal(paths, []string{filepath.ToSlash(todo)})
}
