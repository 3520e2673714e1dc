package workspace

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"nightledger.example/ledger/events"
)

// Expired returns the folders in dir that are named after nights older than the retention. A rehearsal's
// date means nothing, so for a rehearsal it returns only nights without real events.
func (w *Workspace) Expired(ctx context.Context, dir string) (folders []string) {
	if w.Config.Retention == 0 || w.Broken != nil {
		return nil
	}
	oldest := w.Now().Add(-w.Config.Retention).Format(time.DateOnly)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		night := entry.Name()
		if events.ValidNight(night) && night < oldest && (!w.Shifted() || !w.hasRealEvents(ctx, night)) {
			folders = append(folders, filepath.Join(dir, night))
		}
	}
	return folders
}

// hasRealEvents surveys the night, since reading it would make the server load an old block.
func (w *Workspace) hasRealEvents(ctx context.Context, night string) bool {
	var types []events.Type
	for _, body := range events.Bodies() {
		types = append(types, body.Type())
	}
	for all := range w.Log.Survey(ctx, w.Config.Host, []string{night}, types...) {
		if len(all) > 0 {
			return len(events.Real(all)) > 0
		}
	}
	// A later release may have recorded types that the survey does not know.
	return len(events.Real(w.Night(ctx, night))) > 0
}
