package dispatch

import (
	"context"
	"errors"
	"os"
	"strconv"
	"sync"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
)

const (
	// overtime is how long past its task's timeout a dispatcher may make no progress.
	overtime = 2 * time.Hour
	// beat is how often it looks at its own progress, in real time.
	beat = 500 * time.Millisecond
)

// post is the right to dispatch.
type post struct {
	rec  *workspace.Recorder
	lock *traces.Lock
	done chan struct{}

	mu      sync.Mutex
	overdue time.Time
}

// takePost returns [traces.ErrHeld] if a sound dispatcher is at work. One that hangs is ended.
func takePost(ctx context.Context, rec *workspace.Recorder, hung func()) (*post, error) {
	// The wait outlasts a verifier, which tries the lock to see if it is held.
	lock, err := traces.Acquire(ctx, rec.Home, traces.Dispatcher, 50*time.Millisecond)
	if errors.Is(err, traces.ErrHeld) {
		pid := hanging(ctx, rec)
		if pid == 0 {
			return nil, err
		}
		proc.Kill(pid)
		lock, err = traces.Acquire(ctx, rec.Home, traces.Dispatcher, 10*time.Second)
		if errors.Is(err, traces.ErrHeld) {
			return nil, err
		}
		rec.Record(events.Snag{Reason: events.ReasonHung, Subject: strconv.Itoa(pid)})
	}
	// In a home that cannot be written there is no lock, and the tasks still run.
	p := &post{rec: rec, lock: lock, done: make(chan struct{})}
	p.progress(0)
	go p.watch(hung)
	return p, nil
}

// hanging returns the pid of a dispatcher that is overdue, or 0. One that the machine has
// just woken is given the time to notice.
func hanging(ctx context.Context, rec *workspace.Recorder) int {
	holder := traces.HolderOf(rec.Home, traces.Dispatcher)
	if !holder.Hung(rec.Now(), rec.Shifted()) {
		return 0
	}
	select {
	case <-ctx.Done():
		return 0
	case <-time.After(6 * beat):
	}
	if traces.HolderOf(rec.Home, traces.Dispatcher) != holder || !traces.Held(rec.Home, traces.Dispatcher) {
		return 0
	}
	return holder.PID
}

// progress says that the next step may take this long.
func (p *post) progress(timeout time.Duration) {
	p.postpone(func(time.Time) time.Time { return p.rec.Now().Add(timeout + overtime) })
}

func (p *post) postpone(to func(time.Time) time.Time) time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	if overdue := to(p.overdue).Truncate(time.Second); !overdue.Equal(p.overdue) {
		p.overdue = overdue
		traces.Describe(p.rec.Home, traces.Dispatcher, traces.Holder{PID: os.Getpid(), Overdue: overdue.UTC(), Shifted: p.rec.Shifted()})
	}
	return p.overdue
}

// watch keeps a sleep of the machine from counting. It also ends a hung dispatcher under
// the schedulers that start no second one while it lives.
func (p *post) watch(hung func()) {
	for meter := clock.NewMeter(p.rec.Clock); ; {
		select {
		case <-p.done:
			return
		case <-time.After(beat):
		}
		now, slept := p.rec.Now(), meter.Tick()
		overdue := p.postpone(func(overdue time.Time) time.Time { return overdue.Add(slept) })
		if now.After(overdue) {
			hung()
			return
		}
	}
}

func (p *post) leave() {
	close(p.done)
	p.lock.Release()
}
