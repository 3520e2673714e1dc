// Package web serves a home as pages. Looking at them records nothing. With [Access.Decide], their
// forms take a person's decisions.
package web

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/view/metrics"
	"nightledger.example/ledger/internal/view/page"
	"nightledger.example/ledger/internal/workspace"
)

// Server serves one home.
type Server struct {
	// Workspace gives the log. Each request reads the settings anew.
	Workspace *workspace.Workspace
	Access

	changes     changes
	submissions submissions
}

// Serve serves until ctx ends. That also stops a decision which is still running its check.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	if s.Decide && s.Token == "" {
		return errors.New("decisions need a token")
	}
	ctx, stop := context.WithCancel(ctx)
	defer s.submissions.wait()
	defer stop()
	go s.changes.follow(ctx, s.Workspace)
	server := &http.Server{
		Handler: s.guard(s.routes(ctx)), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute,
		// A page's git commands run beside the check of an accept.
		BaseContext: func(net.Listener) context.Context { return proc.AsBystander(ctx) },
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("serve: %w", err)
	}
	return nil
}

func (s *Server) routes(ctx context.Context) http.Handler {
	mux := http.NewServeMux()
	for pattern, view := range map[string]view{"/{$}": home, "/night/{night}": namedNight, "/tonight": tonight, "/trends": trends} {
		mux.HandleFunc("GET "+pattern, s.handler(view))
		mux.HandleFunc("GET /hosts/{host}"+pattern, s.handler(ofHost(view)))
	}
	for pattern, view := range map[string]view{"/review": review, "/queue": queue, "/diff/{night}/{attempt}": diff, "/schedule": schedule, "/hosts": hosts, "/": notFound} {
		mux.HandleFunc("GET "+pattern, s.handler(view))
	}
	for path, form := range forms {
		mux.HandleFunc("POST "+path, s.formHandler(ctx, form))
	}
	mux.Handle("GET /assets/{file}", http.StripPrefix("/assets/", http.FileServerFS(page.Assets())))
	mux.HandleFunc("GET /events", s.changes.stream)
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		_, _ = w.Write(metrics.Render(r.Context(), s.Workspace.Reloaded()))
	})
	return mux
}
