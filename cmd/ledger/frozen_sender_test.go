//go:build !windows

package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"syscall"
	"testing"
)

func TestAFrozenSenderDoesNotSilenceVerify(t *testing.T) {
	for _, sender := range []string{"run", "verify", "dispatch"} {
		t.Run(sender, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, t.TempDir())
			var hold, held atomic.Bool
			channel := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if !hold.Swap(false) {
					s.hook.Config.Handler.ServeHTTP(w, r)
					return
				}
				_, _ = io.Copy(io.Discard, r.Body)
				held.Store(true)
				<-r.Context().Done()
			}))
			defer channel.Close()
			s.write("ledger.toml", fmt.Sprintf("timezone = 'Asia/Tokyo'\n[[notify]]\nurl = %q\n", channel.URL))
			s.write("todo.md", "- one\n  do succeed")
			if sender != "run" {
				s.hook.answer(http.StatusForbidden)
				s.ledger("run")
				s.hook.answer(http.StatusOK)
			}
			hold.Store(true)
			frozen := s.start(nil, sender)
			defer func() { _ = frozen.Process.Kill() }()
			s.until("the request", held.Load)
			s.must(frozen.Process.Signal(syscall.SIGSTOP))
			s.ledger("verify", "--scheduled", "--night", "2026-01-01")
			s.told("complete")
		})
	}
}
