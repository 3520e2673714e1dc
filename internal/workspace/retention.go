package workspace

import (
	"context"
	"os"
	"time"

	"nightledger.example/ledger/events"
)

// Prune removes the output of nights that are older than the retention. Events are
// never dropped. A rehearsal, whose date means nothing, removes only a rehearsal's.
func (w *Workspace) Prune(ctx context.Context) {
	if w.Config.Retention == 0 || w.Broken != nil {
		return
	}
	oldest := w.Now().Add(-w.Config.Retention).Format(time.DateOnly)
	entries, _ := os.ReadDir(w.Home.Output())
	for _, entry := range entries {
		night := entry.Name()
		if !events.ValidNight(night) || night >= oldest || w.Shifted() && len(events.Real(w.Night(ctx, night))) > 0 {
			continue
		}
		_ = os.RemoveAll(w.Home.Output(night)) // What is in use goes next time.
	}
}
