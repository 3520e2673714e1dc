package attempt

import (
	"context"
	"errors"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/worktree"
)

// inWorktree runs a program on the item's branch, and commits what it leaves there,
// however it ends.
func (a *attempt) inWorktree(ctx context.Context) {
	lasting := context.WithoutCancel(ctx)
	a.work.Fault = a.openWorktree(ctx)
	if a.tree != nil {
		defer a.tree.Close()
	}
	if a.work.Fault != nil {
		a.failToLaunch(a.work.Fault)
		if a.tree != nil && a.tree.Fresh {
			a.tree.Discard(lasting)
		}
		if ctx.Err() != nil {
			a.end(events.StatusInterrupted, "", "")
		}
		return
	}
	a.runProgram(ctx)
	a.exit.Branch = a.tree.Save(lasting)
	if a.exit.Status == events.StatusSuccess && a.work.Check != "" {
		_ = a.tree.BeginCheck(lasting)
		a.check(ctx)
		a.tree.EndCheck(lasting)
	}
	// A session is resumed from its folder, so that stays even with no work in it.
	if a.exit.Branch == nil && a.exit.Resume == "" {
		a.tree.Discard(lasting)
	}
}

func (a *attempt) openWorktree(ctx context.Context) (err error) {
	lang := a.rec.Config.Lang
	a.tree, err = worktree.Open(ctx, a.work.Dir, a.rec.Home.Worktrees(a.rec.NightName, a.work.ID), a.branch, a.rec.Config.Environ())
	switch {
	case errors.Is(err, worktree.ErrNoRepository), errors.Is(err, worktree.ErrNoCommit):
		return errors.New(lang.F("%s is not committed to a git repository; correct the workdir, or set night.worktree = false",
			"%s は git リポジトリにコミットされていません。workdir を直すか、night.worktree = false にしてください", a.work.Dir))
	case err != nil:
		return errors.New(lang.F("no worktree could be made (%v); mend that, or set night.worktree = false",
			"worktree を作れません（%v）。原因を取り除くか、night.worktree = false にしてください", err))
	}
	a.work.Dir = a.tree.Dir
	if a.tree.Fresh && a.night.WorktreeSetup != "" {
		if failure := a.step(ctx, a.night.WorktreeSetup, "setup"); failure != "" {
			return errors.New("night.worktree_setup " + failure)
		}
	}
	if a.tree.Fresh {
		if err := a.tree.EndSetup(ctx); err != nil {
			return err
		}
	}
	return a.tree.BeginAgent(ctx, a.work.Title, a.agent.Name)
}
