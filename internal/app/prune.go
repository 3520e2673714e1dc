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
	pruneOutput(ctx, w)
	for _, folder := range expired(ctx, w, w.Home.Worktrees()) {
		worktree.Prune(ctx, folder, w.Config.Environ())
	}
}

func pruneOutput(ctx context.Context, w *workspace.Workspace) {
	for _, folder := range expired(ctx, w, w.Home.Output()) {
		_ = os.RemoveAll(folder) // The next call removes a file that is in use now.
	}
}

// expired returns the folders in dir of the nights that are past their retention, and are not running.
func expired(ctx context.Context, w *workspace.Workspace, dir string) []string {
	lock := runningLock(w)
	return slices.DeleteFunc(w.Expired(ctx, dir), func(folder string) bool { return lock != nil && lock.Night == filepath.Base(folder) })
}
