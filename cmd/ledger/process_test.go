package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/notifier/wording"
)

// site is a scratch home, for tests that signal and kill real processes.
type site struct {
	*testing.T
	home string
	hook *hook
	env  []string
}

func newSite(t *testing.T, home string) *site {
	s := &site{T: t, home: home, hook: newHook()}
	t.Cleanup(s.hook.Close)
	s.env = []string{"LEDGER_HOME=" + home, "LEDGER_LANG=en", "LEDGER_NOW=" + firstNight, "AGENT_CLI=agent", "HOME=" + t.TempDir()}
	for _, name := range []string{"PATH", "SYSTEMROOT", "TEMP", "GOCOVERDIR", "GORACE"} {
		s.env = append(s.env, name+"="+os.Getenv(name))
	}
	s.settings("")
	return s
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) write(name, content string) {
	s.must(os.MkdirAll(s.home, 0o700))
	s.must(os.WriteFile(filepath.Join(s.home, name), []byte(content), 0o600))
}

func (s *site) settings(more string) { s.hostSettings("desk", more) }

func (s *site) hostSettings(host, more string) {
	s.write("ledger.toml", fmt.Sprintf("timezone = 'Asia/Tokyo'\nhost = '%s'\n%s\n[[notify]]\nurl = %q\n", host, more, s.hook.URL))
}

func (s *site) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.Context(), "ledger", args...)
	cmd.Env = s.env
	return cmd
}

// ledger runs a command that must exit 0, and returns its standard output.
func (s *site) ledger(args ...string) string {
	s.Helper()
	out, err := s.command(args...).Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("ledger %v: %w\n%.2000s%s", args, err, out, failed.Stderr)
	}
	s.must(err)
	return string(out)
}

func (s *site) start(out io.Writer, args ...string) *exec.Cmd {
	cmd := s.command(args...)
	cmd.Stdout = out
	s.must(cmd.Start())
	s.Cleanup(func() { _ = cmd.Wait() })
	return cmd
}

// until polls a condition, and fails the test after a minute.
func (s *site) until(what string, done func() bool) {
	s.Helper()
	for try := 0; !done(); try++ {
		time.Sleep(10 * time.Millisecond)
		if try == 6000 {
			s.Fatalf("never saw %s", what)
		}
	}
}

func (s *site) exists(name string) func() bool {
	return func() bool { _, err := os.Stat(filepath.Join(s.home, name)); return err == nil }
}

// bodies returns the log's events of one type.
func bodies[T events.Data](s *site) (all []T) {
	for line := range strings.Lines(s.ledger("export")) {
		var e events.Event
		s.must(json.Unmarshal([]byte(line), &e))
		if body, ok := e.Data.(T); ok {
			all = append(all, body)
		}
	}
	return all
}

func (s *site) verdict() (report wording.Report) {
	s.must(json.Unmarshal([]byte(s.ledger("verify", "--dry", "--json")), &report))
	return report
}

// told checks the codes of the messages that the channel has received.
func (s *site) told(codes ...string) {
	s.Helper()
	var got []string
	for _, m := range s.hook.received() {
		got = append(got, m.Code)
	}
	if fmt.Sprint(got) != fmt.Sprint(codes) {
		s.Errorf("the channel got %v, want %v: %+v", got, codes, s.hook.received())
	}
}

// hangingNight starts a run, and returns it and its batch once item two hangs.
func (s *site) hangingNight() (launcher *exec.Cmd, batch *os.Process) {
	s.write("todo.md", "- one\n  do succeed\n- two\n  do write hanging\n  do hang\n- three")
	launcher = s.start(nil, "run")
	s.until("the second item", s.exists("hanging"))
	manifests := bodies[events.Manifest](s)
	batch, err := os.FindProcess(manifests[len(manifests)-1].PID)
	s.must(err)
	return launcher, batch
}

func (s *site) wasInterrupted(evidence string) {
	s.Helper()
	s.told("interrupted")
	want := events.Counts{Planned: 3, Success: 1, Interrupted: 1, Unprocessed: 1}
	if v := s.verdict(); v.Counts != want || !strings.Contains(v.Text(), evidence) || len(bodies[events.Exit](s)) != 2 {
		s.Errorf("got %+v", v)
	}
}

// awaitOrphan waits for the report of a batch whose launcher was killed. The batch may still be
// closing the store when the test ends.
func (s *site) awaitOrphan() {
	s.until("the report", func() bool { return len(s.hook.received()) > 0 })
	s.Cleanup(func() { s.until("the batch's end", func() bool { return os.RemoveAll(s.home) == nil }) })
}

func TestTheLauncherReportsADeadBatch(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	launcher, batch := s.hangingNight()
	if v := s.verdict(); v.Code != events.CodeStillRunning || !strings.Contains(s.ledger("status"), "running for") {
		t.Errorf("before the kill: %+v", v)
	}
	if err := s.command("run").Run(); err == nil {
		t.Error("a second run went ahead")
	}
	s.must(batch.Kill())
	_ = launcher.Wait()
	if launcher.ProcessState.ExitCode() != 1 {
		t.Errorf("the launcher ended with %v", launcher.ProcessState)
	}
	s.wasInterrupted("The batch died")
}

func TestTheBatchReportsADeadLauncher(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	launcher, _ := s.hangingNight()
	s.must(launcher.Process.Kill())
	s.awaitOrphan()
	s.wasInterrupted("The launcher died")
}

func TestALauncherThatDiesDuringAStepIsReported(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.write("step", "do write hanging\ndo hang\n")
	s.settings("[night]\nprepare = [{ run = 'agent < step' }]")
	launcher := s.start(nil, "run")
	s.until("the step", s.exists("hanging"))
	if status := s.ledger("status"); strings.Contains(status, "🚨") {
		t.Errorf("a run that prepares is shown as:\n%s", status)
	}
	s.must(launcher.Process.Kill())
	s.awaitOrphan()
	s.told("launcher-failed")
	if !strings.Contains(s.hook.received()[0].Text, "The launcher died") {
		t.Errorf("got %+v", s.hook.received())
	}
}

func TestAScheduledRunWaitsForAnEarlierNight(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	first, batch := s.hangingNight()
	s.write("todo.md", "- next\n  do succeed")
	s.env = append(s.env, "LEDGER_NOW=2026-01-02T00:30:00+09:00")
	second := s.start(nil, "run", "--scheduled")
	s.until("the wait", func() bool { return s.verdict().Code == events.CodeLockHeld && len(bodies[events.Boot](s)) == 2 })
	s.must(batch.Kill())
	_ = first.Wait()
	s.must(second.Wait())
	if v := s.verdict(); v.Night != "2026-01-02" || v.Code != events.CodeComplete {
		t.Errorf("got %+v", v)
	}
}

func TestWithNowhereToWriteTheNightRunsAndBothReportsSaySo(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	for _, name := range []string{"journal", "log", "output"} {
		s.write(name, "a file where a folder belongs")
	}
	s.write("todo.md", "- one\n  do say hello\n  do succeed\n- two\n  do succeed")
	s.ledger("run")
	s.ledger("verify")
	s.told("log-damaged", "log-damaged")
	if !strings.Contains(s.hook.received()[0].Headline, "2/2 ran (success 2") {
		t.Errorf("got %+v", s.hook.received())
	}
}

func TestAViewIsTheSameInStepsKilledOrRebuilt(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	views := func() map[string]string {
		all := map[string]string{}
		entries, _ := os.ReadDir(filepath.Join(s.home, "verdicts"))
		for _, entry := range entries {
			data, _ := os.ReadFile(filepath.Join(s.home, "verdicts", entry.Name()))
			all[entry.Name()] = string(data)
		}
		return all
	}
	var export bytes.Buffer
	lines := events.NewWriter(&export)
	for day := range 150 {
		at := time.Date(2025, 1, 1+day, 0, 30, 0, 0, time.UTC)
		s.must(lines.Write(events.Event{ID: events.NewID(), Time: at, Host: "desk", Night: at.Format(time.DateOnly), Data: events.Probe{Start: events.At(at)}}))
	}
	s.write("old.jsonl", export.String())
	s.ledger("import", filepath.Join(s.home, "old.jsonl"))
	killed := s.start(nil, "project", "verdict")
	s.until("some views", s.exists("verdicts/2025-01-05.json"))
	_ = killed.Process.Kill()

	follower := s.start(io.Discard, "project", "verdict", "--follow")
	s.until("the old views", s.exists("verdicts/2025-05-30.json"))
	s.write("todo.md", "- one\n  do succeed")
	s.ledger("run")
	s.until("tonight's view", func() bool { return strings.Contains(views()["2026-01-01.json"], `"complete"`) })
	s.must(follower.Process.Kill())
	s.ledger("project", "verdict")
	stepwise := views()

	s.must(os.RemoveAll(filepath.Join(s.home, "verdicts")))
	s.ledger("project", "verdict", "--rebuild")
	if rebuilt := views(); len(rebuilt) != 151 || fmt.Sprint(rebuilt) != fmt.Sprint(stepwise) {
		t.Errorf("%d views in steps, %d rebuilt, or their bytes differ", len(stepwise), len(rebuilt))
	}
}
