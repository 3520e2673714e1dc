package worktree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
)

// Recover finishes what a killed attempt left in the worktree at path, and returns where its
// work is. It returns nil if there is none, or if a live process has the worktree.
func Recover(ctx context.Context, path string, env []string) *events.Branch {
	t, err := load(ctx, path, env, 0)
	if err != nil {
		return nil
	}
	defer t.Close()
	recovered := t.recover(ctx)
	if !recovered || t.state.Step == "" {
		return nil
	}
	return t.Save(ctx)
}

// RecoverAll calls [Recover] for each worktree in a night's folder whose last step did not end.
func RecoverAll(ctx context.Context, folder string, env []string) {
	for _, path := range worktreesIn(folder) {
		if last := readState(path).Step; last != "" && last != stepIdle {
			Recover(ctx, path, env)
		}
	}
}

// recover ends the step that a dead process began, and reports whether it could.
func (t *Tree) recover(ctx context.Context) bool {
	switch t.state.Step {
	case stepSetup:
		t.Discard(ctx)
	case stepAgent:
		t.Save(ctx)
	case stepCheck:
		t.undoKilledCheck(ctx)
	case stepIdle:
	}
	return t.state.Step == "" || t.state.Step == stepIdle
}

// Prune removes a night's folder of worktrees. Their branches stay, with anything that was not
// yet committed. A worktree stays if it is in use, is locked in git, or has work that no
// branch can hold.
func Prune(ctx context.Context, folder string, env []string) {
	left := 0
	for _, path := range worktreesIn(folder) {
		if !prune(ctx, path, env) {
			left++
		}
	}
	if left == 0 {
		_ = os.RemoveAll(folder)
	}
}

func prune(ctx context.Context, path string, env []string) (gone bool) {
	t, err := load(ctx, path, env, 0)
	if err != nil {
		return false
	}
	defer t.Close()
	recovered := t.recover(ctx)
	if !recovered {
		return false
	}
	if t.state.Step == "" {
		_ = os.Remove(path) // It goes only if it is empty.
		return !exists(path)
	}
	if t.state.Released == t.repo().Resolve(ctx, t.ref()) {
		_ = t.reclaim(ctx) // Otherwise what was left goes on a branch of its own.
	}
	t.state.Message = leftoverMessage
	_, keep := t.save(ctx)
	if keep || exists(filepath.Join(t.state.GitDir, "locked")) {
		_ = t.begin(t.state.Step)
		return false
	}
	return t.remove(ctx)
}

// worktreesIn lists the worktrees in a night's folder, and those of which only the state is left.
func worktreesIn(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		name, isState := strings.CutSuffix(entry.Name(), stateSuffix)
		if isState || entry.IsDir() && !strings.HasSuffix(name, leftoverSuffix) {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Discard removes a worktree that has no work, and its branch unless that has commits.
func (t *Tree) Discard(ctx context.Context) {
	t.removeStaleLocks(ctx)
	// With this step recorded, the next process completes a removal that is cut short.
	if t.begin(stepSetup) != nil {
		return
	}
	repo := t.repo()
	if tip := repo.Resolve(ctx, t.ref()); tip != "" && !t.isAhead(ctx, tip) {
		_, _ = repo.Run(ctx, "update-ref", "-d", t.ref(), tip)
	}
	t.remove(ctx)
}

// remove deletes the folder, git's record of it and the state, and reports whether it did.
func (t *Tree) remove(ctx context.Context) bool {
	// A folder that is half deleted must not be committed as deletions.
	if t.begin(stepSetup) != nil || os.RemoveAll(t.path) != nil {
		return false
	}
	t.unregister(ctx)
	t.state = state{}
	return os.Remove(t.path+stateSuffix) == nil
}

// unregister deletes git's record of a worktree at this path whose folder is gone. It reads the
// records itself, because `git worktree` fails on one that a killed git left incomplete, and
// `git worktree prune` would also remove the user's.
func (t *Tree) unregister(ctx context.Context) {
	common := t.commonDir(ctx)
	night, err := os.Stat(filepath.Dir(t.path))
	if common == "" || err != nil {
		return
	}
	records, _ := os.ReadDir(filepath.Join(common, "worktrees"))
	for _, record := range records {
		// Git names a record after the worktree's folder, with a number added if that is taken.
		if !strings.HasPrefix(record.Name(), filepath.Base(t.path)) {
			continue
		}
		gitDir := filepath.Join(common, "worktrees", record.Name())
		content, _ := os.ReadFile(filepath.Join(gitDir, "gitdir"))
		link := filepath.FromSlash(strings.TrimSpace(string(content)))
		if link != "" && !filepath.IsAbs(link) {
			link = filepath.Join(gitDir, link)
		}
		parent, err := os.Stat(filepath.Dir(filepath.Dir(link)))
		if link == "" || err == nil && os.SameFile(parent, night) {
			_ = os.RemoveAll(gitDir)
		}
	}
}
