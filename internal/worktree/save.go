package worktree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/text"
)

// Save commits what an agent left, and returns where its work is, or nil if there is none.
// Nothing of the agent's may be running.
func (t *Tree) Save(ctx context.Context, title, agent string) *events.Branch {
	b := &events.Branch{Name: t.branch, Repo: t.Repo}
	var err error
	if t.marked == "" || snapshot(ctx, t.root) != t.marked {
		err = commit(ctx, t.root, t.branch, fmt.Sprintf("%s\n\nLeft uncommitted by %s.", text.Line(title), agent))
	}
	repo, held := git.Dir{Path: t.Repo, Env: t.root.Env}, []string{t.branch}
	if git.Root(t.root.Path) == t.root.Path {
		held = branches(ctx, t.root, t.branch, t.base)
	}
	if err != nil || holdsRepository(ctx, t.root) || len(held) == 0 && ignored(ctx, t.root) != t.ignored {
		b.Uncommitted = t.root.Path
	} else if len(held) == 0 {
		return nil
	}
	if len(held) > 0 {
		b.Name, b.Others = held[0], held[1:]
	}
	changes, _ := repo.Run(ctx, "diff", "--numstat", "--no-ext-diff", t.base+"...refs/heads/"+b.Name, "--")
	for line := range strings.Lines(changes) {
		// A binary file has "-" for both.
		if fields := strings.Fields(line); len(fields) > 2 {
			added, _ := strconv.Atoi(fields[0])
			removed, _ := strconv.Atoi(fields[1])
			b.Files, b.Added, b.Removed = b.Files+1, b.Added+added, b.Removed+removed
		}
	}
	return b
}

// commit commits all that is in a worktree. Where the agent has left the item's branch, it
// does so on none, since the one that it is on may be the user's.
func commit(ctx context.Context, root git.Dir, branch, message string) error {
	// Without its own .git, git would go up, and might find the user's checkout.
	if info, err := os.Lstat(filepath.Join(root.Path, ".git")); err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("%s is no longer a worktree", root.Path)
	}
	own, err := root.Run(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return err
	}
	_ = os.Remove(filepath.Join(own, "index.lock")) // An agent that is killed may leave it.
	if _, err := root.Run(ctx, "add", "--all"); err != nil {
		return err
	}
	if _, err := root.Run(ctx, "diff", "--cached", "--quiet"); err == nil {
		return nil
	}
	if on, _ := root.Run(ctx, "symbolic-ref", "--quiet", "HEAD"); on != "" && on != "refs/heads/"+branch {
		if _, err := root.Run(ctx, "checkout", "--quiet", "--detach"); err != nil {
			return err
		}
	}
	if _, err := root.Run(ctx, "var", "GIT_COMMITTER_IDENT"); err != nil {
		root.Env = append(slices.Clip(root.Env), "GIT_AUTHOR_NAME=Nightledger", "GIT_AUTHOR_EMAIL=ledger@localhost",
			"GIT_COMMITTER_NAME=Nightledger", "GIT_COMMITTER_EMAIL=ledger@localhost")
	}
	_, err = root.Run(ctx, "commit", "--quiet", "--message", message)
	return err
}

// branches returns the branches that hold the commits made in a worktree, the item's own
// first. A commit that is on none is given one.
func branches(ctx context.Context, root git.Dir, branch, base string) (names []string) {
	own, _ := root.Run(ctx, "rev-parse", "--verify", "--quiet", "refs/heads/"+branch)
	if own != "" && own != base {
		names = []string{branch}
	}
	for _, tip := range tips(ctx, root) {
		holders, _ := root.Run(ctx, "for-each-ref", "--contains", tip, "--format=%(refname:lstrip=2)", "refs/heads")
		on := strings.Fields(holders)
		switch aside := branch + "-" + tip[:min(len(tip), 7)]; {
		case slices.ContainsFunc(on, func(name string) bool { return slices.Contains(names, name) }):
		case len(on) > 0:
			names = append(names, on[0])
		default:
			if _, err := root.Run(ctx, "branch", aside, tip); err == nil {
				names = append(names, aside)
			}
		}
	}
	return names
}

// tips returns, newest first, the commits that were made in a worktree and at which HEAD
// then stayed or was taken away. One that was amended or reset away is not among them.
func tips(ctx context.Context, root git.Dir) (found []string) {
	log, _ := root.Run(ctx, "reflog", "show", "--format=%H %gs", "HEAD", "--")
	left := true
	for line := range strings.Lines(log) {
		id, action, _ := strings.Cut(line, " ")
		moved := strings.HasPrefix(action, "checkout:")
		if left && !moved && strings.TrimSpace(action) != "" && !strings.HasPrefix(action, "reset:") {
			found = append(found, id)
		}
		// A reset to where it stands, as by Tidy, leaves the commit before it a tip.
		left = moved || left && strings.TrimSpace(action) == "reset: moving to HEAD"
	}
	return found
}

// snapshot names the content of all files that git does not ignore. It leaves nothing staged.
func snapshot(ctx context.Context, root git.Dir) string {
	if git.Root(root.Path) != root.Path {
		return ""
	}
	_, _ = root.Run(ctx, "add", "--all")
	tree, _ := root.Run(ctx, "write-tree")
	_, _ = root.Run(ctx, "reset", "--quiet", "--", ".")
	return tree
}

// ignored lists the files and folders that git ignores, but for the results' own folder.
func ignored(ctx context.Context, root git.Dir) string {
	list, _ := root.Run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return strings.Join(slices.DeleteFunc(strings.Split(list, "\x00"), func(path string) bool { return path == "" || strings.Contains(path, ".delegation/") }), "\n")
}

// holdsRepository reports whether the agent made a repository inside the worktree. A commit
// has only its ID, and none of its files.
func holdsRepository(ctx context.Context, root git.Dir) bool {
	index, _ := root.Run(ctx, "ls-files", "-z", "--stage")
	for entry := range strings.SplitSeq(index, "\x00") {
		if _, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, "160000 ") {
			if _, err := os.Lstat(filepath.Join(root.Path, path, ".git")); err == nil {
				return true
			}
		}
	}
	return false
}
