package checkout

import (
	"context"
	"maps"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/git"
)

// SameFiles reports whether two snapshots have the same files, apart from those of checks.
func (c *Checkout) SameFiles(ctx context.Context, a, b *State) bool {
	if !maps.Equal(c.unsavedWork(a), c.unsavedWork(b)) {
		return false
	}
	if a.Tree == b.Tree || len(c.byChecks) == 0 {
		return a.Tree == b.Tree
	}
	same := true
	err := c.Git.Diff(ctx, a.Commit, b.Commit, func(file git.FileChange) { same = same && c.byChecks[file.Path()] })
	return same && err == nil
}

func (c *Checkout) unsavedWork(s *State) map[string]stamp {
	work := maps.Clone(s.unsaved)
	maps.DeleteFunc(work, func(path string, _ stamp) bool { return c.byChecks[path] })
	return work
}

// Head returns the commit that is checked out, and its branch. Either may be empty.
func (s *State) Head() (commit, branch string) { return s.head, s.branch }

// HasNewCommit reports whether HEAD or a branch is at a commit at which none was in an earlier snapshot.
func (s *State) HasNewCommit(earlier *State) bool {
	return slices.ContainsFunc(append([]string{s.head}, s.tips...), func(tip string) bool { return tip != earlier.head && !slices.Contains(earlier.tips, tip) })
}

// Unsaved returns the size of each file that a snapshot could not take, and that is new or
// changed since an earlier one. earlier may be nil.
func (s *State) Unsaved(earlier *State) map[string]int64 {
	sizes := map[string]int64{}
	for path, now := range s.unsaved {
		if !now.mode.IsDir() && (earlier == nil || earlier.unsaved[path] != now) {
			sizes[path] = now.size
		}
	}
	return sizes
}

// Change returns the work that was done between two snapshots, or nil. It includes what is still
// there of an earlier change by the same item, which may be nil. elsewhere is true if the work is
// on a branch that is not checked out.
func (c *Checkout) Change(ctx context.Context, before, after *State, earlier *events.Change) (change *events.Change, elsewhere bool) {
	differ := func(a, b string) bool { return c.Git.Resolve(ctx, a+"^{tree}") != c.Git.Resolve(ctx, b+"^{tree}") }
	onlySwitched := before.head != after.head && before.branch != after.branch && !after.HasNewCommit(before) && maps.Equal(before.dirty, after.dirty)
	if onlySwitched {
		return nil, false
	}
	from := c.startOfWork(ctx, before, after, earlier)
	// An agent may only have committed what was there.
	if !c.SameFiles(ctx, before, after) || from != before.Commit && differ(from, after.Commit) || before.head != after.head && differ(before.head, after.head) {
		return &events.Change{From: from, To: after.Commit}, false
	}
	for _, tip := range after.tips {
		if slices.Contains(before.tips, tip) {
			continue
		}
		if from, err := c.Git.Run(ctx, "merge-base", before.Commit, tip); err == nil && differ(from, tip) {
			return &events.Change{From: from, To: tip}, true
		}
	}
	return nil, false
}

// startOfWork returns a commit of the files before an item's work: those of before, without the
// earlier change, and with the checks' files as they are after.
func (c *Checkout) startOfWork(ctx context.Context, before, after *State, earlier *events.Change) string {
	var undo []git.FileChange
	if earlier != nil {
		since := map[string]bool{}
		err := c.Git.Diff(ctx, earlier.To, before.Commit, func(file git.FileChange) { since[file.Old.Path], since[file.New.Path] = true, true })
		delete(since, "")
		// After the retention, git may have deleted those commits.
		if err == nil {
			_ = c.Git.Diff(ctx, earlier.To, earlier.From, func(file git.FileChange) {
				if !since[file.Old.Path] && !since[file.New.Path] {
					undo = append(undo, file)
				}
			})
		}
	}
	if len(c.byChecks) > 0 {
		_ = c.Git.Diff(ctx, before.Commit, after.Commit, func(file git.FileChange) {
			if c.byChecks[file.Path()] {
				undo = append(undo, file)
			}
		})
	}
	if len(undo) == 0 {
		return before.Commit
	}
	commit, err := c.Git.Unnamed().CommitChanges(ctx, before.Commit, undo, "The checkout's files before an item's work\n")
	if err != nil {
		return before.Commit
	}
	return commit
}

// NoteAgentsWork records that a change's contents are an agent's. [Checkout.Losses] lets a
// later agent rewrite those.
func (c *Checkout) NoteAgentsWork(ctx context.Context, change events.Change) {
	_ = c.Git.Diff(ctx, change.From, change.To, func(file git.FileChange) { // An earlier night's commits may be gone.
		c.byAgents[file.New.ID] = true
	})
}
