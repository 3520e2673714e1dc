package app

import (
	"context"
	"os"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
)

// CallingItem returns the item whose agent may have started this process, or "" if none can have. An agent
// need not pass LEDGER_ITEM on to its MCP servers, so any agent that is running on this host counts.
func CallingItem(ctx context.Context, w *workspace.Workspace) string {
	if item := os.Getenv("LEDGER_ITEM"); item != "" {
		return item
	}
	alive := OwnHost(w).liveness(JudgedNight{})
	// Work may have begun in the night before.
	for _, night := range []string{w.Tonight(), addNights(w.Tonight(), -1)} {
		ended := map[string]bool{}
		for _, e := range slices.Backward(w.Log.Skim(ctx, w.Config.Host, night, events.TypeSpawn, events.TypeExit)) {
			switch data := e.Data.(type) {
			case events.Exit:
				ended[data.Attempt] = true
			case events.Spawn:
				if !ended[data.Attempt] && data.Source != events.SourceExec && alive(e, true) {
					return data.Item
				}
			}
		}
	}
	return ""
}
