package app

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/internal/worktree"
)

// prune ends the processes that killed commands left, and saves their work. It then removes the
// output and the worktrees of nights that are past their retention.
func prune(ctx context.Context, w *workspace.Workspace) {
	proc.EndOrphans(w.Home)
	nights, _ := os.ReadDir(w.Home.Worktrees())
	for _, night := range nights {
		worktree.RecoverAll(ctx, w.Home.Worktrees(night.Name()), w.Config.Environ())
	}
	if len(nights) > 0 {
		landing.Repair(ctx, w)
	}
	lock := runningLock(w)
	running := func(folder string) bool { return lock != nil && lock.Night == filepath.Base(folder) }
	for _, folder := range slices.DeleteFunc(w.Expired(ctx, w.Home.Output()), running) {
		_ = os.RemoveAll(folder) // The next call removes a file that is in use now.
	}
	for _, folder := range slices.DeleteFunc(w.Expired(ctx, w.Home.Worktrees()), running) {
		worktree.Prune(ctx, folder, w.Config.Environ())
	}
}
