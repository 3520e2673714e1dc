package item

import (
	"context"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/projectors/queue"
)

// lookEvery is how often a wait reads the log, for a cooldown that was cleared.
const lookEvery = 10 * time.Second

// sleep waits for a reset, or until the queue has something else to do. It polls the wall
// clock, since a single timer would fire late after the machine has slept.
func (n *run) sleep(ctx context.Context, wait queue.Decision) {
	n.rec.Record(events.Wait{Agent: wait.Agent, Until: events.At(wait.Until)})
	var looked time.Duration
	for meter := clock.NewMeter(n.rec.Clock); n.rec.Now().Before(wait.Wake); meter.Tick() {
		select {
		case <-ctx.Done():
		case <-n.rec.Clock.After(clock.Poll):
		}
		if ctx.Err() != nil || traces.Stopped(n.rec.Home) {
			return
		}
		if meter.Elapsed() >= looked+lookEvery && n.rec.Now().Before(wait.Until) {
			looked = meter.Elapsed()
			decision := n.decide(ctx)
			if decision.Action == queue.Start || decision.Action == queue.End {
				return
			}
		}
	}
}

func (n *run) deferAll(holds []queue.Hold) {
	for _, hold := range holds {
		it := n.items[hold.Item]
		n.queue.Remove(it.ID)
		if hold.KeepsOutcome || n.AlreadyDeferred && it.Last == nil {
			continue
		}
		it.Deferred = new(deferralOf(it, hold))
		n.rec.Record(*it.Deferred)
	}
}

func deferralOf(it *Item, hold queue.Hold) events.Deferred {
	if hold.Until.IsZero() {
		return it.deferral(hold.Agent, hold.Reason, nil)
	}
	return it.deferral(hold.Agent, hold.Reason, new(events.At(hold.Until)))
}
