package landing

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
)

// These refs hold where ledger last put a night branch, here and on a remote. It replaces nothing else.
const (
	publishedRefs = "refs/nightledger/published/"
	pushedRefs    = "refs/nightledger/pushed/"
)

// Publish moves a night branch to tip, unless a person is using it. The caller holds the lock.
func (r Repo) Publish(ctx context.Context, branch, tip string) *events.GitWarning {
	name, own := "refs/heads/"+branch, publishedRefs+strings.TrimPrefix(branch, branchPrefix)
	refs, err := r.refs(ctx, name, own)
	now := refs[name].commit
	if err == nil && now == tip && refs[own].commit == tip {
		return nil
	}
	common, commonErr := r.Run(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
	switch {
	case err != nil || commonErr != nil:
		return r.warning(events.ReasonNotMoved, branch, cmp.Or(err, commonErr).Error())
	case now != tip && (refs[name].checkedOutIn != "" || isBeingRewritten(common, branch)):
		return r.warning(events.ReasonCheckedOut, branch, tip)
	case now != "" && now != refs[own].commit && !r.IsAncestor(ctx, now, tip):
		return r.warning(events.ReasonOwnCommits, branch, tip)
	}
	// Only a git that was killed can have left these.
	_, _ = os.Remove(filepath.Join(common, name+".lock")), os.Remove(filepath.Join(common, own+".lock"))
	update := "update " + name + " " + tip + " " + cmp.Or(now, strings.Repeat("0", len(tip))) + "\nupdate " + own + " " + tip + "\n"
	if _, err := r.Pipe(ctx, update, "update-ref", "-m", "ledger: land", "--stdin"); err != nil {
		return r.warning(events.ReasonNotMoved, branch, err.Error())
	}
	return nil
}

// isBeingRewritten reports whether some worktree is rebasing or bisecting a branch. Git lists that one as detached.
func isBeingRewritten(common, branch string) bool {
	gitDirs := []string{common}
	linked, _ := os.ReadDir(filepath.Join(common, "worktrees"))
	for _, entry := range linked {
		gitDirs = append(gitDirs, filepath.Join(common, "worktrees", entry.Name()))
	}
	return slices.ContainsFunc(gitDirs, func(gitDir string) bool {
		return slices.ContainsFunc([]string{"rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"}, func(file string) bool {
			content, _ := os.ReadFile(filepath.Join(gitDir, file))
			return strings.TrimPrefix(strings.TrimSpace(string(content)), "refs/heads/") == branch
		})
	})
}

// Update brings a night's branch up to date with the log, and pushes it if remote is set. It
// returns what went wrong.
func (r Repo) Update(ctx context.Context, night string, base Base, remote string) (warnings []events.GitWarning) {
	lock, err := r.Lock(ctx)
	if err != nil {
		return nil
	}
	defer lock.Release()
	add := func(warning *events.GitWarning) {
		if warning != nil && ctx.Err() == nil {
			warnings = append(warnings, *warning)
		}
	}
	branch := NightBranch(night)
	stack, err := r.NightStack(ctx, r.w.Review(ctx), base)
	if err != nil {
		add(r.warning(events.ReasonNotMoved, branch, err.Error()))
		return warnings
	}
	for _, out := range stack.LeftOut {
		if len(out.Conflicts) > 0 && out.Decision == "" {
			add(r.warning(events.ReasonNotCarried, out.Offer.Title, Files(out.Conflicts)))
		}
	}
	add(r.Publish(ctx, branch, stack.Tip))
	if remote != "" {
		add(r.push(ctx, remote, branch, stack.Tip, base))
	}
	return warnings
}

// push sends tip, and not the local branch, which may have a person's commits.
func (r Repo) push(ctx context.Context, remote, branch, tip string, base Base) *events.GitWarning {
	ctx, cancel := context.WithTimeout(ctx, networkTime)
	defer cancel()
	own := pushedRefs + strings.TrimPrefix(branch, branchPrefix)
	args := []string{"push", "--quiet", "--no-follow-tags", "--recurse-submodules=no"}
	switch pushed := r.Resolve(ctx, own); {
	case pushed == "" && tip == base.Commit:
		return nil
	case pushed != "" && !r.IsAncestor(ctx, pushed, tip):
		args = append(args, "--force-with-lease=refs/heads/"+branch+":"+pushed)
	}
	_, err := r.Run(ctx, append(args, "--", remote, tip+":refs/heads/"+branch)...)
	if err == nil {
		_, err = r.Run(ctx, "update-ref", own, tip)
	}
	if err != nil {
		return r.warning(events.ReasonPush, remote, err.Error())
	}
	return nil
}

// Repair moves each night branch on which the last landing was recorded, and then killed.
func Repair(ctx context.Context, w *workspace.Workspace) {
	last := map[string]*events.Offer{}
	for _, work := range w.Review(ctx).Works {
		if work.Offer.NightBranch != "" {
			last[work.Repo] = work.Offer
		}
		if work.Offer.NightBranch != "" && work.Decision != "" {
			delete(last, work.Repo)
		}
	}
	for root, offer := range last {
		r := In(w, root)
		isBehind := func() bool {
			return r.Resolve(ctx, publishedRefs+strings.TrimPrefix(offer.NightBranch, branchPrefix)) == offer.Parent
		}
		// A live process that holds the lock moves the branch itself.
		lock, err := r.tryLock(ctx, 0)
		if err == nil && isBehind() {
			r.Publish(ctx, offer.NightBranch, offer.Commit)
		}
		lock.Release()
	}
}
