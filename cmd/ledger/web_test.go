package main

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/events"
)

const markup = `<img src=x onerror="document.title='ran'"></svg><script>document.title='ran'</script>`

// serve starts `ledger web` on a free port, and returns the address that it prints.
func (s *site) serve(args ...string) string {
	cmd := s.command(append([]string{"web", "--listen", "127.0.0.1:0"}, args...)...)
	out, err := cmd.StdoutPipe()
	s.must(err)
	s.must(cmd.Start())
	s.Cleanup(func() { _ = cmd.Wait() })
	address, err := bufio.NewReader(out).ReadString('\n')
	s.must(err)
	return strings.TrimSpace(address)
}

// fetch does not follow a redirect. Headers are alternating names and values.
func (s *site) fetch(method, url string, headers ...string) (int, http.Header, string) {
	request, err := http.NewRequestWithContext(s.Context(), method, url, nil)
	s.must(err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	reply, err := new(http.Transport).RoundTrip(request)
	s.must(err)
	defer func() { _ = reply.Body.Close() }()
	body, err := io.ReadAll(reply.Body)
	s.must(err)
	return reply.StatusCode, reply.Header, string(body)
}

func TestThePagesShowTextAsTextAndRecordNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	address := s.serve()
	check := func(pages map[string]string) {
		t.Helper()
		for path, want := range pages {
			if code, _, body := s.fetch("GET", address+path); code != http.StatusOK || !strings.Contains(body, want) || strings.Contains(body, "<img") || strings.Contains(body, "\x1b") {
				t.Errorf("/%s: %d, want %q and no markup of the agent's in:\n%s", path, code, want, body)
			}
		}
	}
	check(map[string]string{"": "No night has run yet", "tonight": "Nothing has happened yet", "schedule": "There is no task yet", "trends": "No agent has worked"})

	s.write("todo.md", "- "+markup+"\n  do complain \x1b[31m"+markup+"\n  do exit 3\n- two\n  do succeed")
	s.ledger("run")
	s.ledger("schedule", "add", "a", "--freq", "daily", "--time", "09:00", "--name", markup, "--prompt", "x")
	before := s.ledger("export")
	check(map[string]string{
		"": `href="/night/2026-01-01"`, "night/2026-01-01": "&lt;img src=x", "night/2026-01-01?lang=ja": "タイムライン", "tonight": "&lt;img src=x",
		"schedule": "&lt;img src=x", "trends": "50%", "metrics": `ledger_last_night_items{host="desk",status="failure"} 1`,
	})
	for _, c := range []struct {
		method, path, host string
		want               int
	}{
		{"GET", "night/2020-01-01", "", http.StatusNotFound}, {"GET", "night/..%2Fledger.toml", "", http.StatusNotFound},
		{"POST", "", "", http.StatusMethodNotAllowed}, {"GET", "", "rebound.example", http.StatusMisdirectedRequest}, {"GET", "", "LOCALHOST:1", http.StatusOK},
	} {
		if code, _, _ := s.fetch(c.method, address+c.path, "Host", c.host); code != c.want {
			t.Errorf("%+v: got %d", c, code)
		}
	}
	if s.ledger("export") != before {
		t.Error("looking recorded something")
	}
}

func TestEveryViewReportsARunThatDiedWithoutAnEvent(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	at := time.Date(2025, 12, 31, 15, 29, 0, 0, time.UTC)
	var export bytes.Buffer
	lines := events.NewWriter(&export)
	for _, data := range []events.Data{
		events.Manifest{Deadline: events.At(at.Add(7 * time.Hour)), Items: []events.Item{{ID: "a", Title: "one"}}},
		events.Spawn{Source: events.SourceNight, Item: "a", Attempt: "a", TimeoutMS: time.Hour.Milliseconds()},
	} {
		s.must(lines.Write(events.Event{ID: events.NewID(), Time: at, Host: "desk", Night: "2026-01-01", Run: "r", Shifted: true, Data: data}))
	}
	s.write("dead.jsonl", export.String())
	s.ledger("import", filepath.Join(s.home, "dead.jsonl"))
	_, _, calendar := s.fetch("GET", s.serve())
	replay, _ := s.command("replay").CombinedOutput()
	if report := s.ledger("report", "-o", "-"); !strings.Contains(calendar, "interrupted at") || !strings.Contains(report, "interrupted at") || !bytes.Contains(replay, []byte("no run is alive")) {
		t.Errorf("got:\n%s\n%s\n%s", replay, calendar, report)
	}
}

func TestAnotherNameNeedsTheToken(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	address, token, _ := strings.Cut(s.serve("--allow-host", "desk.example"), "?token=")
	for _, path := range []string{"", "metrics", "events", "assets/page.css", "?token=wrong"} {
		if code, _, _ := s.fetch("GET", address+path); code != http.StatusUnauthorized {
			t.Errorf("/%s without the token: %d", path, code)
		}
	}
	code, header, _ := s.fetch("GET", address+"trends?days=14&token="+token, "Host", "desk.example")
	cookie, _, _ := strings.Cut(header.Get("Set-Cookie"), ";")
	if code != http.StatusSeeOther || header.Get("Location") != "/trends?days=14" || strings.Contains(cookie, token) {
		t.Fatalf("with the token: %d %v", code, header)
	}
	for name, value := range map[string]string{"Cookie": cookie, "Authorization": "Bearer " + token} {
		if code, _, _ := s.fetch("GET", address+"metrics", name, value); code != http.StatusOK {
			t.Errorf("with %s: %d", name, code)
		}
	}
}
