package worktree

import (
	"context"
	"errors"
)

// Move checks out another commit on the item's branch, with base as the start of its work. It comes
// after [Tree.Save]. The commits that leave the branch are kept under a ref.
func (t *Tree) Move(ctx context.Context, commit, base string) error {
	if old := t.repo().Resolve(ctx, t.ref()); old != "" {
		if err := t.keepUndone(ctx, old); err != nil {
			return err
		}
		t.state.MovedFrom = append(t.state.MovedFrom, old)
	}
	// A kill from here on discards the worktree. The branch has either the old work or the new.
	if err := t.begin(stepSetup); err != nil {
		return err
	}
	_, err := t.git().Run(ctx, "checkout", "--quiet", "-B", t.state.Branch, commit, "--")
	if err == nil {
		t.state.Base, t.state.NewerBase = base, ""
	}
	return errors.Join(err, t.noteSetupFiles(ctx), t.begin(stepIdle))
}

// Release detaches HEAD, so that the user can check the branch out, or delete it.
func (t *Tree) Release(ctx context.Context) {
	g := t.git()
	head := g.Resolve(ctx, "HEAD")
	if head == "" {
		return
	}
	t.state.Released = head
	if err := t.begin(stepIdle); err == nil {
		_, _ = g.Run(ctx, "update-ref", "--no-deref", "HEAD", head) // If it fails, the branch is only still in use.
	}
}

// reclaim undoes [Tree.Release], unless somebody has moved HEAD since.
func (t *Tree) reclaim(ctx context.Context) error {
	released := t.state.Released
	if released == "" || !exists(t.path) {
		return nil
	}
	var err error
	switch tip := t.repo().Resolve(ctx, t.ref()); {
	case t.git().Resolve(ctx, "HEAD") != released:
	case tip == "":
		_, err = t.git().Run(ctx, "checkout", "--quiet", "-b", t.state.Branch)
	// Commits that the branch lacks would be left behind, as those of an agent that worked on another.
	case t.repo().IsAncestor(ctx, released, tip):
		_, err = t.git().Run(ctx, "checkout", "--quiet", t.state.Branch, "--")
	}
	if err == nil {
		t.state.Released = ""
	}
	return err
}

// HasOtherFiles reports whether the agent changed a file that no commit holds, such as one that git
// ignores. A check may then pass here, and fail on the commit. It comes after [Tree.Save].
func (t *Tree) HasOtherFiles(ctx context.Context) bool {
	return t.state.Uncommitted || t.state.Conflict || t.ignoredFilesChanged(ctx)
}
