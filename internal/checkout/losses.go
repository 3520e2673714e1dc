package checkout

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/git"
)

// Loss is work of the user's that an item destroyed.
type Loss struct {
	// What is [events.ReasonLostFiles], [events.ReasonLostStash] or [events.ReasonLostCommits].
	What events.Reason
	// Commit still has the work. For files, Paths names them.
	Commit string
	Paths  []string
}

// Losses returns what was there at start, which must come from [Checkout.Start], and is not now.
func (c *Checkout) Losses(ctx context.Context, start, now *State) (losses []Loss, err error) {
	files, err := c.destroyed(ctx, start, now)
	if len(files) > 0 {
		losses = append(losses, Loss{events.ReasonLostFiles, start.Commit, files})
	}
	if staged := c.lostFromIndex(ctx, start, now); len(staged) > 0 {
		losses = append(losses, Loss{events.ReasonLostFiles, start.indexCommit, staged})
	}
	if len(start.stash) > 0 {
		left := c.stash(ctx)
		for _, entry := range slices.DeleteFunc(slices.Clone(start.stash), func(id string) bool { return slices.Contains(left, id) }) {
			losses = append(losses, Loss{What: events.ReasonLostStash, Commit: entry})
		}
	}
	for _, tip := range slices.Compact(slices.Sorted(slices.Values(append([]string{start.head}, start.tips...)))) {
		if tip == "" || tip == now.head || slices.Contains(now.tips, tip) {
			continue
		}
		if only, _ := c.Git.Run(ctx, "rev-list", "--max-count=1", tip, "--not", "--branches", "--remotes", "--tags", cmp.Or(now.head, "--branches")); only != "" {
			losses = append(losses, Loss{What: events.ReasonLostCommits, Commit: tip})
		}
	}
	return losses, err
}

// lostFromIndex returns the files whose changes were only in the index, and are now nowhere.
func (c *Checkout) lostFromIndex(ctx context.Context, start, now *State) (lost []string) {
	if start.indexCommit == "" || start.head == "" {
		return nil
	}
	_ = c.Git.Diff(ctx, start.head, start.indexCommit, func(staged git.FileChange) {
		path := staged.New.Path
		if path == "" || !start.dirty[path].inFolder || strings.Contains(path, "\n") {
			return
		}
		in := func(commit string) string { return c.Git.Resolve(ctx, commit+":"+path) }
		inFolder := in(start.Commit)
		if (inFolder == "" || inFolder == staged.Old.ID) && !slices.Contains([]string{in(now.Commit), in(cmp.Or(now.indexCommit, now.head))}, staged.New.ID) {
			lost = append(lost, path)
		}
	})
	return lost
}
