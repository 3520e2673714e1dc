package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/internal/worktree"
)

// prune ends the processes and saves the work that killed commands left. It then removes the
// output and the worktrees of nights that are past their retention.
func prune(ctx context.Context, w *workspace.Workspace) {
	proc.EndOrphans(w.Home)
	nights, _ := os.ReadDir(w.Home.Worktrees())
	for _, night := range nights {
		worktree.RecoverAll(ctx, w.Home.Worktrees(night.Name()), w.Config.Environ())
	}
	lock := traces.ReadRunLock(w.Home)
	running := func(folder string) bool { return lock != nil && lock.Held && lock.Night == filepath.Base(folder) }
	for _, folder := range slices.DeleteFunc(w.Expired(ctx, w.Home.Output()), running) {
		_ = os.RemoveAll(folder) // What is in use goes next time.
	}
	for _, folder := range slices.DeleteFunc(w.Expired(ctx, w.Home.Worktrees()), running) {
		worktree.Prune(ctx, folder, w.Config.Environ())
	}
}
