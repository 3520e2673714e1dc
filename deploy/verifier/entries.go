package verifier

import (
	"context"
	"fmt"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
)

// entries is the part of a probe that describes the install.
type entries struct {
	deployment  *events.Deployment
	undescribed string
}

func lookAtEntries(ctx context.Context, w *workspace.Workspace, name string) (seen *entries) {
	// A panic while reading the scheduler must not stop the message.
	defer func() {
		if fault := recover(); fault != nil {
			seen = &entries{undescribed: fmt.Sprint("a fault in ledger itself: ", fault)}
		}
	}()
	seen = &entries{}
	installed, err := deploy.Load(w.Home)
	if err != nil {
		seen.undescribed = err.Error()
	}
	due, _ := w.Config.Nights().Named(name)
	found := events.Deployment{Entries: []events.Entry{}}
	if installed != nil {
		found = installed.Inspect(ctx, w, due)
	}
	lookBack(ctx, w, due, &found)
	if w.Config.ChannelsKept {
		found.LostChannels = w.Home.Settings()
	}
	if installed != nil || len(found.Untold) > 0 || found.LostChannels != "" {
		seen.deployment = &found
	}
	return seen
}
