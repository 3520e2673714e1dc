package checkout

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/git"
)

// Why [Checkout.MoveAside] moves nothing.
var (
	ErrPushed  = errors.New("pushed")
	ErrUnsaved = errors.New("a change is in no snapshot")
)

// Moved is a change that is now on a branch only.
type Moved struct {
	Branch events.Branch
	Change events.Change
}

// MoveAside puts the changes between two snapshots on a new branch, and takes the checkout back to
// the first, which must come from [Checkout.Start]. now must be the present state. The files of checks
// stay. If the branch's name is taken, it adds a number. With an error and a result, the checkout is
// only partly restored.
func (c *Checkout) MoveAside(ctx context.Context, start, now *State, branch, message string) (*Moved, error) {
	var changes []git.FileChange
	err := c.Git.Diff(ctx, start.Commit, now.Commit, func(change git.FileChange) {
		if !c.byChecks[change.Path()] {
			changes = append(changes, change)
		}
	})
	if err != nil {
		return nil, err
	}
	isSubmodule := func(change git.FileChange) bool {
		return change.Old.Mode == git.ModeSubmodule || change.New.Mode == git.ModeSubmodule
	}
	if !maps.Equal(c.unsavedWork(start), c.unsavedWork(now)) || slices.ContainsFunc(changes, isSubmodule) || c.movedIgnoredFiles(start, now, changes) {
		return nil, ErrUnsaved
	}
	// The agent may have committed on the user's branch, and then left it.
	var tip string
	if start.branch != "" {
		tip = c.Git.Resolve(ctx, "refs/heads/"+start.branch)
	}
	if c.pushed(ctx, start, tip) || c.pushed(ctx, start, now.head) {
		return nil, ErrPushed
	}
	moved, err := c.createBranch(ctx, start, changes, branch, message, tip, now.head)
	if err != nil {
		return nil, err
	}
	// The index goes first. If another git has locked it, nothing has changed yet.
	if err := c.restoreIndex(start); err != nil {
		return moved, err
	}
	return moved, errors.Join(c.restoreHead(ctx, start, now, tip), c.restoreFiles(ctx, start, changes))
}

// movedIgnoredFiles reports whether files that git ignored seem to have been moved to where it sees
// them. They would be taken for new files, and removed.
func (c *Checkout) movedIgnoredFiles(start, now *State, changes []git.FileChange) bool {
	isOld := func(change git.FileChange) bool {
		info, err := os.Lstat(c.file(change.New.Path))
		return change.Old.Path == "" && err == nil && info.ModTime().Before(start.taken)
	}
	for path := range start.ignored {
		if _, err := os.Lstat(c.file(path)); err != nil && !now.ignored[path] {
			return slices.ContainsFunc(changes, isOld)
		}
	}
	return false
}

// pushed reports whether a remote-tracking branch has one of the commits that were made since a snapshot.
func (c *Checkout) pushed(ctx context.Context, start *State, tip string) bool {
	if tip == "" || tip == start.head {
		return false
	}
	known := "^" + strings.Join(append([]string{start.Commit}, start.tips...), "\n^") + "\n"
	made, err := c.Git.Pipe(ctx, known, "rev-list", "--count", "--stdin", tip)
	local, _ := c.Git.Pipe(ctx, known, "rev-list", "--count", "--stdin", tip, "--not", "--remotes")
	return err != nil || made != local
}

// createBranch commits the changes on top of the snapshot's HEAD. If the changed files had
// uncommitted content, a commit with that comes first. The agent's own commits are further parents.
func (c *Checkout) createBranch(ctx context.Context, start *State, changes []git.FileChange, name, message string, agents ...string) (_ *Moved, err error) {
	g := c.Git.Named(ctx)
	var reversed []git.FileChange
	uncommitted := start.head == ""
	for _, change := range changes {
		_, wasDirty := start.dirty[change.Old.Path]
		_, wasDeleted := start.dirty[change.New.Path]
		uncommitted = uncommitted || wasDirty || wasDeleted
		reversed = append(reversed, git.FileChange{Old: change.New, New: change.Old})
	}
	m := &Moved{Branch: events.Branch{Name: name, Repo: c.Git.Path}, Change: events.Change{From: start.head}}
	if uncommitted {
		if m.Change.From, err = g.CommitChanges(ctx, start.head, reversed, "Uncommitted work that the next commit builds on\n"); err != nil {
			return nil, err
		}
	}
	agents = slices.DeleteFunc(agents, func(id string) bool { return id == start.head || slices.Contains(start.tips, id) })
	if m.Change.To, err = g.CommitChanges(ctx, m.Change.From, changes, message, agents...); err != nil {
		return nil, err
	}
	for n := 2; g.Resolve(ctx, "refs/heads/"+m.Branch.Name) != ""; n++ {
		m.Branch.Name = fmt.Sprintf("%s-%d", name, n)
	}
	if _, err := g.Run(ctx, "update-ref", "refs/heads/"+m.Branch.Name, m.Change.To, ""); err != nil {
		return nil, err
	}
	g.Measure(ctx, m.Change.From, m.Change.To, &m.Branch)
	return m, nil
}

// restoreIndex replaces the index as git does, through its lock file.
func (c *Checkout) restoreIndex(start *State) error {
	if _, err := os.Stat(start.index()); errors.Is(err, fs.ErrNotExist) {
		return os.RemoveAll(c.index())
	}
	lock := c.index() + ".lock"
	err := copyIndex(start.index(), lock)
	if err == nil {
		err = os.Rename(lock, c.index())
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		_ = os.Remove(lock)
	}
	return err
}

// restoreHead ends an operation that the agent left halfway, and takes back its commits and its
// switch of branch. tip is where the user's branch stands now. If that moves meanwhile, git refuses.
func (c *Checkout) restoreHead(ctx context.Context, start, now *State, tip string) (err error) {
	g, ref := c.Git.Named(ctx), "refs/heads/"+start.branch
	run := func(args ...string) {
		if err == nil {
			_, err = g.Run(ctx, args...)
		}
	}
	if operation := c.Unfinished(ctx); operation != "" {
		run(operation, "--quit")
		run("update-ref", "--no-deref", "-d", "REBASE_HEAD")
	}
	const why = "ledger: move an item's commits to its own branch"
	switch {
	case start.branch == "":
		run("update-ref", "-m", why, "--no-deref", "HEAD", start.head)
	case tip == start.head:
	case start.head == "":
		run("update-ref", "-d", ref, tip)
	default:
		run("update-ref", "-m", why, ref, start.head, tip)
	}
	if start.branch != "" && now.branch != start.branch {
		run("symbolic-ref", "-m", why, "HEAD", ref)
	}
	return err
}

func (c *Checkout) restoreFiles(ctx context.Context, start *State, changes []git.FileChange) (err error) {
	// Git knows only whether a file is executable. Its other permissions are kept as they are now.
	permissions := map[string]fs.FileMode{}
	var restore []string
	for _, change := range changes {
		// A file that git ignored was there before, though no snapshot has it.
		if added := change.New.Path; added != "" && added != change.Old.Path && !start.wasIgnored(added) {
			err = errors.Join(err, c.remove(added))
		}
		if change.Old.Path != "" {
			restore = append(restore, change.Old.Path)
		}
		if info, err := os.Lstat(c.file(change.Old.Path)); err == nil && change.Old.IsFile() && change.Old.Mode == change.New.Mode {
			permissions[change.Old.Path] = info.Mode().Perm()
		}
	}
	if err != nil || len(restore) == 0 {
		return err
	}
	g, done, err := c.Git.WithScratchIndex()
	if err != nil {
		return err
	}
	defer done()
	if _, err := g.Run(ctx, "read-tree", start.Commit); err != nil {
		return err
	}
	if _, err := g.Pipe(ctx, strings.Join(restore, "\x00")+"\x00", "checkout-index", "--force", "-z", "--stdin"); err != nil {
		return err
	}
	for path, mode := range permissions {
		err = errors.Join(err, os.Chmod(c.file(path), mode))
	}
	return errors.Join(err, c.restoreVerbatim(ctx, start, restore))
}

// restoreVerbatim gives the files that were dirty their exact bytes and permissions.
func (c *Checkout) restoreVerbatim(ctx context.Context, start *State, paths []string) (err error) {
	paths = slices.DeleteFunc(paths, func(path string) bool { return start.verbatim[path] == "" })
	var ids []string
	for _, path := range paths {
		ids = append(ids, start.verbatim[path])
	}
	readErr := c.Git.ReadBlobs(ctx, ids, func(i int, _ int64, content io.Reader) {
		name := c.file(paths[i])
		file, openErr := os.Create(name)
		if openErr != nil {
			err = errors.Join(err, openErr)
			return
		}
		_, copyErr := io.Copy(file, content)
		err = errors.Join(err, copyErr, file.Close(), os.Chmod(name, start.dirty[paths[i]].mode.Perm()))
	})
	return errors.Join(err, readErr)
}

// remove deletes a file, and the folders that this leaves empty.
func (c *Checkout) remove(file string) error {
	err := os.Remove(c.file(file))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if info, _ := os.Lstat(c.file(folder)); info != nil && info.IsDir() {
			_ = os.Remove(c.file(folder)) // It goes only if it is empty.
		}
	}
	return nil
}

// Reapply brings what a branch has changed since a commit back into the folder. It changes
// nothing unless all of it applies. found is false if the branch is gone or merged.
func (c *Checkout) Reapply(ctx context.Context, branch, from string) (found bool, err error) {
	tip := c.Git.Resolve(ctx, "refs/heads/"+branch)
	if tip == "" {
		return false, nil
	}
	if _, err := c.Git.Run(ctx, "merge-base", "--is-ancestor", tip, "HEAD"); err == nil {
		return false, nil
	}
	return true, c.Git.Read(ctx, "", func(patch *bufio.Reader) error {
		return c.Git.Stream(ctx, patch, io.Discard, "apply", "--whitespace=nowarn")
	}, "diff-tree", "-p", "--binary", from, tip)
}
