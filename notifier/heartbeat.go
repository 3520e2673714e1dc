package notifier

import (
	"context"
	"net/http"
	"net/url"

	"nightledger.example/ledger/internal/workspace"
)

// Beat pings the heartbeat, if there is one, or its /fail while a verdict is owed.
// A monitor on another machine then tells of a dead machine or a dead channel.
func Beat(ctx context.Context, w *workspace.Workspace, settled bool) error {
	if w.Config.Heartbeat == "" {
		return nil
	}
	address, err := url.Parse(w.Config.Heartbeat)
	if err != nil {
		return withoutAddress(err)
	}
	if !settled {
		address = address.JoinPath("fail")
	}
	ctx, cancel := context.WithTimeout(ctx, tryTime)
	defer cancel()
	return deliver(ctx, w.Clock, http.MethodGet, address.String(), nil)
}
