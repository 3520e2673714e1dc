package store

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"nightledger.example/ledger/events/store/internal/stream"
)

// inStream counts the night's messages, and ships nothing.
func (h *home) inStream(l *Log) (n int) {
	h.must(l.withLongWait(h.Context(), func(ctx context.Context, c *stream.Conn) error {
		all, err := c.Read(ctx, filterOf(key), 0)
		n = len(all)
		return err
	}))
	return n
}

func TestAWriterThatNeverPausesStillShips(t *testing.T) {
	h := newHome(t)
	h.use(func(l *Log) {
		l.shortWait = workLimit
		limit := time.After(workLimit)
		for first := 0; ; {
			h.must(l.Append(said(night, "busy")))
			if n := h.inStream(l); first == 0 {
				first = n
			} else if n > first {
				return
			}
			select {
			case <-limit:
				t.Fatalf("the stream stays at %d events", first)
			case <-time.After(minPause / 10):
			}
		}
	})
}

func TestLeaveShippingLeavesOnlyWhatTheJournalHas(t *testing.T) {
	for name, want := range map[string]int{"a sound journal": 0, "a journal that refuses": 1} {
		h := newHome(t)
		if want > 0 {
			h.must(os.WriteFile(filepath.Join(h.dir, "journal"), nil, 0o600))
		}
		h.use(func(l *Log) {
			l.shortWait = workLimit
			// This shipper starts only after the call, as if it had been pausing.
			s := newShipper(func() {})
			l.shipper = s
			_ = l.Append(said(night, "last")) // The second case fails here.
			l.LeaveShipping()
			go l.keepShipping(t.Context(), s)
		})
		h.use(func(l *Log) {
			if got := h.inStream(l); got != want {
				t.Errorf("with %s, the stream has %d events, want %d", name, got, want)
			}
			if all := l.Night(t.Context(), host, night); len(all) != 1 {
				t.Errorf("with %s, the next reader gets %v", name, all)
			}
		})
	}
}
