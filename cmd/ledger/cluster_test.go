package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/notifier/wording"
)

const (
	firstMorning = "2026-01-01T07:45:00+09:00"
	natsToken    = "a-token-for-the-test"
	limitMessage = "You've hit your usage limit. Try again in 2 hours."
	sharedWorker = "[night]\nagents = ['worker']\n[delegate]\nagents = ['worker']\n[agents.worker]\ncommand = ['agent']\naccount = 'team'"
)

// hub is one real server on loopback, which hosts share. All of them notify one channel.
type hub struct {
	*site
	options server.Options
	server  *server.Server
}

func newHub(t *testing.T) *hub {
	t.Parallel()
	h := &hub{site: newSite(t, t.TempDir())}
	h.options = server.Options{Host: "127.0.0.1", Port: -1, JetStream: true, StoreDir: t.TempDir(), NoSigs: true, NoLog: true, Authorization: natsToken}
	h.up()
	h.options.Port = h.server.Addr().(*net.TCPAddr).Port
	t.Cleanup(h.down)
	return h
}

func (h *hub) up() {
	var err error
	h.server, err = server.NewServer(h.options.Clone())
	h.must(err)
	h.server.Start()
	if !h.server.ReadyForConnections(time.Minute) {
		h.Fatal("the server did not start")
	}
}

func (h *hub) down() {
	h.server.Shutdown()
	h.server.WaitForShutdown()
}

func (h *hub) jetStream() jetstream.JetStream {
	nc, err := nats.Connect(h.server.ClientURL(), nats.Token(natsToken), nats.NoReconnect())
	h.must(err)
	h.Cleanup(nc.Close)
	js, err := jetstream.New(nc)
	h.must(err)
	return js
}

// join puts a home on the cluster. The text of more goes at the end of the [log] table.
func (h *hub) join(s *site, name, settings, more string) *site {
	s.hook = h.hook
	s.write("secrets.env", "NATS_TOKEN="+natsToken)
	s.hostSettings(name, fmt.Sprintf("%s\n[log]\nurl = '127.0.0.1:%d'\ntoken = '${NATS_TOKEN}'\n%s", settings, h.options.Port, more))
	return s
}

func (h *hub) host(name, settings string) *site {
	s := h.join(newSite(h.T, h.TempDir()), name, settings, "")
	s.write("todo.md", "- one\n  do succeed")
	return s
}

func (s *site) about(host string) []message {
	return slices.DeleteFunc(s.hook.received(), func(m message) bool { return m.Host != host })
}

func (s *site) at(now string) *site {
	s.env = append(s.env, "LEDGER_NOW="+now)
	return s
}

// says runs a command, whatever it exits with, and checks what it prints on both streams.
func (s *site) says(command string, wanted ...string) string {
	s.Helper()
	out, _ := s.command(strings.Fields(command)...).CombinedOutput()
	for _, want := range wanted {
		if !strings.Contains(string(out), want) {
			s.Errorf("ledger %s does not say %q:\n%s", command, want, out)
		}
	}
	return string(out)
}

func (s *site) codes(args ...string) (codes []string) {
	var reports []wording.Report
	s.must(json.Unmarshal([]byte(s.ledger(append([]string{"verify", "--all-hosts", "--json"}, args...)...)), &reports))
	for _, r := range reports {
		codes = append(codes, r.Host+" "+r.Night+" "+string(r.Code))
	}
	return codes
}

func (s *site) same(got any, want string) {
	s.Helper()
	if fmt.Sprint(got) != want {
		s.Errorf("got %v, want %s", got, want)
	}
}

func TestAHistoryMovesToAClusterAndAnOutageIsShippedLater(t *testing.T) {
	h := newHub(t)
	s := newSite(t, t.TempDir())
	s.write("todo.md", "- one\n  do succeed")
	s.ledger("run")
	h.join(s, "desk", "", "")
	h.down()
	s.write("todo.md", "- one\n  do succeed\n- two\n  do succeed")
	s.at("2026-01-02T00:30:00+09:00").says("run", "on desk: 1/1 ran", "needs a look", "cannot be reached (no server answers")
	s.says("verify --all-hosts --dry", "the other hosts are not judged")
	s.says("verify --host laptop", "cannot be judged", "cannot be reached")
	s.says("audit", "cannot be reached")
	s.told("attention")
	ids := func(s *site) (all []string) {
		for line := range strings.Lines(s.ledger("export")) {
			var e events.Event
			s.must(json.Unmarshal([]byte(line), &e))
			all = append(all, e.ID)
		}
		return all
	}
	written := ids(s)

	h.up()
	for range 2 {
		s.ledger("dispatch")
	}
	other := h.host("laptop", "")
	if shipped := ids(other); !slices.Equal(slices.Sorted(slices.Values(shipped)), slices.Sorted(slices.Values(written))) {
		t.Errorf("%d events were written, and the cluster has %d", len(written), len(shipped))
	}
	other.says("replay 2026-01-01 --host desk", "1/1 ran")
	other.says("audit", "Events: 0.")
	if other.exists("journal")() || other.exists("log")() {
		t.Error("a host that only reads has copied the log, or started a store")
	}
	s.must(os.RemoveAll(filepath.Join(s.home, "journal")))
	s.says("audit", fmt.Sprintf("copied %d events back", len(written)))
}

func TestAHostThatIsRefusedRunsItsNightAndSaysWhy(t *testing.T) {
	h := newHub(t)
	for _, c := range []struct{ secrets, more, want string }{
		// Windows drops the server's error message if the connection's reset has arrived too.
		{"NATS_TOKEN=another-token", "", "Authorization Violation|hangs up during the login"},
		{"", "", `\$\{NATS_TOKEN\} has no value`},
		{"NATS_TOKEN=" + natsToken, "tls_ca = 'nowhere.pem'", "nowhere.pem"},
		{"NATS_TOKEN=" + natsToken, "credentials = 'nowhere.creds'", "nowhere.creds"},
	} {
		s := h.join(h.host("desk", ""), "desk", "", c.more)
		s.write("secrets.env", c.secrets)
		out := s.says("run", "1/1 ran (success 1", "does not let this host in")
		if !regexp.MustCompile(c.want).MatchString(out) {
			t.Errorf("run does not say %s:\n%s", c.want, out)
		}
		if strings.Contains(out+s.says("export"), "-token") {
			t.Errorf("a token shows:\n%s", out)
		}
		s.says("status", "does not let this host in")
		s.says("doctor", "FAIL  The cluster does not let")
	}
}

func TestAnUnsafeStreamIsReportedAndLeftAlone(t *testing.T) {
	h := newHub(t)
	made, err := h.jetStream().CreateStream(t.Context(), jetstream.StreamConfig{Name: "OURS", Subjects: []string{"ledger.>"}, MaxAge: time.Hour, AllowDirect: true})
	h.must(err)
	s := h.host("desk", "")
	s.says("run", "1/1 ran", "a stream other than LEDGER has the subjects", "log.stream")
	h.join(s, "desk", "", "stream = 'OURS'").says("verify", "needs a look", "max_age=1h0m0s, deny_delete=false, deny_purge=false")
	info, err := made.Info(t.Context())
	h.must(err)
	if info.Config.MaxAge != time.Hour || info.Config.DenyDelete || int(info.State.Msgs) != strings.Count(s.ledger("export"), "\n") {
		t.Errorf("the stream is now %+v", info)
	}
}

func TestEachHostIsJudgedByItsOwnTimesUntilItIsRetired(t *testing.T) {
	h := newHub(t)
	desk, laptop := h.host("desk", ""), h.host("laptop", "")
	berlin := h.host("berlin", "")
	settings, _ := os.ReadFile(filepath.Join(berlin.home, "ledger.toml"))
	berlin.write("ledger.toml", strings.Replace(string(settings), "Asia/Tokyo", "Europe/Berlin", 1))
	berlin.at("2025-12-31T12:00:00+01:00").ledger("dispatch")
	desk.ledger("run")
	laptop.ledger("run")
	desk.at(firstMorning).same(desk.codes("--scheduled"), "[desk 2026-01-01 complete berlin 2025-12-31 not-due laptop 2026-01-01 complete]")
	desk.same(len(h.about("laptop")), "1")

	desk.at("2026-01-01T18:00:00+09:00").same(desk.codes("--dry"), "[desk 2026-01-01 complete berlin 2026-01-01 not-fired laptop 2026-01-01 complete]")
	desk.says("verify --host berlin", "🚨 Night 2026-01-01 on berlin: nothing was heard", "berlin was due at 2026-01-01 00:30", "Its last event: times, at 2025-12-31 12:00")
	laptop.at("2026-01-01T18:00:00+09:00").says("verify --host berlin", "another host has sent the same")
	desk.same(len(h.about("berlin")), "1")
	// What desk concluded of berlin is not taken for its own night's verdict.
	desk.says("replay", "✅ Night 2026-01-01 on desk")
	if verdicts := bodies[events.Verdict](desk); verdicts[len(verdicts)-1].Host != "berlin" {
		t.Errorf("the last verdict is %+v", verdicts[len(verdicts)-1])
	}
	desk.says("status --host berlin", "00:30–07:30 Europe/Berlin", "nothing was heard")
	desk.says("status --host berlim", `did you mean "berlin"?`)
	address := desk.serve()
	desk.page(address+"hosts", `href="/hosts/berlin/night/2026-01-01"`, "nothing was heard")
	desk.page(address+"hosts/berlin/night/2026-01-01", "Its last event: times")
	desk.page(address+"hosts/berlin/", "<h1>Night 2026-01-01 on berlin: nothing was heard")
	desk.page(address+"hosts/laptop/", `href="/hosts/laptop/night/2026-01-01"`, "on laptop: 1/1 ran")

	laptop.says("hosts retire berlin", "berlin is retired")
	desk.says("hosts", "retired")
	desk.same(desk.codes("--dry"), "[desk 2026-01-01 complete laptop 2026-01-01 complete]")
	berlin.at("2026-01-03T00:30:00+01:00").write("ledger.toml", "notify = []\n"+strings.Split(strings.Replace(string(settings), "Asia/Tokyo", "Europe/Berlin", 1), "[[notify]]")[0])
	berlin.ledger("run")
	desk.at("2026-01-03T18:00:00+09:00").says("verify --host berlin", "✅", "webhook: sent")
	desk.says("verify --host berlin", "says the same as the last")
}

func TestAHostWithALaterMorningIsReportedAtOnceButNotWhileItWorks(t *testing.T) {
	h := newHub(t)
	const later = "[night]\ndeadline = '08:30'\nverify = '09:00'"
	desk, dead, busy := h.host("desk", "").at(firstMorning), h.host("dead", later), h.host("busy", later)
	for _, s := range []*site{dead, busy} {
		s.at("2025-12-31T00:30:00+09:00").ledger("run")
	}
	busy.write("todo.md", "- long\n  do await go\n  do succeed")
	run := busy.at("2026-01-01T07:30:00+09:00").start(nil, "run")
	desk.until("busy's item", func() bool { return strings.Contains(desk.says("status --host busy"), "still running") })
	desk.same(desk.codes("--dry", "--scheduled")[1:], "[busy 2025-12-31 complete dead 2026-01-01 not-fired]")
	busy.write("go", "")
	busy.must(run.Wait())
}

func TestAVerifierSendsWhatAnotherFailedTo(t *testing.T) {
	h := newHub(t)
	h.host("rack", "").at("2025-12-31T12:00:00+09:00").ledger("dispatch")
	desk, laptop := h.host("desk", "").at(firstMorning), h.host("laptop", "").at(firstMorning)
	h.hook.answer(404)
	desk.says("verify --host rack", "not delivered")
	h.hook.answer(200)
	laptop.says("verify --host rack", "webhook: sent")
	desk.says("project notify", "another host has sent the same")
	h.told("not-fired")
}

func TestHostsOfOneAccountShareTheAllowanceAndTheCooldowns(t *testing.T) {
	h := newHub(t)
	const five = "\n[budget]\nunattended_per_day = 5"
	team := []*site{h.host("desk", sharedWorker+five), h.host("laptop", sharedWorker+five), h.host("rack", sharedWorker+five)}
	apart := h.host("apart", strings.Replace(sharedWorker, "team", "other", 1)+five)
	delegate := func(s *site, args ...string) *exec.Cmd {
		cmd := s.command(append([]string{"delegate"}, args...)...)
		cmd.Dir = s.home
		return cmd
	}
	var all sync.WaitGroup
	for i := range 12 {
		all.Go(func() { _ = delegate(team[i%3], "--origin", "unattended", "do succeed").Run() })
	}
	all.Wait()
	apart.same(len(bodies[events.Spawn](apart)), "5")
	team[0].says("budget", "5 of 5 unattended calls", "account team")
	apart.says("budget", "0 of 5")

	team[0].write("limit", limitMessage)
	_ = delegate(team[0], "do fail-with limit").Run()
	team[1].says("delegate --dry-run fix", "deferred")
	apart.says("delegate --dry-run fix", "→ worker")
	h.down()
	team[1].says("delegate --dry-run fix", "→ worker", "decided from this host's own journal")
	team[1].says("budget --clear worker", "cannot be reached")
	team[0].says("budget", "worker until", "decided from this host's own journal")
	h.up()
	team[2].ledger("budget", "--clear", "worker")
	team[0].says("delegate --dry-run fix", "→ worker")
}

// syncBuffer is a buffer that a test reads while a process writes it.
type syncBuffer struct {
	sync.Mutex
	buffer bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.buffer.Write(p)
}

func (b *syncBuffer) String() string {
	b.Lock()
	defer b.Unlock()
	return b.buffer.String()
}

func TestTailFollowsOtherHosts(t *testing.T) {
	h := newHub(t)
	desk, laptop, rack := h.host("desk", ""), h.host("laptop", ""), h.host("rack", "")
	laptop.ledger("emit", "old news")
	var all, one syncBuffer
	desk.start(&all, "tail")
	desk.start(&one, "tail", "--host", "laptop")
	desk.until("the old event", func() bool {
		return strings.Contains(all.String(), "old news") && strings.Contains(one.String(), "old news")
	})
	for _, s := range []*site{desk, rack, laptop} {
		s.ledger("emit", "new news")
	}
	desk.until("the new ones", func() bool {
		return strings.Count(all.String(), "new news") == 3 && strings.Contains(one.String(), "new news")
	})
	if strings.Count(all.String(), "\n") != 4 || strings.Count(one.String(), "\n") != 2 || !strings.Contains(all.String(), "rack ") {
		t.Errorf("of all:\n%s\nof one:\n%s", &all, &one)
	}
}

func (s *site) page(url string, wanted ...string) {
	s.Helper()
	code, _, body := s.fetch("GET", url)
	for _, want := range wanted {
		if code != 200 || !strings.Contains(body, want) {
			s.Errorf("%s: %d, and no %q in:\n%s", url, code, want, body)
		}
	}
}

func TestTwoHomesWithOneHostNameAreReported(t *testing.T) {
	h := newHub(t)
	const notice = "has used this host name"
	day := func(n int) string { return fmt.Sprintf("2026-01-%02dT00:30:00+09:00", n) }
	alone := func(s *site, command string) {
		t.Helper()
		if out := s.says(command, "desk"); strings.Contains(out, notice) {
			t.Errorf("ledger %s reports another home:\n%s", command, out)
		}
	}
	copyOf := func(s *site) *site {
		copied := newSite(t, t.TempDir())
		h.must(os.RemoveAll(copied.home))
		h.must(os.CopyFS(copied.home, os.DirFS(s.home)))
		return copied
	}
	first := h.host("desk", "")
	alone(first, "run")
	moved := copyOf(first)
	alone(moved, "verify")

	// The original is used again, so it is a copy and no move.
	first.at(day(2)).says("run", "needs a look", notice, moved.home)
	moved.at(day(2)).says("status", notice, first.home)
	moved.says("doctor", "FAIL  Another home")
	moved.says("verify", notice)

	// The notice ends by itself once one home is left, as after a restore.
	alone(moved.at(day(3)), "verify")

	second := h.host("desk", "").at(day(4))
	second.says("run", notice, moved.home, "another host in its ledger.toml")
	if last := h.about("desk"); !strings.Contains(last[len(last)-1].Text, notice) {
		t.Errorf("the channel got %+v", last)
	}

	// An older release puts no ID in its probes.
	old := events.Event{ID: events.NewID(), Time: time.Now(), Host: "desk", Night: "2026-01-05", Run: events.NewID(), Data: events.Probe{Cluster: &events.Cluster{}}}
	payload, err := events.Encode(old)
	h.must(err)
	_, err = h.jetStream().Publish(t.Context(), "ledger.desk.2026-01-05.probe", payload)
	h.must(err)
	second.at(day(6)).says("status", "on an older release")
}
