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
	// hangGrace is how long past its task's timeout a dispatcher may make no progress.
	hangGrace = 2 * time.Hour
	// watchInterval is how often a dispatcher checks its own progress, in real time.
	watchInterval = 500 * time.Millisecond
)

// dispatchLock is held by the one running dispatcher. It publishes the deadline after which that
// dispatcher counts as hung.
type dispatchLock struct {
	rec  *workspace.Recorder
	lock *traces.Lock
	done chan struct{}

	mu      sync.Mutex
	overdue time.Time
}

// acquireLock returns [traces.ErrHeld] if a healthy dispatcher is running. It kills a hung one.
func acquireLock(ctx context.Context, rec *workspace.Recorder, hung func()) (*dispatchLock, error) {
	// The wait outlasts a verifier, which tries the lock to see if it is held.
	lock, err := traces.Acquire(ctx, rec.Home, traces.Dispatcher, 50*time.Millisecond)
	if errors.Is(err, traces.ErrHeld) {
		pid := hungPID(ctx, rec)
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
	l := &dispatchLock{rec: rec, lock: lock, done: make(chan struct{})}
	l.extendDeadline(0)
	go l.watch(hung)
	return l, nil
}

// hungPID returns the pid of a dispatcher that is past its deadline, or 0. It waits briefly, so
// that a dispatcher on a machine that has just woken can move its deadline.
func hungPID(ctx context.Context, rec *workspace.Recorder) int {
	holder := traces.HolderOf(rec.Home, traces.Dispatcher)
	if !holder.Hung(rec.Now(), rec.Shifted()) {
		return 0
	}
	select {
	case <-ctx.Done():
		return 0
	case <-time.After(6 * watchInterval):
	}
	if traces.HolderOf(rec.Home, traces.Dispatcher) != holder || !traces.Held(rec.Home, traces.Dispatcher) {
		return 0
	}
	return holder.PID
}

// extendDeadline allows the next step this much time.
func (l *dispatchLock) extendDeadline(timeout time.Duration) {
	l.setDeadline(func(time.Time) time.Time { return l.rec.Now().Add(timeout + hangGrace) })
}

func (l *dispatchLock) setDeadline(to func(time.Time) time.Time) time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	if overdue := to(l.overdue).Truncate(time.Second); !overdue.Equal(l.overdue) {
		l.overdue = overdue
		traces.Describe(l.rec.Home, traces.Dispatcher, traces.Holder{PID: os.Getpid(), Overdue: overdue.UTC(), Shifted: l.rec.Shifted()})
	}
	return l.overdue
}

// watch moves the deadline by the time that the machine sleeps, and calls hung once it has passed.
// Some schedulers start no second dispatcher while one is alive, so a hung one must end itself.
func (l *dispatchLock) watch(hung func()) {
	for meter := clock.NewMeter(l.rec.Clock); ; {
		select {
		case <-l.done:
			return
		case <-time.After(watchInterval):
		}
		now, slept := l.rec.Now(), meter.Tick()
		overdue := l.setDeadline(func(overdue time.Time) time.Time { return overdue.Add(slept) })
		if now.After(overdue) {
			hung()
			return
		}
	}
}

func (l *dispatchLock) release() {
	close(l.done)
	l.lock.Release()
}
