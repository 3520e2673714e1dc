package worktree

import (
	"context"
	"errors"
	"fmt"
)

// Continued says what [Tree.Continue] did with an earlier night's work.
type Continued int

const (
	// NothingLeft means that the branch is gone, or that the base already has its work.
	NothingLeft Continued = iota
	// OnNewBase means that the work now lies on the commit that the user has checked out.
	OnNewBase
	// OnOldBase means that the work conflicts with that commit, so the worktree is back at its old base.
	OnOldBase
	// WithConflicts means that it lies on that commit, with the markers of its conflicts.
	WithConflicts
)

// Continue brings the work of an earlier night's branch into a worktree that has none. from is
// the commit that the work began at, or "" if that is not known. The earlier branch is not changed.
// With stayOnBase the result is never [OnOldBase], whose base may hold work that was rejected since.
func (t *Tree) Continue(ctx context.Context, branch, from, title string, stayOnBase bool) (how Continued, err error) {
	g := t.git().Named(ctx)
	tip := g.Resolve(ctx, "refs/heads/"+branch)
	if tip == "" || !t.isAhead(ctx, tip) {
		return NothingLeft, nil
	}
	from = t.startOf(ctx, tip, from)
	// A kill from here on discards the worktree. The earlier branch still has the work.
	if err := t.begin(stepSetup); err != nil {
		return NothingLeft, err
	}
	defer func() { err = errors.Join(err, t.noteSetupFiles(ctx), t.begin(stepIdle)) }()
	if from == t.state.Base {
		_, err = g.Run(ctx, "reset", "--quiet", "--keep", tip)
		return OnNewBase, err
	}

	t.state.Message = fmt.Sprintf("%s\n\nThe unfinished work of the branch %s.\n", title, branch)
	tree, conflicts, err := t.repo().Pick(ctx, t.state.Base, from, tip)
	if err != nil || len(conflicts) == 0 && tree == g.Resolve(ctx, "HEAD^{tree}") {
		return NothingLeft, err
	}
	if len(conflicts) == 0 || stayOnBase {
		moved, err := g.Commit(ctx, tree, t.state.Message, t.state.Base)
		if err == nil {
			_, err = g.Run(ctx, "reset", "--quiet", "--keep", moved)
		}
		if len(conflicts) > 0 {
			return WithConflicts, err
		}
		return OnNewBase, err
	}
	if _, err := g.Run(ctx, "reset", "--quiet", "--keep", tip); err != nil {
		return NothingLeft, err
	}
	t.state.Base, t.state.NewerBase = from, t.state.Base
	return OnOldBase, nil
}

// startOf returns the commit after which a branch's own work begins. That is where it leaves the
// base's history, unless it began later, on commits that the user has since dropped or left.
func (t *Tree) startOf(ctx context.Context, tip, began string) string {
	fork, _ := t.repo().Run(ctx, "merge-base", t.state.Base, tip)
	if began == "" || !t.isAhead(ctx, began) {
		return fork
	}
	if _, err := t.repo().Run(ctx, "merge-base", "--is-ancestor", began, tip); err != nil {
		return fork
	}
	return began
}
