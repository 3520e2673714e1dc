package item

import (
	"context"
	"errors"
	"os"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/traces"
)

// The night's items and scheduled tasks take turns at the work lock. A process that waits for it
// holds the queue lock, so that the one that has just released it cannot take it again at once.
// The names on disk are those of format 1.
const workLock, queueLock = "floor", "door"

// takeTurn takes the work lock for an item. Items that run at once share it.
func (n *run) takeTurn(ctx context.Context, it *Item) (waited bool) {
	maxHold := n.longest(it, it.Timeout)
	if n.releaseWorkLock != nil {
		n.announceHold(maxHold)
		return false
	}
	n.releaseWorkLock, waited = n.acquireWorkLock(ctx, maxHold, func() bool {
		n.Heartbeat(0)
		return n.ending(ctx)
	})
	return waited
}

// endTurn releases the work lock, unless an item is running.
func (n *run) endTurn() {
	if n.releaseWorkLock != nil && n.workers == 0 {
		n.releaseWorkLock()
		n.releaseWorkLock = nil
	}
}

func (r *Runner) announceHold(maxHold time.Duration) {
	// The extra time is for git, and for ending a child.
	traces.Describe(r.rec.Home, workLock, traces.Holder{PID: os.Getpid(), MaxHold: maxHold + 10*time.Minute, Token: events.NewID()})
}

// acquireWorkLock waits until no other item or task is at work, or until stop returns true. It goes
// ahead without the lock once the holder is past the time that it announced: two at once do less
// harm than none. The caller announces maxHold, and calls release when it is done.
func (r *Runner) acquireWorkLock(ctx context.Context, maxHold time.Duration, stop func() bool) (release func(), waited bool) {
	dir := r.rec.Home
	waiting, _ := traces.Acquire(ctx, dir, queueLock, time.Second)
	defer waiting.Release()
	var holder traces.Holder
	for meter := clock.NewMeter(r.rec.Clock); ; meter.Tick() {
		lock, err := traces.Acquire(ctx, dir, workLock, 0)
		if !errors.Is(err, traces.ErrHeld) {
			r.announceHold(maxHold)
			return lock.Release, waited
		}
		if now := traces.HolderOf(dir, workLock); now.Token != holder.Token && now.Token != "" {
			holder = now
			meter = clock.NewMeter(r.rec.Clock)
		}
		if holder.Token != "" && holder.Token == r.frozenHolder || meter.Elapsed() > max(holder.MaxHold, time.Minute) {
			r.frozenHolder = holder.Token
			return func() {}, waited
		}
		waited = true
		if stop() {
			return func() {}, waited
		}
		slept := clock.Wait(ctx, r.rec.Clock, 50*time.Millisecond)
		if !slept {
			return func() {}, waited
		}
	}
}
