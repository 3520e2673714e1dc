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
		if events.ValidNight(night) && night < oldest && (!w.Shifted() || len(events.Real(w.Night(ctx, night))) == 0) {
			folders = append(folders, filepath.Join(dir, night))
		}
	}
	return folders
}
