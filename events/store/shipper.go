package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/events/store/internal/stream"
)

const (
	// The shipper pauses after each batch, so that a busy writer's events gather into the next.
	// The embedded server syncs about ten times for a batch of any size, so its pause
	// grows for as long as the writer stays busy.
	minPause  = 50 * time.Millisecond
	maxPause  = 800 * time.Millisecond
	retryShip = 5 * time.Second
)

// shipper ships this process's appends in the background.
type shipper struct {
	dirty  map[journal.Key]bool // guarded by Log.mu
	wake   chan struct{}
	finish chan struct{}
	done   chan struct{}
	abort  context.CancelFunc
}

// shipSoon marks a night for shipping. The caller holds l.mu.
func (l *Log) shipSoon(key journal.Key) {
	if l.shipper == nil {
		ctx, abort := context.WithCancel(context.Background())
		l.shipper = &shipper{map[journal.Key]bool{}, make(chan struct{}, 1), make(chan struct{}), make(chan struct{}), abort}
		go l.keepShipping(ctx, l.shipper)
	}
	l.shipper.dirty[key] = true
	select {
	case l.shipper.wake <- struct{}{}:
	default:
	}
}

func (l *Log) keepShipping(ctx context.Context, s *shipper) {
	defer close(s.done)
	behind := l.Shared()
	pause := minPause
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
		wait := pause
		if !shipped {
			wait = retryShip
			behind = l.Shared()
		} else if behind {
			behind = false
			go func() { _ = l.CatchUp(ctx) }() // An error shows in Health, and the next process continues.
		}
		select {
		case <-time.After(wait):
		case <-s.finish:
			if shipped {
				l.shipDirty(ctx, s)
			}
			return
		}
		if len(s.wake) > 0 && !l.Shared() {
			pause = min(4*pause, maxPause)
		} else {
			pause = minPause
		}
	}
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
