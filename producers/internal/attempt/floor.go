package attempt

import (
	"context"
	"errors"
	"os"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/traces"
)

// The night's items and scheduled tasks take turns at the floor. Whoever waits for it holds
// the door, so that one who has just left the floor cannot take it again at once.
const floor, door = "floor", "door"

// AcquireWorkLock waits until no other item or task is at work, or until stop says so. It does not
// wait for longer than the other could rightly take: two at once are a smaller harm than none.
// The caller may take as long as patience, and then calls release.
func (r *Runner) AcquireWorkLock(ctx context.Context, patience time.Duration, stop func() bool) (release func(), waited bool) {
	dir := r.rec.Home
	queue, _ := traces.Acquire(ctx, dir, door, time.Second)
	defer queue.Release()
	var holder traces.Holder
	for meter := clock.NewMeter(r.rec.Clock); ; meter.Tick() {
		lock, err := traces.Acquire(ctx, dir, floor, 0)
		if !errors.Is(err, traces.ErrHeld) {
			// The rest is for git, and for ending a child.
			traces.Describe(dir, floor, traces.Holder{PID: os.Getpid(), Patience: patience + 10*time.Minute, Token: events.NewID()})
			return lock.Release, waited
		}
		if now := traces.HolderOf(dir, floor); now.Token != holder.Token && now.Token != "" {
			holder, meter = now, clock.NewMeter(r.rec.Clock)
		}
		if holder.Token != "" && holder.Token == r.frozen || meter.Elapsed() > max(holder.Patience, time.Minute) {
			r.frozen = holder.Token
			return func() {}, waited
		}
		if waited = true; stop() || !clock.Wait(ctx, r.rec.Clock, 50*time.Millisecond) {
			return func() {}, waited
		}
	}
}
