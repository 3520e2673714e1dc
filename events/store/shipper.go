package store

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/events/store/internal/stream"
)

const (
	// The shipper pauses after each batch, so that a busy writer's events gather into the next.
	// The embedded server syncs about ten times for a batch of any size, so its pause
	// is repeated until one passes without an append, or they add up to maxPause.
	minPause  = 50 * time.Millisecond
	maxPause  = 800 * time.Millisecond
	retryShip = 5 * time.Second
)

// shipper ships this process's appends in the background.
type shipper struct {
	dirty   map[journal.Key]bool // guarded by Log.mu
	appends atomic.Int64
	wake    chan struct{}
	finish  chan struct{}
	done    chan struct{}
	abort   context.CancelFunc
}

func newShipper(abort context.CancelFunc) *shipper {
	return &shipper{dirty: map[journal.Key]bool{}, wake: make(chan struct{}, 1), finish: make(chan struct{}), done: make(chan struct{}), abort: abort}
}

// shipSoon marks a night for shipping. The caller holds l.mu.
func (l *Log) shipSoon(key journal.Key) {
	if l.shipper == nil {
		ctx, abort := context.WithCancel(context.Background())
		l.shipper = newShipper(abort)
		go l.keepShipping(ctx, l.shipper)
	}
	l.shipper.dirty[key] = true
	l.shipper.appends.Add(1)
	select {
	case l.shipper.wake <- struct{}{}:
	default:
	}
}

func (l *Log) keepShipping(ctx context.Context, s *shipper) {
	defer close(s.done)
	behind := l.Shared()
	for {
		finishing := false
		select {
		case <-s.wake:
		case <-s.finish:
			finishing = true
		}
		shipped := l.shipDirty(ctx, s)
		if finishing {
			return
		}
		step, longest := minPause, maxPause
		if l.Shared() {
			longest = minPause
		}
		if !shipped {
			step, longest = retryShip, retryShip
			behind = l.Shared()
		} else if behind {
			behind = false
			go func() { _ = l.CatchUp(ctx) }() // An error shows in Health, and the next process continues.
		}
		finishing = s.pause(step, longest)
		if finishing && !shipped {
			return
		}
	}
}

// pause waits until a step has passed without an append, for at most longest, or until the shipper is to finish.
func (s *shipper) pause(step, longest time.Duration) (finishing bool) {
	for waited := time.Duration(0); waited < longest; waited += step {
		before := s.appends.Load()
		select {
		case <-time.After(step):
		case <-s.finish:
			return true
		}
		if s.appends.Load() == before {
			break
		}
	}
	return false
}

func (l *Log) shipDirty(ctx context.Context, s *shipper) (ok bool) {
	l.mu.Lock()
	keys := slices.SortedFunc(maps.Keys(s.dirty), journal.Key.Compare)
	clear(s.dirty)
	l.mu.Unlock()
	for i, key := range keys {
		err := l.withWait(ctx, l.shortWait, func(ctx context.Context, c *stream.Conn) error { return l.shipInOrder(ctx, c, key) })
		if err != nil {
			l.mu.Lock()
			defer l.mu.Unlock()
			for _, key := range keys[i:] {
				l.shipSoon(key)
			}
			return false
		}
	}
	return true
}

// LeaveShipping keeps [Log.Close] from shipping what was appended so far, for a process whose parent reads
// the night next. It does nothing on a cluster, where other hosts wait for the events, or while the journal lacks some.
func (l *Log) LeaveShipping() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.shipper != nil && !l.Shared() && len(l.unwritten) == 0 {
		clear(l.shipper.dirty)
	}
}

// stop ships what is left, for as long as ctx lasts.
func (s *shipper) stop(ctx context.Context) {
	select {
	case <-s.finish:
		return
	default:
		close(s.finish)
	}
	select {
	case <-s.done:
	case <-ctx.Done():
	}
	s.abort()
}
