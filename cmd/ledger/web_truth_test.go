package main

import (
	"encoding/json"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/notifier/wording"
)

// shownVerdict is the part of a verdict that a page and a command have in common.
type shownVerdict struct{ Night, Level, Code, Heading string }

var verdictSection = regexp.MustCompile(`(?s)data-night="(.*?)" data-level="(.*?)" data-code="(.*?)">.*?<h1>(.*?)</h1>`)

func verdictOn(page string) shownVerdict {
	m := verdictSection.FindStringSubmatch(page)
	if m == nil {
		return shownVerdict{}
	}
	return shownVerdict{m[1], m[2], m[3], html.UnescapeString(m[4])}
}

func verdictOf(r *wording.Report) shownVerdict {
	if r == nil {
		return shownVerdict{}
	}
	_, heading, _ := strings.Cut(r.Headline, " ")
	return shownVerdict{r.Night, string(r.Level), string(r.Code), heading}
}

func printed[T any](s *site, args ...string) (result T) {
	s.Helper()
	s.must(json.Unmarshal([]byte(s.ledger(append(args, "--json")...)), &result))
	return result
}

// agreesWithStatus checks that status has a code, and that each page about the latest night says the same.
func (s *site) agreesWithStatus(address string, code events.Code) {
	s.Helper()
	want := verdictOf(printed[app.StatusReport](s, "status").Verdict)
	if want.Code != string(code) {
		s.Fatalf("status says %+v, want %s", want, code)
	}
	for name, page := range map[string]string{
		"home": s.html(address), "tonight": s.html(address + "tonight"), "night": s.html(address + "night/" + want.Night), "report": s.ledger("report", want.Night, "-o", "-"),
	} {
		if got := verdictOn(page); got != want {
			s.Errorf("%s says %+v, and status %+v", name, got, want)
		}
	}
}

func (s *site) goodNight() {
	s.write("todo.md", "- one\n  do succeed")
	s.ledger("run")
}

func TestThePagesReportAMissedNight(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.goodNight()
	s.setClock("2026-01-02 09:00")
	s.agreesWithStatus(s.serve(), events.CodeNotFired)
}

func TestTheCalendarHasEachNightThatTheSchedulerMissed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it installs with cron")
	}
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.write("todo.md", "- one\n  do succeed")
	s.setClock("2026-01-01 12:00")
	s.ledger("deploy", "install", "--scheduler", "cron")
	s.setClock("2026-01-04 09:00")
	address := s.serve()
	s.agreesWithStatus(address, events.CodeNotFired)
	for night, missed := range map[string]bool{"2026-01-01": false, "2026-01-02": true, "2026-01-03": true, "2026-01-05": false} {
		s.nightAgrees(address, night, false)
		if strings.Contains(s.html(address), `<a class="alarm" href="/night/`+night) != missed {
			t.Errorf("%s: want missed = %t in the calendar", night, missed)
		}
	}
}

func TestThePagesReportWhatFollowsAGoodVerdict(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.goodNight()
	address := s.serve()
	s.agreesWithStatus(address, events.CodeComplete)

	s.write("ledger.toml", "[night\n")
	s.agreesWithStatus(address, events.CodeAttention)
	s.shows(s.html(address+"trends"), "The settings are broken")
	s.settings("")
	s.agreesWithStatus(address, events.CodeComplete)

	_ = s.command("exec", "--id", "backup", "--", "inspect", "has", "nothing").Run()
	s.agreesWithStatus(address, events.CodeAttention)
	// The failure still counts once the night is an earlier one.
	s.setClock("2026-01-03 09:00")
	if got := verdictOn(s.html(s.serve() + "night/2026-01-01")); got.Code != string(events.CodeAttention) {
		t.Errorf("two days later the night is %+v", got)
	}
}

func TestWorkWhoseProcessIsDeadIsNotDrawnAsRunning(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.goodNight()
	address := s.serve()
	launcher, batch := s.hangingNight()
	job := s.start(nil, "exec", "--id", "backup", "--", "inspect", "hangs", "x")
	delegation := s.start(nil, "delegate", "do hang")
	running := func() int { return strings.Count(s.html(address+"tonight"), `<li class="running">`) }
	s.until("three running bars", func() bool { return running() == 3 })
	for _, process := range []*os.Process{launcher.Process, batch, job.Process, delegation.Process} {
		_ = process.Kill()
	}
	s.until("no running bar", func() bool { return running() == 0 })
	s.agreesWithStatus(address, events.CodeInterrupted)
	if page := s.html(address + "tonight"); strings.Contains(page, "badge running") || strings.Count(page, `<li class="interrupted">`) != 3 {
		t.Errorf("got:\n%s", page)
	}
}

func TestTonightOutlastsTheVerifyTimeAndAFutureNightIsNoAlarm(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.goodNight()
	s.setClock("2026-01-01 09:00")
	s.ledger("exec", "--id", "backup", "--", "ledger", "--help")
	address := s.serve()
	s.agreesWithStatus(address, events.CodeComplete)
	s.shows(s.html(address+"tonight"), "one", "before the next night", "backup")
	for _, view := range []string{s.html(address + "night/2026-01-02"), s.ledger("report", "2026-01-02", "-o", "-"), s.ledger("replay", "2026-01-02")} {
		s.shows(view, "Night 2026-01-02: it has not started", "backup", "!never fired")
	}
	if got := printed[wording.Report](s, "replay", "2026-01-02"); got.Level != events.LevelOK || got.Code != events.CodeNotDue {
		t.Errorf("got %+v", got)
	}
	for _, command := range []string{"report", "replay"} {
		out, _ := s.command(command, "2026-02-01").CombinedOutput()
		s.shows(string(out), "has not started")
	}
}

func TestANightWithFailuresIsNotCalledGood(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	todo := ""
	for i, name := range strings.Split("abcdefghij", "") {
		todo += "- item " + name + map[bool]string{true: "\n  do exit 3\n", false: "\n  do succeed\n"}[i%3 == 0]
	}
	s.write("todo.md", todo)
	s.ledger("run")
	address := s.serve()
	s.agreesWithStatus(address, events.CodeComplete)
	if page := s.html(address); !strings.Contains(page, `<a class="mixed" href="/night/2026-01-01"`) || strings.Contains(page, `class="verdict ok"`) {
		t.Errorf("got:\n%s", page)
	}
	s.shows(s.html(address+"night/2026-01-01"), "4 of 10 failed", "!good")
}

func TestANightsPageExplainsItsOutput(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.write("step", "do say fetched the tickets\n")
	s.write("events", `{"type":"assistant","message":{"content":[{"type":"text","text":"Reading \u001b[31mit"},{"type":"tool_use","name":"Bash","input":{"command":"go test ./..."}}]}}`+"\n")
	s.settings("[night]\nprepare = [{ run = 'agent < step' }]\n[retention]\ndays = 7")
	s.write("todo.md", "- one\n  do print events\n  do succeed")
	s.ledger("run")
	for _, page := range []string{s.html(s.serve() + "night/2026-01-01"), s.ledger("report", "-o", "-")} {
		s.shows(page, "fetched the tickets", "Reading it", "Bash go test ./...", `!"type"`, "!no longer kept")
	}
	s.setClock("2026-02-01 09:00")
	s.ledger("verify")
	if s.exists(filepath.Join("output", "2026-01-01"))() {
		t.Fatal("the retention kept the output")
	}
	s.shows(s.ledger("report", "2026-01-01", "-o", "-"), "no longer kept: retention.days is 7")
}

func TestTheScheduleSaysWhyAndWhen(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.write("schedule.json", `{"tasks": [{"id": "flaky", "freq": "daily", "time": "09:10", "retries": 1, "command": ["inspect", "has", "no-such-file"]}]}`)
	both := func(wanted ...string) (page string) {
		t.Helper()
		page = s.html(s.serve() + "schedule")
		s.shows(page, wanted...)
		s.shows(s.ledger("schedule", "list"), wanted...)
		return page
	}
	s.ledger("dispatch")
	both("2026-01-01 09:30", "It is due at 09:10")

	s.setClock("2026-01-01 09:30")
	s.ledger("dispatch")
	page := both("failure (error)", "another/package", "2026-01-01 10:00", "a retry of the run due at 2026-01-01 09:10")
	// After the verify time, a task belongs to the next date's night.
	link := regexp.MustCompile(`href="/(night/2026-01-02)#(\w+)"`).FindStringSubmatch(page)
	if link == nil || !strings.Contains(s.html(s.serve()+link[1]), `id="`+link[2]+`"`) {
		t.Errorf("no link leads to the output in:\n%s", page)
	}

	// Misses show before a dispatch has recorded them, and after the task has run again.
	s.setClock("2026-01-04 09:20")
	both("It missed 2 runs, up to 2026-01-03 09:10")
	s.ledger("dispatch")
	both("It missed 2 runs, up to 2026-01-03 09:10", "01-04 09:10")
}
