package main

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"nightledger.example/ledger/events"
)

// hugeSize is far more than a machine's memory, so reading such a file whole ends the process.
const hugeSize = 1 << 40

func TestNoHugeFileOrPipeInAHomeStopsTheNight(t *testing.T) {
	t.Parallel()
	used := newSite(t, t.TempDir())
	used.tasks("do succeed")
	used.write("todo.md", "- first\n  do succeed")
	for _, command := range []string{"run", "dispatch", "verify"} {
		used.ledger(command)
	}
	// The night cannot run without these. The tests of bad input cover their limits.
	typed := []string{"ledger.toml", "todo.md"}
	var names []string
	used.must(fs.WalkDir(os.DirFS(used.home), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !slices.Contains(typed, name) {
			names = append(names, name)
		}
		return err
	}))
	if len(names) < 20 {
		t.Fatalf("the home has only %q", names)
	}
	for _, name := range names {
		for _, damage := range []string{"huge", "pipe"} {
			t.Run(damage+" "+filepath.Base(name), func(t *testing.T) {
				s := newSite(t, filepath.Join(t.TempDir(), "home"))
				s.must(os.RemoveAll(s.home))
				s.must(os.CopyFS(s.home, os.DirFS(used.home)))
				s.settings("")
				path := filepath.Join(s.home, name)
				if damage == "huge" {
					s.must(os.Truncate(path, hugeSize))
				} else {
					s.must(os.Remove(path))
					s.must(syscall.Mkfifo(path, 0o600))
				}
				s.write("todo.md", "- second\n  do write ran\n  do succeed")
				for _, command := range []string{"dispatch", "run", "verify"} {
					s.endsWithoutACrash(command)
				}
				if !s.exists("ran")() || len(s.hook.received()) == 0 {
					t.Errorf("the night did not run, or was not reported: %+v", s.hook.received())
				}
				if exits := bodies[events.Exit](s); len(exits) < 3 {
					t.Errorf("the log has lost an attempt: %+v", exits)
				}
				if damage == "huge" && filepath.Ext(name) == ".journal" {
					info, err := os.Stat(path)
					s.must(err)
					s.same(info.Size() > hugeSize, "true")
				}
			})
		}
	}
}

func (s *site) endsWithoutACrash(command string) {
	s.Helper()
	ctx, cancel := context.WithTimeout(s.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "ledger", command)
	cmd.Env = s.env
	cmd.WaitDelay = time.Second
	out, err := cmd.CombinedOutput()
	if code := cmd.ProcessState.ExitCode(); code != 0 && code != 1 || strings.Contains(string(out), "goroutine ") {
		s.Fatalf("ledger %s: %v\n%.2000s", command, err, out)
	}
}
