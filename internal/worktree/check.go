package worktree

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// BeginCheck records that the changes from now on are a check's. It comes after [Tree.Save].
func (t *Tree) BeginCheck(ctx context.Context) error {
	changes, err := t.git().Status(ctx)
	if err != nil {
		return err
	}
	t.state.BeforeCheck = nil
	for _, change := range changes {
		if !isNew(change) || !t.madeBySetup(change.Path) {
			t.state.BeforeCheck = append(t.state.BeforeCheck, change.Path)
		}
	}
	return t.begin(stepCheck)
}

// EndCheck undoes the check's changes. Files that git ignores stay.
func (t *Tree) EndCheck(ctx context.Context) {
	if t.state.Step == stepCheck {
		t.undoCheck(ctx, func(path string) error { return os.RemoveAll(t.file(path)) })
	}
}

// undoKilledCheck is [Tree.EndCheck] for a check whose process died. The user may have worked
// in the folder since, so the changed files are moved beside it and not deleted.
func (t *Tree) undoKilledCheck(ctx context.Context) {
	t.removeStaleLocks(ctx)
	t.undoCheck(ctx, func(path string) error {
		if !exists(t.file(path)) {
			return nil
		}
		kept := filepath.Join(t.path+leftoverSuffix, filepath.FromSlash(path))
		_ = os.RemoveAll(kept)
		if err := os.MkdirAll(filepath.Dir(kept), 0o700); err != nil {
			return err
		}
		return os.Rename(t.file(path), kept)
	})
}

// undoCheck takes away each file that the check changed, and restores the tracked ones. After
// an error the step stays recorded, so that the check's files are not committed later.
func (t *Tree) undoCheck(ctx context.Context, takeAway func(path string) error) {
	if !exists(t.path) {
		_ = t.begin(stepIdle)
		return
	}
	// A changed .gitignore hides or reveals other files, so it is undone first.
	isIgnoreFile := func(path string) bool { return filepath.Base(path) == ".gitignore" }
	err := t.undoChanges(ctx, isIgnoreFile, takeAway)
	if err == nil {
		err = t.undoChanges(ctx, func(string) bool { return true }, takeAway)
	}
	if err == nil {
		err = t.noteSetupFiles(ctx)
	}
	if err == nil {
		t.state.BeforeCheck = nil
		_ = t.begin(stepIdle)
	}
}

func (t *Tree) undoChanges(ctx context.Context, chosen func(path string) bool, takeAway func(path string) error) error {
	changes, err := t.git().Status(ctx)
	if err != nil {
		return err
	}
	before := map[string]bool{}
	for _, path := range t.state.BeforeCheck {
		before[path] = true
	}
	var tracked strings.Builder
	for _, change := range changes {
		_, edited := t.state.Edited[change.Path]
		isSubmodule := change.Code != "??" && exists(filepath.Join(t.file(change.Path), ".git"))
		if !chosen(change.Path) || before[change.Path] || edited || isSubmodule || isNew(change) && t.madeBySetup(change.Path) {
			continue
		}
		if err := takeAway(change.Path); err != nil {
			return err
		}
		if change.Code != "??" {
			tracked.WriteString(":(literal)" + change.Path + "\x00")
		}
	}
	if tracked.Len() == 0 {
		return nil
	}
	_, err = t.git().Pipe(ctx, tracked.String(), "restore", "--source=HEAD", "--staged", "--worktree", "--pathspec-from-file=-", "--pathspec-file-nul")
	return err
}
