package worktree

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/sys/git"
)

const undoneRefs = "refs/nightledger/undone/"

// branches returns the branches that hold the commits made in the worktree, the item's own
// first. It creates a branch for commits that have none.
func (t *Tree) branches(ctx context.Context) (names []string, err error) {
	if t.isAhead(ctx, t.ref()) {
		names = []string{t.state.Branch}
	}
	if !exists(t.state.GitDir) {
		return append(names, t.newBranches(ctx)...), nil
	}
	// A branch that the user has deleted since is not made again.
	if t.state.Released != "" && t.state.Released == t.git().Resolve(ctx, "HEAD") {
		return names, nil
	}
	for _, tip := range slices.Concat(t.tips(ctx), t.stashes(ctx)) {
		if slices.Contains(t.state.MovedFrom, tip.id) || !t.isAhead(ctx, tip.id) {
			continue
		}
		holders := t.branchNames(ctx, "--contains", tip.id)
		switch {
		case slices.ContainsFunc(holders, func(name string) bool { return slices.Contains(names, name) }):
		case !tip.madeHere && t.isReachable(ctx, tip.id):
			// The agent only looked at it.
		case len(holders) > 0:
			names = append(names, holders[0])
		case tip.undone:
			// The agent discarded it, so it gets no branch. This ref keeps git from deleting it.
			err = errors.Join(err, t.keepUndone(ctx, tip.id))
		default:
			name := t.state.Branch + "-" + tip.id[:7]
			_, branchErr := t.repo().Run(ctx, "branch", "--no-track", name, tip.id)
			if branchErr == nil {
				names = append(names, name)
			}
			err = errors.Join(err, branchErr)
		}
	}
	return names, err
}

func (t *Tree) keepUndone(ctx context.Context, commit string) error {
	_, err := t.repo().Run(ctx, "update-ref", undoneRefs+strings.TrimPrefix(t.state.Branch, prefix)+"-"+commit[:7], commit)
	return err
}

// isAhead reports whether a commit has history that the base lacks.
func (t *Tree) isAhead(ctx context.Context, commit string) bool {
	ahead, _ := t.repo().Run(ctx, "rev-list", "--max-count=1", commit, "^"+t.state.Base, "--")
	return ahead != ""
}

func (t *Tree) isReachable(ctx context.Context, commit string) bool {
	ref, _ := t.repo().Run(ctx, "for-each-ref", "--count=1", "--contains", commit)
	return ref != ""
}

func (t *Tree) branchNames(ctx context.Context, filter ...string) []string {
	list, _ := t.repo().Run(ctx, slices.Concat([]string{"for-each-ref", "--format=%(refname:lstrip=2)"}, filter, []string{"refs/heads"})...)
	return strings.Fields(list)
}

// newBranches returns the branches with new commits that appeared while the agent ran. It
// serves where the agent removed the worktree, and with it the reflog.
func (t *Tree) newBranches(ctx context.Context) []string {
	if t.branchesBefore == nil {
		return nil
	}
	return slices.DeleteFunc(t.branchNames(ctx, "--no-merged", t.state.Base), func(name string) bool {
		return slices.Contains(t.branchesBefore, name) || name == t.state.Branch
	})
}

// tip is a commit at which HEAD stands, or stood when the agent switched or reset to another.
type tip struct {
	id       string
	madeHere bool
	// undone is true if the agent left it by a reset.
	undone bool
}

// Commits returns the IDs of HEAD and of the commits that the agent made and switched away from.
// They change when an agent commits, on whichever branch.
func (t *Tree) Commits(ctx context.Context) (ids []string) {
	for i, tip := range t.tips(ctx) {
		if i == 0 || tip.madeHere && !tip.undone {
			ids = append(ids, tip.id)
		}
	}
	return ids
}

// stashes returns the entries of the stash that were made on the item's branch.
func (t *Tree) stashes(ctx context.Context) (tips []tip) {
	list, _ := t.repo().Run(ctx, "stash", "list", "--format=%H %gs")
	for line := range strings.Lines(list) {
		if id, message, _ := strings.Cut(line, " "); strings.Contains(message, " "+t.state.Branch+":") {
			tips = append(tips, tip{id: id, madeHere: true})
		}
	}
	return tips
}

var (
	// makesCommit matches the reflog's actions that create a commit.
	makesCommit = regexp.MustCompile(`^(commit|cherry-pick|revert|am|merge|pull|rebase)\b`)
	// onlyMoves matches those among them that move HEAD to an existing one.
	onlyMoves = regexp.MustCompile(`^[^:]*(: [Ff]ast-forward$|\((start|finish|abort)\):)`)
)

// tips returns the tips in the worktree's reflog, HEAD first and the undone ones last. A commit
// that the agent amended or rebased is not a tip: its successor has its work.
func (t *Tree) tips(ctx context.Context) []tip {
	own := git.Dir{Path: t.state.Repo, Env: t.env, Options: []string{"--git-dir=" + t.state.GitDir}}
	ids := []string{own.Resolve(ctx, "HEAD")}
	// A rebase that is not finished has yet to copy some of these commits.
	for _, folder := range []string{"rebase-merge", "rebase-apply"} {
		original, _ := os.ReadFile(filepath.Join(t.state.GitDir, folder, "orig-head"))
		ids = append(ids, strings.TrimSpace(string(original)))
	}
	made := map[string]bool{}
	var undone []string
	// These say how the agent left the entry: the next newer one was a switch, or a reset.
	var switched, reset bool
	for _, entry := range t.reflog(ctx, own) {
		if switched {
			ids = append(ids, entry.id)
		} else if reset {
			undone = append(undone, entry.id)
		}
		commits := makesCommit.MatchString(entry.action)
		if commits && !onlyMoves.MatchString(entry.action) {
			made[entry.id] = true
		}
		reset = strings.HasPrefix(entry.action, "reset:")
		switched = !commits && !reset || entry.afterOrphan
	}
	var tips []tip
	for i, id := range slices.Concat(ids, undone) {
		if id != "" && !slices.ContainsFunc(tips, func(known tip) bool { return known.id == id }) {
			tips = append(tips, tip{id: id, madeHere: made[id], undone: i >= len(ids)})
		}
	}
	return tips
}

type reflogEntry struct {
	id, action string
	// afterOrphan marks the first commit of an orphan branch. Git logs no switch to one.
	afterOrphan bool
}

// reflog returns the worktree's reflog of HEAD, newest first.
func (t *Tree) reflog(ctx context.Context, own git.Dir) (entries []reflogEntry) {
	log, _ := own.Run(ctx, "log", "--walk-reflogs", "--format=%H %gs", "HEAD", "--")
	for line := range strings.Lines(log) {
		id, action, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		entries = append(entries, reflogEntry{id: id, action: action, afterOrphan: strings.HasPrefix(action, "commit (initial)")})
	}
	return entries
}
