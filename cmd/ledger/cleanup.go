package main

import (
	"context"
	"os"

	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/internal/worktree"
)

// prune removes the output and the worktrees of nights that are past their retention.
func prune(ctx context.Context, w *workspace.Workspace) {
	for _, folder := range w.Expired(ctx, w.Home.Output()) {
		_ = os.RemoveAll(folder) // What is in use goes next time.
	}
	for _, folder := range w.Expired(ctx, w.Home.Worktrees()) {
		worktree.Prune(ctx, folder, w.Config.Environ())
	}
}
