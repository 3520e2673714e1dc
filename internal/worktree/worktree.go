// Package worktree gives an item a git worktree and a branch of its own. Nothing here
// changes the user's checkout, its index or any branch but the item's, and no work is
// ever deleted: it is committed first, and a branch with commits stays.
package worktree

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/text"
)

// Why there can be no worktree.
var (
	ErrNoRepository = errors.New("not in a git repository")
	ErrNoCommit     = errors.New("the folder is in no commit")
)

const prefix = "nightledger/"

// Branch names the branch of an item in a night. The title must be masked.
func Branch(night, title, id string) string {
	words := strings.FieldsFunc(text.Fold(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slug := []rune(strings.Join(words, "-"))
	return prefix + night + "/" + strings.TrimLeft(strings.TrimRight(string(slug[:min(len(slug), 30)]), "-")+"-"+id[:min(len(id), 8)], "-")
}

// Tree is an item's worktree.
type Tree struct {
	// Repo is the user's checkout, and Dir the place in the worktree that stands for the
	// working folder.
	Repo, Dir string
	// Fresh is whether it was made just now, and not by an earlier attempt.
	Fresh bool

	root         git.Dir
	branch, base string
	// These are as of [Tree.Mark]: the tree of all its files, and those that git ignores.
	marked, ignored string
}

// noteFile lies in a worktree's own git folder, and holds its base and its repository.
const noteFile = "nightledger"

// Open makes a worktree at path, on a branch from the commit that is checked out in
// workdir. If an earlier attempt made either, the work goes on from there.
func Open(ctx context.Context, workdir, path, branch string, env []string) (*Tree, error) {
	if resolved, err := filepath.EvalSymlinks(workdir); err == nil {
		workdir = resolved
	}
	t := &Tree{Repo: git.Root(workdir), root: git.Dir{Path: path, Env: env}, branch: branch}
	if t.Repo == "" {
		return nil, ErrNoRepository
	}
	repo := git.Dir{Path: t.Repo, Env: env}
	if _, err := repo.Run(ctx, "rev-parse", "--git-dir"); err != nil {
		return nil, err
	}
	head, err := repo.Run(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
	if err != nil {
		return nil, ErrNoCommit
	}
	add := []string{"worktree", "add", "--quiet", "-b", branch, path, head}
	if t.base, err = repo.Run(ctx, "merge-base", head, "refs/heads/"+branch); err == nil {
		add = []string{"worktree", "add", "--quiet", path, branch}
	} else {
		t.base = head
	}
	if t.Fresh = git.Root(path) != path; t.Fresh {
		// The home may lie inside the checkout.
		if folder := filepath.Dir(path); os.MkdirAll(folder, 0o700) == nil {
			_ = os.WriteFile(filepath.Join(folder, ".gitignore"), []byte("*\n"), 0o600)
		}
		// Git still lists a worktree that someone deleted by hand.
		if _, err := os.Lstat(path); err != nil {
			_, _ = repo.Run(ctx, "worktree", "remove", path)
		}
		if _, err := repo.Run(ctx, add...); err != nil {
			return nil, err
		}
	}
	if own, err := t.root.Run(ctx, "rev-parse", "--absolute-git-dir"); err == nil {
		_ = os.WriteFile(filepath.Join(own, noteFile), []byte(t.base+" "+t.Repo), 0o600) // Only Reopen needs it.
	}
	inside, _ := filepath.Rel(t.Repo, workdir)
	t.Dir = filepath.Join(path, inside)
	if _, err := os.Stat(t.Dir); err != nil {
		return t, ErrNoCommit
	}
	return t, nil
}

// Reopen returns the worktree of an attempt whose process died, or nil if it made none.
func Reopen(ctx context.Context, path, branch string, env []string) *Tree {
	t := &Tree{root: git.Dir{Path: path, Env: env}, branch: branch}
	own, _ := t.root.Run(ctx, "rev-parse", "--absolute-git-dir")
	note, err := os.ReadFile(filepath.Join(own, noteFile))
	if t.base, t.Repo, _ = strings.Cut(string(note), " "); err != nil || git.Root(path) != path {
		return nil
	}
	t.ignored = ignored(ctx, t.root)
	return t
}

// Mark notes what is there before the agent starts, so that a setup's files are not taken
// for its work.
func (t *Tree) Mark(ctx context.Context) {
	t.ignored = ignored(ctx, t.root)
	if changes, _ := t.root.Run(ctx, "status", "--porcelain"); changes != "" && t.Fresh {
		t.marked = snapshot(ctx, t.root)
	}
}

// Tidy takes a worktree back to its last commit. What git ignores stays.
func (t *Tree) Tidy(ctx context.Context) {
	if git.Root(t.root.Path) != t.root.Path {
		return
	}
	if _, err := t.root.Run(ctx, "reset", "--quiet", "--hard"); err == nil {
		_, _ = t.root.Run(ctx, "clean", "--quiet", "--force", "-d")
	}
}

// Discard removes a worktree that holds no uncommitted work, and its branch if that has
// not moved.
func (t *Tree) Discard(ctx context.Context) {
	repo := git.Dir{Path: t.Repo, Env: t.root.Env}
	if _, err := repo.Run(ctx, "worktree", "remove", "--force", t.root.Path); err == nil {
		_, _ = repo.Run(ctx, "update-ref", "-d", "refs/heads/"+t.branch, t.base)
	}
}
