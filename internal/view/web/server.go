// Package web serves a home's log as pages, to read only. It records nothing.
package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/view/metrics"
	"nightledger.example/ledger/internal/view/page"
	"nightledger.example/ledger/internal/workspace"
)

// Server serves one home.
type Server struct {
	Workspace *workspace.Workspace
	Access

	mu sync.Mutex
	// changed is closed and replaced at each event.
	changed chan struct{}
}

// Serve serves until ctx ends.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	s.changed = make(chan struct{})
	go func() {
		// Ask for the last existing event too, so open pages refresh once following has begun.
		_ = s.Workspace.Log.Follow(ctx, 1, func(events.Event) bool { return true }, func(events.Event) error {
			s.mu.Lock()
			defer s.mu.Unlock()
			close(s.changed)
			s.changed = make(chan struct{})
			return nil
		})
	}()
	mux := http.NewServeMux()
	for pattern, view := range map[string]view{
		"/{$}": calendar, "/night/{night}": namedNight, "/tonight": tonight, "/trends": trends,
	} {
		mux.HandleFunc("GET "+pattern, s.handler(view))
		mux.HandleFunc("GET /hosts/{host}"+pattern, s.handler(ofHost(view)))
	}
	for pattern, view := range map[string]view{"/schedule": schedule, "/hosts": hosts, "/": notFound} {
		mux.HandleFunc("GET "+pattern, s.handler(view))
	}
	mux.Handle("GET /assets/{file}", http.StripPrefix("/assets/", http.FileServerFS(page.Assets())))
	mux.HandleFunc("GET /events", s.stream)
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		_, _ = w.Write(metrics.Render(r.Context(), s.Workspace))
	})
	server := &http.Server{Handler: s.guard(mux), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("serve: %w", err)
	}
	return nil
}

// refreshInterval is how often a page refreshes without an event. That extends a silent item's bar, and
// shows a run that died.
const refreshInterval = 15 * time.Second

// stream sends a server-sent event whenever the page may have changed. A slow reader gets fewer.
func (s *Server) stream(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for message := "retry: 2000\n\n"; ; message = "data: changed\n\n" {
		s.mu.Lock()
		changed := s.changed
		s.mu.Unlock()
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
