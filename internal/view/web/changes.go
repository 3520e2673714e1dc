package web

import (
	"context"
	"io"
	"net/http"
	"sync"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
)

// changes tells open pages that the log has a new event. Its zero value is ready for use.
type changes struct {
	mu sync.Mutex
	// next is closed at the next event. It is nil while nobody waits.
	next chan struct{}
}

func (c *changes) follow(ctx context.Context, w *workspace.Workspace) {
	// Ask for the last existing event too, so open pages refresh once following has begun.
	_ = w.Log.Follow(ctx, 1, func(events.Event) bool { return true }, func(events.Event) error {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.next != nil {
			close(c.next)
			c.next = nil
		}
		return nil
	})
}

func (c *changes) nextEvent() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.next == nil {
		c.next = make(chan struct{})
	}
	return c.next
}

// refreshInterval is how often a page refreshes without an event. That extends a silent item's bar, and
// shows a run that died.
const refreshInterval = 15 * time.Second

// stream sends a server-sent event whenever the page may have changed. A slow reader gets fewer.
func (c *changes) stream(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for message := "retry: 2000\n\n"; ; message = "data: changed\n\n" {
		changed := c.nextEvent()
		_, err := io.WriteString(w, message)
		if err == nil {
			err = http.NewResponseController(w).Flush()
		}
		if err != nil || r.Method == http.MethodHead {
			return
		}
		select {
		case <-r.Context().Done():
			return
		case <-changed:
		case <-time.After(refreshInterval):
		}
	}
}
