package notifier

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock/clocktest"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/internal/desktop"
	"nightledger.example/ledger/notifier/internal/program"
	"nightledger.example/ledger/notifier/wording"
)

const (
	secret   = "s3cr3t-Zq81"
	headline = "🚨 夜間バッチ 2026-01-01 1件も起動していません｜主因: スケジュールタスク未発火 (07:30)"
	repair   = "🔧 自動修復: 残っていたロック run.lock を削除しました"
)

// httpKinds are tested for leaks and retries. A new kind is among them unless it is named here.
var httpKinds = slices.DeleteFunc(config.ChannelKinds(), func(kind string) bool {
	return kind == config.KindEmail || kind == config.KindCommand || kind == config.KindDesktop
})

// The test binary is also a command channel's program.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "channel" {
		os.Exit(m.Run())
	}
	switch os.Args[2] {
	case "record":
		stdin, _ := io.ReadAll(os.Stdin)
		_ = os.WriteFile("stdin", stdin, 0o600)
		_ = os.WriteFile("environment", []byte(strings.Join(append(os.Environ(), os.Args[3:]...), "\n")+"\n"), 0o600)
	case "fail":
		fmt.Fprintln(os.Stderr, "no luck with", os.Args[3:])
		os.Exit(3)
	case "hang":
		time.Sleep(time.Minute)
	}
}

func commandTable(args ...string) string {
	self, _ := os.Executable()
	argv, _ := json.Marshal(append([]string{self, "channel"}, args...))
	return fmt.Sprintf("[[notify]]\nkind = 'command'\ncommand = %s\n", argv)
}

func table(kind, url string) string {
	return fmt.Sprintf("[[notify]]\nkind = %q\nurl = %q\n", kind, url)
}

// fixture is a scratch home whose clock stands still until it is told to race.
type fixture struct {
	*testing.T
	clock *clocktest.Fake
	w     *workspace.Workspace
}

func newFixture(t *testing.T, settings string) *fixture {
	t.Helper()
	t.Setenv("LEDGER_LANG", "ja")
	r := &fixture{T: t, clock: clocktest.New("2026-01-01T07:45:00+09:00")}
	dir := home.Dir(t.TempDir())
	r.must(os.WriteFile(dir.Settings(), []byte("host = 'desk'\n"+settings), 0o600))
	r.must(os.WriteFile(dir.Secrets(), []byte("HUSH="+secret), 0o600))
	r.w = workspace.Open(dir, r.clock)
	t.Cleanup(r.w.Close)
	r.must(r.w.Broken)
	if len(r.w.Config.Warnings) > 0 {
		t.Fatal(r.w.Config.Warnings)
	}
	return r
}

// racing lets the waits between tries pass at once.
func (r *fixture) racing() *fixture {
	r.clock.Race(250 * time.Millisecond)
	return r
}

func (r *fixture) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *fixture) read(name string) string {
	content, err := os.ReadFile(r.w.Home.Resolve(name))
	r.must(err)
	return string(content)
}

func report(evidence ...string) wording.Report {
	return wording.Report{Night: "2026-01-01", Host: "desk", Level: events.LevelAlarm, Code: events.CodeNotFired, Headline: headline, Evidence: evidence}
}

// announce sends to the only channel.
func (r *fixture) announce(evidence ...string) error {
	r.Helper()
	deliveries := Announce(r.Context(), r.w, report(evidence...))
	if len(deliveries) != 1 {
		r.Fatalf("deliveries: %v", deliveries)
	}
	return deliveries[0].Err
}

// recordAndFlush records an alarm, and flushes.
func (r *fixture) recordAndFlush() ([]events.Event, bool) {
	r.w.Recorder("2026-01-01").Record(events.Verdict{Level: events.LevelAlarm, Code: events.CodeNotFired, Channels: Channels(r.w)})
	return Flush(r.Context(), r.w, events.NewID())
}

// server is any service that is spoken to over HTTP.
type server struct {
	*httptest.Server
	mu  sync.Mutex
	got []received
}

type received struct {
	uri, body string
	header    http.Header
}

// newServer gives the answers in turn, and then the last one again.
func newServer(t *testing.T, answers ...http.HandlerFunc) *server {
	s := &server{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.got = append(s.got, received{r.RequestURI, string(body), r.Header})
		if len(answers) > 0 {
			answers[min(len(s.got), len(answers))-1](w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *server) requests() []received {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.got)
}

// answer takes headers as names and values in turn.
func answer(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// shown returns the text in a request, for whichever service it is.
func (r received) shown() string {
	var body struct {
		Text, Content string
		Attachments   []struct {
			Content struct {
				Body []struct{ Inlines []struct{ Text string } }
			}
		}
	}
	if json.Unmarshal([]byte(r.body), &body) != nil {
		return r.body
	}
	var lines []string
	for _, attachment := range body.Attachments {
		for _, block := range attachment.Content.Body {
			lines = append(lines, block.Inlines[0].Text)
		}
	}
	return body.Text + body.Content + strings.Join(lines, "\n")
}

// fakeDesktop is there, and answers each note with err.
type fakeDesktop struct {
	notes []desktop.Note
	err   error
}

func newDesktop(t *testing.T) *fakeDesktop {
	d := &fakeDesktop{}
	t.Cleanup(func() { findDesktop, showOnDesktop = desktop.Find, desktop.Show })
	findDesktop = func(context.Context) error { return nil }
	showOnDesktop = func(_ context.Context, note desktop.Note, _ program.Runner, _ []string) error {
		d.notes = append(d.notes, note)
		return d.err
	}
	return d
}
