package workspace

import (
	"context"
	"slices"

	"nightledger.example/ledger/events"
)

// LastResult returns the newest exit that counts, or nil.
func (w *Workspace) LastResult(ctx context.Context, counts func(events.Event) bool) *events.Event {
	return w.last(ctx, events.TypeExit, counts)
}

// LastVerdict returns the last verdict of the newest night that has one, or nil.
func (w *Workspace) LastVerdict(ctx context.Context) *events.Event {
	return w.last(ctx, events.TypeVerdict, func(e events.Event) bool {
		_, ok := e.OwnVerdict()
		return ok
	})
}

// last searches backwards from the newest night, a few nights at a time.
func (w *Workspace) last(ctx context.Context, of events.Type, counts func(events.Event) bool) *events.Event {
	nights := w.Log.Nights(ctx, w.Config.Host, of)
	slices.Reverse(nights)
	for all := range w.Log.Survey(ctx, w.Config.Host, nights, of) {
		for _, e := range slices.Backward(w.Decisive(all)) {
			if counts(e) {
				return &e
			}
		}
	}
	return nil
}
