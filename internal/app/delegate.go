package app

import (
	"context"
	"errors"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/delegate"
)

// Delegation is a piece of work that is given as text, in a folder.
type Delegation struct {
	Prompt, Dir string
	// These may be empty.
	Agent   string
	Kind    events.Kind
	Timeout time.Duration
}

// DelegateText is [Delegate] for a caller that has no files to attach. The call counts as unattended
// if an agent of ledger's own may have made it.
func DelegateText(ctx context.Context, w *workspace.Workspace, d Delegation, observe Observer) (delegate.Result, error) {
	if broken, ok := errors.AsType[*config.Error](w.Broken); ok && !broken.OnlyChannels {
		return delegate.Result{}, broken
	}
	request := delegate.Request{Origin: events.OriginInteractive, Kind: d.Kind, Agent: d.Agent, Timeout: d.Timeout, Retries: delegate.Retries}
	if CallingItem(ctx, w) != "" {
		request.Origin = events.OriginUnattended
	}
	err := request.Read(w.Config, strings.NewReader(d.Prompt), nil)
	if err == nil {
		request.Dir, err = usableFolder(w, d.Dir)
	}
	if err != nil {
		return delegate.Result{}, UsageError{err}
	}
	return Delegate(ctx, w, request, observe), nil
}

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
