package workspace

import (
	"context"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/projectors/cooldown"
)

const limitsCheckpoint = "limits-1"

// nightLimits is a night's limits and clearings, as of a size of its journal. Limits that have
// ended are kept too, because the clock may be set back.
type nightLimits struct {
	Bytes  int64          `json:"bytes"`
	Events []events.Event `json:"events,omitempty"`
}

// settledLimits returns the limits and clearings of the settled nights in which a limit that still
// holds may have begun. It reads only the nights whose size is not the one in its checkpoint.
func (w *Workspace) settledLimits(ctx context.Context) (all []events.Event) {
	var saved map[string]nightLimits
	if _, ok := w.loadCheckpoint(limitsCheckpoint, nil, &saved); !ok {
		saved = nil
	}
	current := map[string]nightLimits{}
	var stale []string
	for offset := -cooldown.Days; offset < -unsettledDays; offset++ {
		size := w.Log.SizeOf(w.Config.Host, w.Day(offset))
		limits := saved[size.Night]
		// Without a journal, only the stream can tell what a night has.
		if size.Bytes == 0 || limits.Bytes != size.Bytes {
			limits = nightLimits{Bytes: size.Bytes}
			stale = append(stale, size.Night)
		}
		if size.Bytes > 0 {
			current[size.Night] = limits
		}
		all = append(all, limits.Events...)
	}
	changed := false
	next := 0
	for read := range w.Log.Survey(ctx, w.Config.Host, stale, cooldown.Types()...) {
		night := stale[next]
		next++
		read = slices.DeleteFunc(w.Decisive(read), func(e events.Event) bool { return !changesCooldowns(e) })
		all = append(all, read...)
		if limits, ok := current[night]; ok {
			current[night] = nightLimits{limits.Bytes, read}
			changed = true
		}
	}
	if changed {
		w.saveCheckpoint(ctx, limitsCheckpoint, w.Day(-unsettledDays), nil, current)
	}
	return all
}

func changesCooldowns(e events.Event) bool {
	deferred, ok := e.Data.(events.Deferred)
	return ok && deferred.Reason == events.ReasonLimit || e.Data.Type() == events.TypeCleared
}
