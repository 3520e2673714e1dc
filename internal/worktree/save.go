package worktree

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/git"
)

// Save commits what an agent left, and returns where its work is, or nil if there is none.
// Nothing of the agent's may be running.
func (t *Tree) Save(ctx context.Context) *events.Branch {
	held, keep := t.save(ctx)
	if len(held) == 0 && exists(t.path) && t.ignoredFilesChanged(ctx) || t.createdFilesChanged() {
		t.state.Uncommitted = true
	}
	// If the state cannot be written, the next process saves the work again.
	_ = t.begin(stepIdle)

	b := &events.Branch{Name: t.state.Branch, Repo: t.state.Repo}
	if (keep || t.state.Uncommitted) && exists(t.path) {
		b.Uncommitted = t.path
	}
	if len(held) == 0 && b.Uncommitted == "" {
		return nil
	}
	if len(held) > 0 {
		b.Name, b.Others = held[0], held[1:]
		change := t.Change(ctx, b.Name)
		t.repo().Measure(ctx, change.From, change.To, b)
	}
	return b
}

// save commits the folder's files and returns the branches with work. keep is whether the
// worktree has work that no branch holds, files that git ignores aside.
func (t *Tree) save(ctx context.Context) (held []string, keep bool) {
	t.removeStaleLocks(ctx)
	var commitErr error
	if exists(t.path) {
		commitErr = t.commit(ctx)
		if commitErr == nil {
			commitErr = t.noteCommitted()
		}
		keep = t.state.Conflict || isFolder(filepath.Join(t.path, ".git")) || t.nestedWork(ctx)
	}
	held, err := t.branches(ctx)
	return held, keep || errors.Join(commitErr, err) != nil
}

// noteCommitted makes the next commit take only later changes to the files that the setup edited.
func (t *Tree) noteCommitted() (err error) {
	for path := range t.state.Edited {
		err = errors.Join(err, t.noteEdited(path))
	}
	return err
}

// Change returns the commits between which a branch's work lies.
func (t *Tree) Change(ctx context.Context, branch string) events.Change {
	tip := t.repo().Resolve(ctx, "refs/heads/"+branch)
	from, err := t.repo().Run(ctx, "merge-base", tip, t.state.Base, cmp.Or(t.state.NewerBase, t.state.Base))
	if err != nil {
		from = t.state.Base
	}
	return events.Change{From: from, To: tip}
}

// Describe puts the agent's summary in the message of the next commit. The texts must be masked.
func (t *Tree) Describe(title, summary, agent string) {
	t.state.Message = git.Message(title, summary, agent)
}
