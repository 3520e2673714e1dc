package worktree

import (
	"context"
	"errors"
	"path/filepath"
	"strconv"
	"strings"

	"nightledger.example/ledger/events"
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
		t.measure(ctx, b)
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

// measure counts the files and lines that a branch changes.
func (t *Tree) measure(ctx context.Context, b *events.Branch) {
	tip := "refs/heads/" + b.Name
	from, err := t.repo().Run(ctx, "merge-base", t.state.Base, tip)
	if err != nil {
		from = t.state.Base
	}
	changes, _ := t.repo().Run(ctx, "diff-tree", "-r", "--numstat", "--find-renames", from, tip, "--")
	for line := range strings.Lines(changes) {
		// A binary file has "-" for both.
		if fields := strings.Fields(line); len(fields) > 2 {
			added, _ := strconv.Atoi(fields[0])
			removed, _ := strconv.Atoi(fields[1])
			b.Files++
			b.Added += added
			b.Removed += removed
		}
	}
}
