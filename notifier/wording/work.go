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

// work says where the night's work is: on branches, and in the answers of API models.
func (w Words) work(v events.Verdict) []string {
	var branches, answers []string
	repos := map[string]bool{}
	for _, item := range v.Items {
		if item.Branch != nil && item.Branch.Repo != "" {
			repos[item.Branch.Repo] = true
		}
	}
	for _, item := range v.Items {
		if item.Branch != nil {
			branches = append(branches, text.Line(w.branch(*item.Branch, len(repos) > 1)))
		}
		if item.Answered {
			answers = append(answers, text.Line(w.F(`• answer to "%s" (%s; full text: ledger logs %s): %s`, "• 「%s」への回答（%s、全文は ledger logs %s）: %s",
				item.Title, item.Agent, item.ID[:min(len(item.ID), 8)], text.Head(item.Detail, 200))))
		}
	}
	return append(w.limitLines(branches, len(branches)), w.limitLines(answers, len(answers))...)
}

func (w Words) branch(b events.Branch, withRepo bool) string {
	name := b.Name
	if withRepo && b.Repo != "" {
		name = w.F("%s in %s", "%s（%s）", b.Name, b.Repo)
	}
	line := w.F("• branch %s: +%d −%d in %s", "• ブランチ %s: +%d −%d 行（ファイル%s）", name, b.Added, b.Removed, w.Count(b.Files, "file"))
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
