package batch

import (
	"context"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
)

const (
	// mostSlack is added to a long wait, since the server's clock may be behind ours.
	mostSlack = 30 * time.Second
	// lookEvery is how often a wait reads the log, for a cooldown that was cleared.
	lookEvery = 10 * time.Second
)

// worthWaiting returns the first reset that leaves time for an item that it holds back.
func (b *batch) worthWaiting(held []*events.Deferred) (first *events.Wait) {
	if !b.request.Settings.WaitForReset {
		return nil
	}
	for i, bar := range held {
		if bar == nil || bar.Until == nil || first != nil && !bar.Until.Before(first.Until.Time) {
			continue
		}
		if b.fits(b.waking(bar.Until.Time), b.queue[i].timeout) {
			first = &events.Wait{Agent: bar.Agent, Until: *bar.Until}
		}
	}
	return first
}

func (b *batch) waking(reset time.Time) time.Time {
	return reset.Add(min(mostSlack, reset.Sub(b.rec.Now())/10))
}

// sleep waits for a reset by the wall clock, and returns the batch's end if that comes
// first. A single timer would fire late after the machine has slept.
func (b *batch) sleep(ctx context.Context, wait events.Wait) *events.BatchEnd {
	if end := b.stopped(ctx); end != nil {
		return end
	}
	b.rec.Record(wait)
	wake := b.waking(wait.Until.Time)
	var looked time.Duration
	for meter := clock.NewMeter(b.rec.Clock); b.rec.Now().Before(wake); meter.Tick() {
		select {
		case <-ctx.Done():
		case <-b.rec.Clock.After(clock.Poll):
		}
		if end := b.stopped(ctx); end != nil {
			return end
		}
		if meter.Elapsed() >= looked+lookEvery && b.rec.Now().Before(wait.Until.Time) {
			if looked = meter.Elapsed(); b.released(ctx) {
				return nil
			}
		}
	}
	return nil
}

// released reports whether some item has an agent again.
func (b *batch) released(ctx context.Context) bool {
	b.runner.Refresh(ctx)
	return slices.ContainsFunc(b.queue, func(item queued) bool {
		agent, _ := b.runner.PickAgent(item.Turn)
		return agent.Name != ""
	})
}
