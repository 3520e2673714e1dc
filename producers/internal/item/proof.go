package item

import (
	"context"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/flags"
	"nightledger.example/ledger/internal/text"
)

// flag reads the flags of the item's work, and records their causes.
func (t *try) flag(ctx context.Context, made change) {
	var found []events.Finding
	if made.commits != nil {
		t.Exit.Change = made.commits
		rules := flags.Rules{Checks: t.Work.Checks, Folder: t.it.folder.inside, Protect: t.night.Protect, Masker: t.rec.Masker}
		var err error
		found, err = flags.Read(ctx, made.repo, *made.commits, made.unsaved, rules)
		if err != nil {
			t.rec.Warn(events.Boot{Phase: events.PhaseWarn, Reason: events.ReasonFlagsUnread, Subject: t.Work.Title, Detail: err.Error()})
		}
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
	var raised []events.Flag
	for _, finding := range found {
		raised = append(raised, finding.Flag)
	}
	t.Exit.Flags = events.FlagsOf(raised...)
	t.rec.Record(events.Flagged{Item: t.it.ID, Attempt: t.Exit.Attempt, Findings: found})
}

// grade gives the success of a night's item the first level of proof that fits.
func (t *try) grade(made change) {
	if made.elsewhere {
		t.Exit.Check = ""
	}
	if t.Exit.Status != events.StatusSuccess || t.it.Source != events.SourceNight {
		return
	}
	switch {
	case t.it.ownBefore == events.CheckFailed && t.own.Result == events.CheckPassed:
		t.Exit.Proof = events.ProofProven
	case made.commits != nil && t.Exit.Check == events.CheckPassed:
		t.Exit.Proof = events.ProofChecked
	case made.commits != nil:
		t.Exit.Proof = events.ProofChanged
	case t.Exit.Answered, t.asksForWords() && strings.TrimSpace(t.Exit.Summary) != "":
		t.Exit.Proof = events.ProofAnswered
	default:
		t.Exit.Proof = events.ProofClaimed
	}
}
