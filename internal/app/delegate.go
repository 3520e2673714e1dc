package app

import (
	"context"

	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/delegate"
)

// Delegate hands one piece of work to the agent that suits it.
func Delegate(ctx context.Context, w *workspace.Workspace, request delegate.Request, observe Observer) delegate.Result {
	result := delegate.Run(ctx, asideRecorder(w, observe), request)
	refreshLimitViews(context.WithoutCancel(ctx), w)
	return result
}

// ChooseAgent returns the kind of the work, and the agent that [Delegate] would give it to.
func ChooseAgent(ctx context.Context, w *workspace.Workspace, request delegate.Request, observe Observer) delegate.Choice {
	return delegate.Choose(ctx, asideRecorder(w, observe), request)
}
