package worktree

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"nightledger.example/ledger/internal/sys/git"
)

// Prune removes a night's folder of worktrees. Their branches stay, with anything that
// was not yet committed. A worktree that is locked, cannot be committed, or holds another
// repository stays too.
func Prune(ctx context.Context, folder string, env []string) {
	entries, _ := os.ReadDir(folder)
	left := 0
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		root := git.Dir{Path: filepath.Join(folder, entry.Name()), Env: env}
		if remove(ctx, root, prefix+filepath.Base(folder)+"/") != nil {
			left++
		}
	}
	if left == 0 {
		_ = os.RemoveAll(folder)
	}
}

func remove(ctx context.Context, root git.Dir, night string) error {
	if git.Root(root.Path) != root.Path {
		return os.Remove(root.Path) // It goes only if it is empty.
	}
	common, err := root.Run(ctx, "rev-parse", "--git-common-dir")
	if err != nil {
		return err
	}
	if holdsRepository(ctx, root) {
		return errors.New("it holds a repository of its own")
	}
	branch, _ := root.Run(ctx, "symbolic-ref", "--quiet", "--short", "HEAD")
	if !strings.HasPrefix(branch, night) {
		branch = night + filepath.Base(root.Path)
	}
	if err = commit(ctx, root, branch, "Keep what was left in the worktree"); err == nil {
		branches(ctx, root, branch, "")
		// From outside, since Windows cannot remove a folder that a process is in.
		_, err = git.Dir{Path: filepath.Dir(root.Path), Env: root.Env}.Run(ctx, "--git-dir="+common, "worktree", "remove", "--force", root.Path)
	}
	return err
}
