package worktree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/sys/git"
)

// nested is a repository inside the worktree, or a submodule's folder. A commit of the
// worktree holds at most its commit ID, and none of its files.
type nested struct {
	path string
	// recorded is the submodule's commit in the base, if the base has it.
	recorded string
	// submodule is false for a repository that neither the base nor .gitmodules names.
	submodule bool
}

func (t *Tree) nestedRepositories(ctx context.Context, changes []git.Change) (all []nested) {
	for _, change := range changes {
		if path, isRepository := strings.CutSuffix(change.Path, "/"); isRepository {
			all = append(all, nested{path: path})
		}
	}
	entries, _ := t.indexEntries(ctx)
	entries = slices.DeleteFunc(entries, func(entry indexEntry) bool { return entry.mode != git.ModeSubmodule })
	if len(entries) == 0 {
		return all
	}
	// Each is a key, a newline and a path.
	named, _ := t.git().List(ctx, "config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for _, entry := range entries {
		n := nested{path: entry.path, recorded: t.git().Resolve(ctx, t.state.Base+":"+entry.path)}
		n.submodule = n.recorded != "" || slices.ContainsFunc(named, func(line string) bool { return strings.HasSuffix(line, "\n"+entry.path) })
		all = append(all, n)
	}
	return all
}

// nestedWork reports whether removing the worktree would lose work in a nested repository.
func (t *Tree) nestedWork(ctx context.Context) bool {
	changes, _ := t.git().Status(ctx)
	return slices.ContainsFunc(t.nestedRepositories(ctx, changes), func(n nested) bool { return t.holdsWork(ctx, n) }) || t.holdsChangedWorktree(ctx)
}

// holdsChangedWorktree reports whether a sub-agent's worktree inside this one has work that no
// branch holds. Such a worktree is usually in a folder that git ignores.
func (t *Tree) holdsChangedWorktree(ctx context.Context) bool {
	root, _ := filepath.EvalSymlinks(t.path)
	list, _ := t.repo().Run(ctx, "worktree", "list", "--porcelain")
	for line := range strings.SplitSeq(list, "\n") {
		folder, isPath := strings.CutPrefix(line, "worktree ")
		inside := git.Dir{Path: filepath.FromSlash(folder), Env: t.env}
		if !isPath || !strings.HasPrefix(inside.Path, root+string(filepath.Separator)) || !exists(inside.Path) {
			continue
		}
		changes, err := inside.Status(ctx)
		if err != nil || len(changes) > 0 || !t.isReachable(ctx, inside.Resolve(ctx, "HEAD")) {
			return true
		}
	}
	return false
}

func (t *Tree) holdsWork(ctx context.Context, n nested) bool {
	folder := t.file(n.path)
	if files, _ := os.ReadDir(folder); len(files) == 0 {
		return false
	}
	if before, known := t.state.Repositories[n.path]; known && before == t.repositoryFingerprint(ctx, n.path) {
		return false
	}
	// Git does not look into the folder of a submodule that is not initialised.
	if !n.submodule || !exists(filepath.Join(folder, ".git")) {
		return true
	}
	inside := git.Dir{Path: folder, Env: t.env}
	changes, err := inside.Status(ctx)
	if err != nil || len(changes) > 0 {
		return true
	}
	unpushed := []string{"rev-list", "--max-count=1", "--ignore-missing", "--all", "--not", "--remotes", "--tags"}
	if n.recorded != "" {
		unpushed = append(unpushed, n.recorded)
	}
	commit, err := inside.Run(ctx, unpushed...)
	return err != nil || commit != ""
}

// repositoryFingerprint returns a hash of a nested repository's refs and changed files. For a
// folder that is no repository it returns a hash of all its files.
func (t *Tree) repositoryFingerprint(ctx context.Context, path string) string {
	folder, sum := t.file(path), sha256.New()
	if exists(filepath.Join(folder, ".git")) {
		inside := git.Dir{Path: folder, Env: t.env}
		refs, _ := inside.Run(ctx, "show-ref", "--head")
		_, _ = fmt.Fprint(sum, refs)
		changes, _ := inside.Status(ctx)
		for _, change := range changes {
			_, _ = fmt.Fprint(sum, change, fingerprint(filepath.Join(folder, change.Path)))
		}
	} else {
		_ = filepath.WalkDir(folder, func(file string, _ os.DirEntry, _ error) error {
			_, _ = fmt.Fprint(sum, file, fingerprint(file))
			return nil
		})
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}
