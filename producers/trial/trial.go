// Package trial runs a project's check on a commit that is not checked out, as `ledger accept` needs.
package trial

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/internal/worktree"
	"nightledger.example/ledger/producers/internal/attempt"
)

// Check runs a project's setup and check in a new worktree of a commit. folder is the working
// folder, from the top of the repository. The error quotes the one that failed.
func Check(ctx context.Context, rec *workspace.Recorder, repo git.Dir, commit, folder string, project config.Project) error {
	top, remove, err := worktree.Trial(ctx, repo, rec.Home.Worktrees(rec.NightName), commit)
	if err != nil {
		return err
	}
	defer remove()
	dir := filepath.Join(top, filepath.FromSlash(folder))
	_ = os.MkdirAll(dir, 0o700) // The commit may have removed the folder.
	name := events.NewID()
	for _, step := range [][2]string{{"worktree_setup", project.WorktreeSetup}, {"check", project.Check}} {
		if step[1] == "" {
			continue
		}
		shell := attempt.Shell{Command: step[1], Dir: dir, Env: []string{attempt.CheckoutVariable + repo.Path}, Timeout: rec.Config.Night.Timeout, Output: name + "." + step[0]}
		if failure := shell.Quote(ctx, rec); failure != "" {
			return errors.New(rec.Config.Lang.F("%s fails on the result: %s", "取り込んだ結果で %s が失敗します: %s", project.Key(step[0]), failure))
		}
	}
	return nil
}
