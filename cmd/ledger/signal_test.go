//go:build !windows

package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"nightledger.example/ledger/events"
)

func TestAStopIsReportedOnce(t *testing.T) {
	for name, both := range map[string]bool{"launcher": false, "both, as in a shutdown": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, t.TempDir())
			launcher, batch := s.hangingNight()
			s.must(launcher.Process.Signal(syscall.SIGTERM))
			if both {
				_ = batch.Signal(syscall.SIGTERM)
			}
			_ = launcher.Wait()
			if launcher.ProcessState.ExitCode() != 1 {
				t.Errorf("the launcher ended with %v", launcher.ProcessState)
			}
			s.wasInterrupted("told to stop")
		})
	}
}

func TestAFrozenHostHoldsNoNightAndMissesNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.ledger("emit", "first")
	seen, err := os.Create(filepath.Join(t.TempDir(), "tail"))
	s.must(err)
	defer seen.Close()
	shows := func(text string) func() bool {
		return func() bool { data, _ := os.ReadFile(seen.Name()); return strings.Contains(string(data), text) }
	}
	tail := s.start(seen, "tail")
	s.until("the first line", shows("first"))
	s.must(tail.Process.Signal(syscall.SIGSTOP))
	s.write("todo.md", "- one\n  do succeed\n- two\n  do succeed")
	s.ledger("run")
	s.told("complete")
	s.must(tail.Process.Signal(syscall.SIGCONT))
	s.until("the night in tail", shows("✅"))
	s.ledger("audit")
	s.must(os.RemoveAll(filepath.Join(s.home, "journal")))
	if exits := bodies[events.Exit](s); len(exits) != 2 {
		t.Errorf("the stream has %d exits", len(exits))
	}
}

func TestAClosedPipeDoesNotEndTheNight(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.write("todo.md", "- one\n  do succeed")
	reader, writer, err := os.Pipe()
	s.must(err)
	s.must(reader.Close())
	defer writer.Close()
	s.must(s.start(writer, "run").Wait())
	s.told("complete")
}

func TestNothingOutlivesAJobThatIsKilledOutright(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	// The grandchild holds a pipe open for as long as it lives.
	pipe := filepath.Join(t.TempDir(), "pipe")
	s.must(syscall.Mkfifo(pipe, 0o600))
	job := s.command("exec", "--id", "post", "--", "sh", "-c", `sleep 600 > "$0" & wait`, pipe)
	job.Dir = s.home
	s.must(job.Start())
	held, err := os.Open(pipe)
	s.must(err)
	defer held.Close()
	s.ledger("status")
	s.must(job.Process.Kill())
	_ = job.Wait()
	ended := make(chan error, 1)
	go func() { _, err := held.Read(make([]byte, 1)); ended <- err }()
	s.until("its end", func() bool { return len(ended) > 0 })
}
