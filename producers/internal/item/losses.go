package item

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/checkout"
	"nightledger.example/ledger/internal/proc"
)

// reportLosses keeps the work that the item destroyed under refs that are never pruned, and records how to get it back.
func (p *inPlace) reportLosses(ctx context.Context) {
	losses, err := p.checkout.Losses(ctx, p.start, p.now)
	if err != nil {
		p.warnOnce(events.Boot{Phase: events.PhaseWarn, Reason: events.ReasonNoSnapshot, Subject: p.checkout.Git.Path, Detail: err.Error()})
	}
	for i, loss := range losses {
		// The task's author expects a change to a file that the task names.
		loss.Paths = slices.DeleteFunc(loss.Paths, func(path string) bool { return strings.ContainsAny(path, "./") && strings.Contains(p.it.Prompt, path) })
		if loss.What == events.ReasonLostFiles && len(loss.Paths) == 0 {
			continue
		}
		ref := fmt.Sprintf("%s%s/%d", checkout.DestroyedRefs, p.name, i+1)
		if err := p.checkout.Keep(ctx, ref, loss.Commit); err != nil {
			ref = loss.Commit
		}
		const mostNamed = 10
		d := events.Destroyed{
			Item: p.it.ID, Reason: loss.What, Repo: p.checkout.Git.Path, Ref: ref, Paths: loss.Paths[:min(len(loss.Paths), mostNamed)], Count: len(loss.Paths),
		}
		d.Restore = proc.Typed(d.Repo, restoreCommand(d, loss.Commit))
		p.rec.Record(d)
	}
}

func restoreCommand(d events.Destroyed, commit string) []string {
	switch d.Reason {
	case events.ReasonLostStash:
		return []string{"git", "stash", "store", d.Ref}
	case events.ReasonLostCommits:
		return []string{"git", "branch", "restored-" + commit[:7], d.Ref}
	}
	words := []string{"git", "restore", "--source=" + d.Ref, "--"}
	for _, path := range d.Paths {
		// A message shows a command on one line, so git is given a pattern for such a name.
		words = append(words, strings.Map(func(r rune) rune {
			if unicode.IsControl(r) {
				return '?'
			}
			return r
		}, path))
	}
	return words
}
