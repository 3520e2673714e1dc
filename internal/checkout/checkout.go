// Package checkout protects a git checkout in which agents work without a worktree.
//
// [Checkout.Snapshot] saves the checkout's files as a commit, without touching its index or a
// branch. Two snapshots give an item's change. [Checkout.Losses] finds the work of the user's
// that the item destroyed, and [Checkout.MoveAside] takes its change out of the checkout.
package checkout

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"nightledger.example/ledger/internal/sys/git"
)

// Checkout is a user's checkout, for the length of a run.
type Checkout struct {
	Git    git.Dir
	gitDir string
	// skip reports whether a file is ledger's own, as when the home lies in the checkout.
	skip func(path string) bool
	// byChecks holds the untracked files that a check made. They are nobody's work.
	byChecks map[string]bool
	// byAgents holds the IDs of the contents that agents wrote.
	byAgents map[string]bool
}

// Open returns the checkout whose top folder is root.
func Open(ctx context.Context, root string, env []string, skip func(path string) bool) (*Checkout, error) {
	c := &Checkout{Git: git.Dir{Path: root, Env: env}, skip: skip, byChecks: map[string]bool{}, byAgents: map[string]bool{}}
	var err error
	c.gitDir, err = c.Git.Run(ctx, "rev-parse", "--absolute-git-dir")
	return c, err
}

// Ignores reports whether git ignores a folder, so that it cannot see the work there.
func (c *Checkout) Ignores(ctx context.Context, folder string) bool {
	_, err := c.Git.Run(ctx, "check-ignore", "--quiet", "./"+folder)
	return err == nil
}

// operations are git's commands that can stop halfway, by the file that shows it.
var operations = []struct{ file, command string }{
	{"rebase-merge", "rebase"}, {"rebase-apply/applying", "am"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"},
	{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}, {"sequencer", "cherry-pick"},
}

// Unfinished returns the git command that the checkout is in the middle of, such as "merge", or "".
func (c *Checkout) Unfinished(ctx context.Context) string {
	for _, operation := range operations {
		if _, err := os.Lstat(filepath.Join(c.gitDir, operation.file)); err == nil {
			return operation.command
		}
	}
	// `merge --squash` and `stash pop` leave conflicts, and no such file.
	if conflicts, _ := c.Git.Run(ctx, "ls-files", "--unmerged"); conflicts != "" {
		return "merge"
	}
	return ""
}

// The refs that keep snapshots. Both go on with a night's name.
const (
	// SavedRefs are removed by [Checkout.Prune].
	SavedRefs = "refs/nightledger/saved/"
	// DestroyedRefs hold the only copy of something, so only the user removes them.
	DestroyedRefs = "refs/nightledger/destroyed/"
)

// Keep points a ref at a commit, so that git does not delete it.
func (c *Checkout) Keep(ctx context.Context, ref, commit string) error {
	_, err := c.Git.Run(ctx, "update-ref", ref, commit)
	return err
}

// Prune removes the saved snapshots of the nights before a date.
func (c *Checkout) Prune(ctx context.Context, oldest string) {
	refs, _ := c.Git.Run(ctx, "for-each-ref", "--format=%(refname)", SavedRefs)
	var commands strings.Builder
	for ref := range strings.FieldsSeq(refs) {
		if strings.TrimPrefix(ref, SavedRefs) < oldest {
			commands.WriteString("delete " + ref + "\n")
		}
	}
	if commands.Len() > 0 {
		_, _ = c.Git.Pipe(ctx, commands.String(), "update-ref", "--stdin") // The next night tries again.
	}
}

// file turns a path that git printed into the file's own.
func (c *Checkout) file(path string) string {
	return filepath.Join(c.Git.Path, filepath.FromSlash(path))
}
