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

// branches returns the branches that hold the commits made in the worktree, the item's own
// first. It creates a branch for commits that have none.
func (t *Tree) branches(ctx context.Context) (names []string, err error) {
	if t.isAhead(ctx, t.ref()) {
		names = []string{t.state.Branch}
	}
	if !exists(t.state.GitDir) {
		return append(names, t.newBranches(ctx)...), nil
	}
	for _, tip := range t.tips(ctx) {
		if !t.isAhead(ctx, tip.id) {
			continue
		}
		holders := t.branchNames(ctx, "--contains", tip.id)
		switch {
		case slices.ContainsFunc(holders, func(name string) bool { return slices.Contains(names, name) }):
		case !tip.madeHere && t.isReachable(ctx, tip.id):
			// The agent only looked at it.
		case len(holders) > 0:
			names = append(names, holders[0])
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

// tip is a commit at which HEAD stands, or stood when the agent switched to another.
type tip struct {
	id       string
	madeHere bool
}

var (
	// makesCommit matches the reflog's actions that create a commit.
	makesCommit = regexp.MustCompile(`^(commit|cherry-pick|revert|am|merge|pull|rebase)\b`)
	// onlyMoves matches those among them that move HEAD to an existing one.
	onlyMoves = regexp.MustCompile(`^[^:]*(: [Ff]ast-forward$|\((start|finish|abort)\):)`)
)

// tips returns the tips in the worktree's reflog, newest first. A commit that the agent
// amended, rebased or reset away is not a tip: the agent discarded it.
func (t *Tree) tips(ctx context.Context) []tip {
	own := git.Dir{Path: t.state.Repo, Env: t.env, Options: []string{"--git-dir=" + t.state.GitDir}}
	ids := []string{own.Resolve(ctx, "HEAD")}
	// A rebase that is not finished has yet to copy some of these commits.
	for _, folder := range []string{"rebase-merge", "rebase-apply"} {
		original, _ := os.ReadFile(filepath.Join(t.state.GitDir, folder, "orig-head"))
		ids = append(ids, strings.TrimSpace(string(original)))
	}
	made, switched := map[string]bool{}, false
	for _, entry := range t.reflog(ctx, own) {
		if switched {
			ids = append(ids, entry.id)
		}
		commits := makesCommit.MatchString(entry.action)
		if commits && !onlyMoves.MatchString(entry.action) {
			made[entry.id] = true
		}
		switched = !commits && !strings.HasPrefix(entry.action, "reset:") || entry.afterOrphan
	}
	var tips []tip
	for _, id := range ids {
		if next := (tip{id, made[id]}); strings.Trim(id, "0") != "" && !slices.Contains(tips, next) {
			tips = append(tips, next)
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
