package wording

import (
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

// resumes gives the commands that resume the sessions which did not finish.
func (w Words) resumes(v events.Verdict) (lines []string) {
	for _, item := range v.Items {
		if item.Resume != "" {
			lines = append(lines, text.Line(w.F(`• resume "%s": %s`, "• 「%s」の再開: %s", item.Title, item.Resume)))
		}
	}
	return w.limitLines(lines, len(lines))
}

// successes gives each success with its proof and its summary, and then the start of each answer.
func (w Words) successes(v events.Verdict) []string {
	var others []events.Outcome
	var answers []string
	for _, item := range v.Items {
		switch {
		case item.Answered || item.Proof == events.ProofAnswered:
			answers = append(answers, text.Line(w.F(`• answer to "%s" (%s; full text: ledger logs %s): %s`, "• 「%s」への回答（%s、全文は ledger logs %s）: %s",
				item.Title, item.Agent, ShortID(item.ID), item.Detail)))
		case item.Proof != "":
			others = append(others, item)
		}
	}
	lines, sizes := w.groups(others, events.StatusSuccess)
	hidden := 0
	for _, size := range sizes[min(len(sizes), maxLines):] {
		hidden += size
	}
	return append(w.limitLines(lines, maxLines+hidden), w.limitLines(answers, len(answers))...)
}

// branches says which branches hold the night's work.
func (w Words) branches(v events.Verdict) (lines []string) {
	repos := map[string]bool{}
	for _, item := range v.Items {
		if item.Branch != nil && item.Branch.Repo != "" {
			repos[item.Branch.Repo] = true
		}
	}
	for _, item := range v.Items {
		if item.Branch != nil {
			lines = append(lines, text.Line(w.branch(item, len(repos) > 1)))
		}
	}
	return w.limitLines(lines, len(lines))
}

func (w Words) branch(item events.Outcome, withRepo bool) string {
	b := item.Branch
	name := b.Name
	if withRepo && b.Repo != "" {
		name = w.F("%s in %s", "%s（%s）", b.Name, b.Repo)
	}
	line := w.F("• branch %s: +%d −%d in %s", "• ブランチ %s: +%d −%d 行（ファイル%s）", name, b.Added, b.Removed, w.Count(b.Files, "file"))
	line += w.F(", %s", "、%s", w.Check(item.Check))
	if item.Landed != "" {
		line += w.F("; landed as %s", "。%s として着地", ShortCommit(item.Landed))
	}
	if item.MovedAside {
		line += w.F("; moved out of your checkout", "。チェックアウトからは退避済みです")
	}
	if len(b.Others) > 0 {
		line += w.F("; more commits on %s", "。%s にもコミットがあります", strings.Join(b.Others, ", "))
	}
	switch {
	case b.Repo == "":
		return w.F("• branch %s: not measured; the work is on it, or on a branch whose name begins with it. `git worktree list` shows the folder", "• ブランチ %s: 未集計（成果はこのブランチか、この名前で始まるブランチにあります。作業場所は `git worktree list` で確認できます）", name)
	case b.Uncommitted != "":
		return line + w.F("; files that git did not take are in %s", "。git に入らなかったファイルが %s にあります", b.Uncommitted)
	}
	return line
}
