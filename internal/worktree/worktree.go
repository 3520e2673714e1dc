// Package worktree gives an item a git worktree and a branch of its own.
//
// An attempt calls, in order: [Open]; the setup and [Tree.EndSetup], if the tree is Fresh;
// [Tree.Continue], if an earlier night left work; [Tree.BeginAgent] and [Tree.Save] for each
// round; and [Tree.Close]. [Tree.BeginCheck] and [Tree.EndCheck] go around each check.
// Each step is recorded in a state file before it starts. After a kill, [Recover] or the
// next Open reads that file to learn who wrote the files in the folder.
//
// Nothing here changes the user's checkout, its index or a branch of the user's.
package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/gofrs/flock"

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

// Tree is an item's worktree. It is locked against other processes until [Tree.Close].
type Tree struct {
	// Dir is the folder in the worktree that stands for the working folder.
	Dir string
	// Fresh is whether it was checked out just now, and so needs its setup.
	Fresh bool

	path  string
	env   []string
	lock  *flock.Flock
	state state
	// common is the result of commonDir, once that is known.
	common string
	// branchesBefore are the repository's branches when the agent started.
	branchesBefore []string
}

// lockWait outlasts another process's [Recover] of the same worktree.
const lockWait = 10 * time.Minute

// Open makes a worktree at path, on a branch from the commit start, or with "" from the one that is
// checked out in workdir. If an earlier attempt made either, the work continues from there.
func Open(ctx context.Context, workdir, path, branch, start string, env []string) (*Tree, error) {
	if resolved, err := filepath.EvalSymlinks(workdir); err == nil {
		workdir = resolved
	}
	repo := git.Dir{Path: git.Root(workdir), Env: env}
	if repo.Path == "" {
		return nil, ErrNoRepository
	}
	if start == "" {
		if _, err := repo.Run(ctx, "rev-parse", "--git-dir"); err != nil {
			return nil, err
		}
		start = repo.Resolve(ctx, "HEAD")
	}
	if start == "" {
		return nil, ErrNoCommit
	}
	t, err := loadInFolder(ctx, path, env)
	if err != nil {
		return nil, err
	}
	inside, _ := filepath.Rel(repo.Path, workdir)
	t.Dir = filepath.Join(path, inside)
	if err := t.prepare(ctx, repo, branch, start); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// loadInFolder is [load] for a night's folder that may not exist yet.
func loadInFolder(ctx context.Context, path string, env []string) (*Tree, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// The home may lie inside the checkout.
	if ignore := filepath.Join(filepath.Dir(path), ".gitignore"); !exists(ignore) {
		_ = os.WriteFile(ignore, []byte("*\n"), 0o600)
	}
	return load(ctx, path, env, lockWait)
}

// add runs `git worktree add`, one at a time: git fails on a worktree that another git has only begun.
func (t *Tree) add(ctx context.Context, args ...string) error {
	turn := flock.New(filepath.Join(filepath.Dir(t.path), "add"+lockSuffix))
	defer turn.Close()
	_, _ = turn.TryLockContext(ctx, 5*time.Millisecond) // Without the lock, git itself reports a clash.
	_, err := t.repo().Run(ctx, append([]string{"worktree", "add", "--quiet"}, args...)...)
	return err
}

// prepare continues in an earlier attempt's worktree, or checks a new one out.
func (t *Tree) prepare(ctx context.Context, repo git.Dir, branch, head string) error {
	recovered := t.recover(ctx)
	if !recovered {
		return fmt.Errorf("the files of an interrupted %s cannot be removed from %s; move that folder away", t.state.Step, t.path)
	}
	if t.state.Step != "" && !exists(t.path) {
		// The folder was deleted. Save gives a branch to any commit that only its reflog holds.
		t.Save(ctx)
		t.remove(ctx)
	}
	if t.state.Step != "" {
		return errors.Join(t.reattach(), t.reclaim(ctx))
	}
	if files, _ := os.ReadDir(t.path); len(files) > 0 {
		return fmt.Errorf("%s has files, but is not a worktree; move it away", t.path)
	}
	err := t.checkOut(ctx, repo, branch, head)
	if err == nil && !exists(t.Dir) {
		err = ErrNoCommit
	}
	if err != nil {
		t.Discard(context.WithoutCancel(ctx))
	}
	return err
}

func (t *Tree) checkOut(ctx context.Context, repo git.Dir, branch, head string) error {
	t.Fresh, t.common = true, ""
	t.state = state{Repo: repo.Path, Branch: branch, Base: head}
	add := []string{"-b", branch, t.path, head}
	if repo.Resolve(ctx, t.ref()) != "" {
		add = []string{t.path, branch}
		if base, err := repo.Run(ctx, "merge-base", head, t.ref()); err == nil {
			t.state.Base = base
		}
	}
	if err := t.begin(stepSetup); err != nil {
		return err
	}
	t.unregister(ctx)
	t.removeStaleLocks(ctx)
	if err := t.add(ctx, add...); err != nil {
		return err
	}
	var err error
	t.state.GitDir, err = git.Dir{Path: t.path, Env: t.env}.Run(ctx, "rev-parse", "--absolute-git-dir")
	return err
}

// reattach restores a .git file that an agent deleted. Without it the next agent's git
// would look in the parent folders, and might find the user's checkout.
func (t *Tree) reattach() error {
	link := filepath.Join(t.path, ".git")
	switch {
	case !exists(t.state.GitDir) || isFolder(link):
		return fmt.Errorf("%s is no longer a worktree of %s; move it away", t.path, t.state.Repo)
	case !exists(link):
		return os.WriteFile(link, []byte("gitdir: "+t.state.GitDir+"\n"), 0o600)
	}
	return nil
}

// BeginAgent records that the changes from now on are an agent's. The title must be masked.
func (t *Tree) BeginAgent(ctx context.Context, title, agent string) error {
	t.Describe(title, "", agent)
	t.branchesBefore = t.branchNames(ctx)
	return t.begin(stepAgent)
}

// Base returns the commit that the item's work starts from.
func (t *Tree) Base() string { return t.state.Base }

// Repo returns the top of the user's checkout.
func (t *Tree) Repo() string { return t.state.Repo }

// Resolve is [git.Dir.Resolve] in the worktree.
func (t *Tree) Resolve(ctx context.Context, name string) string { return t.git().Resolve(ctx, name) }

// Close lets other processes use the worktree.
func (t *Tree) Close() { _ = t.lock.Close() }

func (t *Tree) ref() string { return "refs/heads/" + t.state.Branch }

// repo runs git in the user's checkout.
func (t *Tree) repo() git.Dir { return git.Dir{Path: t.state.Repo, Env: t.env} }

// git runs git on the worktree. It names both folders, since an agent may have removed
// or replaced the .git file.
//
//go:noinline
func (t *Tree) git() git.Dir {
	return git.Dir{Path: t.path, Env: t.env, Options: []string{"--git-dir=" + t.state.GitDir, "--work-tree=" + t.path}}
}

// file turns a path that git printed into the file's own.
func (t *Tree) file(path string) string { return filepath.Join(t.path, filepath.FromSlash(path)) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
