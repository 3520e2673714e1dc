//go:build outside

package main

import (
	"math"
	"regexp"
	"strings"
	"testing"

	"nightledger.example/ledger/events"
)

// fixing writes one.txt, and in a fix round two.txt. before is how many tool calls it expects to
// find in the conversation when that round begins.
func fixing(t *testing.T, before int) play {
	return func(q question) move {
		if !strings.Contains(q.raw, "# Fix round 1") {
			return diligent(q)
		}
		if q.step < before || !strings.Contains(q.raw, "page_test.go:12: two.txt") {
			t.Errorf("the fix round has %d earlier calls, or lacks the check's output", q.step)
			return move{text: "Lost."}
		}
		q.file = "two.txt"
		q.step -= before
		return diligent(q)
	}
}

// fixRound runs one item whose own check needs two.txt, and returns its two exits.
func (b *bench) fixRound(check string) (first, second events.Exit) {
	b.Helper()
	b.configure("worktree = true")
	b.put(b.repo+"/HANDOFF.md", "## TODO\n- Create one.txt\n  check: `"+check+"`\n")
	b.Log(b.ledger("run"))
	exits := bodies[events.Exit](b.site)
	if len(exits) != 2 {
		b.Fatalf("got %+v\n%s", exits, b.ledger("logs", "--raw"))
	}
	first, second = exits[0], exits[1]
	if first.Reason != events.ReasonCheck || !first.Continued || second.Proof != events.ProofProven || second.Round != 1 {
		b.Fatalf("got %+v\n%s", exits, b.ledger("logs", "--raw"))
	}
	// Each round made the same three requests, so each has the same usage.
	b.wasDiligent(second, "two.txt")
	spent := b.verdict().Spent
	if first.InputTokens != 3*tokensIn || spent.InputTokens != 6*tokensIn || spent.OutputTokens != 6*tokensOut || math.Abs(spent.CostUSD-2*first.CostUSD) > 1e-9 {
		b.Errorf("the night spent %+v on %+v", spent, exits)
	}
	return first, second
}

func fixesInItsSession(t *testing.T, cli realCLI) {
	b := newBench(t, cli, fixing(t, 2))
	if cli.agent == claudeCode.agent {
		b.table += "max_budget_usd = 5"
	}
	if first, second := b.fixRound("inspect has two.txt"); first.SessionID != second.SessionID {
		t.Errorf("the sessions are %s and %s", first.SessionID, second.SessionID)
	}
	transcript := b.ledger("logs", "--transcript")
	t.Log(transcript)
	want := `(?s)\n> (Write|apply_patch|write_file|edit)  [^\n]*one\.txt\n.*\nAll done\.\n.*page_test.go:12.*fix round 1.*\n> \w+  [^\n]*two\.txt\n.*success \(proven\)`
	if !regexp.MustCompile(want).MatchString(transcript) || strings.Contains(transcript, `"type"`) {
		t.Error("the transcript lacks a step, or has raw events")
	}
}

func fixesAfterItsSessionIsLost(t *testing.T, cli realCLI) {
	b := newBench(t, cli, fixing(t, 0))
	forget := "(cd " + b.user + " && rm -rf .claude/projects .codex/sessions .codex/*.sqlite* .gemini/tmp)"
	if first, second := b.fixRound(forget + "; inspect has two.txt"); first.SessionID == second.SessionID {
		t.Errorf("the session %s was not lost", first.SessionID)
	}
}
