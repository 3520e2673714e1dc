package main

import (
	"bufio"
	"bytes"
	"html"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/events"
)

const markup = `<img src=x onerror="document.title='ran'"></svg><script>document.title='ran'</script>`

// serve starts `ledger web` on a free port, and returns the address that it prints.
func (s *site) serve(args ...string) string {
	_, address := s.startServer(append([]string{"--listen", "127.0.0.1:0"}, args...)...)
	return address
}

func (s *site) startServer(args ...string) (_ *exec.Cmd, address string) {
	cmd := s.command(append([]string{"web"}, args...)...)
	out, err := cmd.StdoutPipe()
	s.must(err)
	s.must(cmd.Start())
	s.Cleanup(func() { _ = cmd.Wait() })
	address, err = bufio.NewReader(out).ReadString('\n')
	s.must(err)
	return cmd, strings.TrimSpace(address)
}

// fetch does not follow a redirect. Headers are alternating names and values.
func (s *site) fetch(method, url string, headers ...string) (int, http.Header, string) {
	return s.send(method, url, "", headers...)
}

func (s *site) send(method, url, content string, headers ...string) (int, http.Header, string) {
	request, err := http.NewRequestWithContext(s.Context(), method, url, strings.NewReader(content))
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

// html returns a page that must exist.
func (s *site) html(url string, headers ...string) string {
	s.Helper()
	code, _, body := s.fetch("GET", url, headers...)
	if code != http.StatusOK {
		s.Fatalf("%s: %d\n%s", url, code, body)
	}
	return body
}

var tags = regexp.MustCompile(`(?s)<style>.*?</style>|<[^>]*>`)

// textOf returns what a person reads in some HTML, with one space for each tag or run of spaces.
func textOf(page string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(page, " "))), " ")
}

// shows checks a page's text. A wanted text that begins with ! must be absent.
func (s *site) shows(page string, wanted ...string) {
	s.Helper()
	text := textOf(page)
	for _, want := range wanted {
		if piece, absent := strings.CutPrefix(want, "!"); strings.Contains(text, piece) == absent {
			s.Errorf("want %q in:\n%.6000s", want, text)
		}
	}
}

// setClock sets the time, in Tokyo, for the commands that start from now on.
func (s *site) setClock(dayAndTime string) {
	s.at(strings.Replace(dayAndTime, " ", "T", 1) + ":00+09:00")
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
	check(map[string]string{"": "No night has run yet", "tonight": "Nothing has happened yet", "schedule": "There is no task yet", "trends": "No agent has worked", "review": "Nothing waits"})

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

func TestARefusalForTheTokenSaysSoAndTakesOne(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	address, _, _ := strings.Cut(s.serve("--decide"), "?token=")
	code, _, body := s.fetch("GET", address+"review", "Accept", "text/html", "Accept-Language", "ja")
	if code != http.StatusUnauthorized || !strings.Contains(body, `<form action="/review">`) || strings.Contains(body, "desk") {
		t.Errorf("got %d:\n%s", code, body)
	}
	s.shows(body, "トークンが必要です")
	_, _, body = s.fetch("GET", address+"review?token=mistyped", "Accept", "text/html")
	s.shows(body, "That token is wrong", "!mistyped")
}

func TestTheLinkOfTheMorningsMessageOpensWithTheToken(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.settings("[web]\nurl = 'https://desk.example:8443'")
	d := s.serveDecisions()
	s.html(d.address+"/review", "Host", "desk.example:8443", "Authorization", d.bearer)
	for address, want := range map[string]int{d.address + "/": http.StatusUnauthorized, s.serve(): http.StatusMisdirectedRequest} {
		if code, _, _ := s.fetch("GET", address+"review", "Host", "desk.example:8443"); code != want {
			t.Errorf("got %d, want %d", code, want)
		}
	}
}

func TestThePagesSpeakTheReadersLanguage(t *testing.T) {
	t.Parallel()
	s := newRepoSite(t, "check = 'inspect lacks 壊'\nprepare = [{ run = 'git version' }]", nil)
	s.write("todo.md", "- 一\n  do say 出力\n  round 0 do write 壊 1\n  round 1 do remove 壊\n  do write 新 1\n  do succeed 済\n- 二\n  do complain 故障\n  do exit 3\n"+
		"- 三\n  do result {\"completed\": false, \"question\": \"色は？\"}")
	s.ledger("run")
	address := s.serve()
	for _, c := range []struct{ query, cookie, accept, want string }{
		{"", "", "", "en"}, {"", "", "fr, ja-JP;q=0.8, en;q=0.5", "ja"}, {"", "", "ja;q=0.2, en-GB", "en"}, {"", "", "de", "en"}, {"", "", ";;;", "en"},
		{"", "ledger-lang=en", "ja", "en"}, {"?lang=ja", "ledger-lang=en", "en", "ja"},
	} {
		if page := s.html(address+c.query, "Cookie", c.cookie, "Accept-Language", c.accept); !strings.Contains(page, `<html lang="`+c.want+`">`) {
			t.Errorf("%+v: got %.60s", c, page)
		}
	}
	if page := s.html(address + "trends?days=14"); !strings.Contains(page, `href="?days=14&amp;lang=ja"`) {
		t.Errorf("the language link drops the query:\n%s", page)
	}
	// Commands and paths are in code elements, or have a mark that no word has. "exit status 3" is the system's text.
	// The messages call a check by its setting's name, and the last two names are its output.
	code, english := regexp.MustCompile(`(?s)<(code|pre)[ >].*?</(code|pre)>|`+"`.*?`|"+`（[0-9a-f]{7}）`), regexp.MustCompile(`^[A-Za-z]{3,}$`)
	names := []string{"Nightledger", "English", "desk", "claude", "webhook", "pid", "exit", "status", "main", "check", "FAIL", "TestPage"}
	for _, path := range []string{"", "night/2026-01-01", "tonight", "schedule", "trends", "review", "queue"} {
		page := textOf(code.ReplaceAllString(s.html(address+path, "Accept-Language", "ja"), ""))
		for word := range strings.FieldsFuncSeq(page, func(r rune) bool { return r > '~' || strings.ContainsRune(" ,:()0123456789", r) }) {
			if english.MatchString(word) && !slices.Contains(names, word) {
				t.Errorf("/%s has %q in:\n%s", path, word, page)
			}
		}
	}
}
