package item

import (
	"context"
	"errors"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/traces"
)

var errSkipped = errors.New("skipped")

// skipPoll is how often a running item looks for a request of `ledger skip`.
const skipPoll = 200 * time.Millisecond

// untilSkipped returns a context that ends with [errSkipped] when a person skips a night's item.
func (n *run) untilSkipped(ctx context.Context, it *Item) (_ context.Context, stop func()) {
	if it.Source != events.SourceNight {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	var look func()
	look = func() {
		if ctx.Err() != nil {
			return
		}
		if traces.TakeSkip(n.rec.Home, n.rec.Run, it.ID) {
			cancel(errSkipped)
		}
		time.AfterFunc(skipPoll, look)
	}
	first := time.AfterFunc(skipPoll, look)
	return ctx, func() {
		first.Stop()
		cancel(nil)
	}
}
