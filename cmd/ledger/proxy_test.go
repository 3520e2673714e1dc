package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestTheProxyInSecretsCarriesMessagesPingsAndAPIModels(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	var mu sync.Mutex
	var carried []string
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		carried = append(carried, r.Method+" "+r.URL.Path)
		if r.Method == http.MethodConnect {
			w.WriteHeader(http.StatusProxyAuthRequired)
		}
		_, _ = fmt.Fprint(w, `{"choices": [{"message": {"content": "hello"}}]}`)
	}))
	defer proxy.Close()
	// Go uses no proxy for a loopback address. This one is not that, and still leads to the hook.
	target := strings.Replace(s.hook.Listener.Addr().String(), "127.0.0.1", "0.0.0.0", 1)
	s.write("ledger.toml", fmt.Sprintf(`timezone = 'Asia/Tokyo'
heartbeat = 'http://%[1]s/ping'
agents.groq = { base_url = 'http://%[1]s/v1' }
notify = [{ url = 'http://%[1]s/hook' }, { url = 'https://%[1]s/tls' }]`, target))
	secrets := fmt.Sprintf("GROQ_API_KEY=not-a-real-key\nHTTP_PROXY=%[1]s\nHTTPS_PROXY=%[1]s\n", proxy.URL)
	s.write("secrets.env", secrets)
	s.ledger("verify")
	s.ledger("delegate", "--agent", "groq", "say hello")
	mu.Lock()
	slices.Sort(carried)
	if got := strings.Join(carried, ", "); got != "CONNECT , GET /ping/fail, POST /hook, POST /v1/chat/completions" {
		t.Errorf("the proxy carried %s", got)
	}
	mu.Unlock()
	if status := s.ledger("status"); !strings.Contains(status, "the proxy refused the login") {
		t.Errorf("got %s", status)
	}
	s.told()
	s.write("secrets.env", secrets+"NO_PROXY=0.0.0.0")
	s.ledger("verify")
	s.told("not-fired")
}
