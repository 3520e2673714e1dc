package checkout

import (
	"context"
	"maps"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/git"
)

// SameFiles reports whether two snapshots have the same files.
func (s *State) SameFiles(other *State) bool {
	return s.Tree == other.Tree && maps.Equal(s.unsaved, other.unsaved)
}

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

// Change returns the work that was done between two snapshots, or nil. elsewhere is true if
// that work is on a branch that is not checked out.
func (c *Checkout) Change(ctx context.Context, before, after *State) (change *events.Change, elsewhere bool) {
	differ := func(a, b string) bool { return c.Git.Resolve(ctx, a+"^{tree}") != c.Git.Resolve(ctx, b+"^{tree}") }
	// An agent may only have committed what was there.
	if !before.SameFiles(after) || before.head != after.head && differ(before.head, after.head) {
		return &events.Change{From: before.Commit, To: after.Commit}, false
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

// NoteAgentsWork records that a change's contents are an agent's. [Checkout.Destroyed] lets a
// later agent rewrite those.
func (c *Checkout) NoteAgentsWork(ctx context.Context, change events.Change) {
	_ = c.Git.Diff(ctx, change.From, change.To, func(file git.FileChange) { // An earlier night's commits may be gone.
		c.byAgents[file.New.ID] = true
	})
}
