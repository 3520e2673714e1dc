package worktree

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
)

// commit commits the agent's uncommitted files. If the agent has left the item's branch, it
// detaches HEAD, since the branch that is checked out may be the user's.
func (t *Tree) commit(ctx context.Context) error {
	if err := t.stage(ctx); err != nil {
		return err
	}
	g := t.git()
	tree, err := g.Run(ctx, "write-tree")
	if err != nil {
		return err
	}
	if tree == g.Resolve(ctx, "HEAD^{tree}") {
		return nil
	}
	merged := g.Resolve(ctx, "MERGE_HEAD")
	g = g.Named(ctx)
	id, err := g.Commit(ctx, tree, cmp.Or(t.state.Message, leftoverMessage), g.Resolve(ctx, "HEAD"), merged)
	if err != nil {
		return err
	}
	move := []string{"update-ref", "-m", "commit: by ledger"}
	if on, _ := g.Run(ctx, "symbolic-ref", "--quiet", "HEAD"); on != t.ref() {
		move = append(move, "--no-deref")
	}
	_, err = g.Run(ctx, append(move, "HEAD", id)...)
	if err == nil && merged != "" {
		_, err = g.Run(ctx, "merge", "--quit")
	}
	return err
}

const leftoverMessage = "Keep what was left in the worktree\n"

// removeStaleLocks removes the lock files that a killed git left for this worktree and the
// item's branches. The caller has ended every process that could hold them.
func (t *Tree) removeStaleLocks(ctx context.Context) {
	removeLocks := func(folder, start string) {
		files, _ := os.ReadDir(folder)
		for _, file := range files {
			if strings.HasPrefix(file.Name(), start) && strings.HasSuffix(file.Name(), ".lock") {
				_ = os.Remove(filepath.Join(folder, file.Name()))
			}
		}
	}
	if t.state.GitDir != "" {
		removeLocks(t.state.GitDir, "")
		removeLocks(filepath.Join(t.state.GitDir, "reftable"), "")
	}
	if common := t.commonDir(ctx); common != "" {
		removeLocks(filepath.Split(filepath.Join(common, t.ref())))
	}
}

// commonDir returns the git folder that the checkout shares with its worktrees, or "".
func (t *Tree) commonDir(ctx context.Context) string {
	if t.common != "" {
		return t.common
	}
	common, err := t.repo().Run(ctx, "rev-parse", "--git-common-dir")
	if err != nil {
		return ""
	}
	if !filepath.IsAbs(common) {
		common = filepath.Join(t.state.Repo, common)
	}
	t.common = common
	return common
}
