package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// childrenOf lists a process's children, from all of its threads.
func childrenOf(pid int) (children []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		content, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(content)) {
			child, _ := strconv.Atoi(field)
			children = append(children, child)
		}
	}
	return children
}

// isAlive reports whether any thread of a process still runs, and so may hold its locks.
func isAlive(pid int) bool {
	stats, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/stat", pid))
	return slices.ContainsFunc(stats, func(path string) bool {
		stat, err := os.ReadFile(path)
		return err == nil && !bytes.Contains(stat, []byte(") Z ")) && !bytes.Contains(stat, []byte(") X "))
	})
}

func batchOf(launcher int) int {
	for _, child := range childrenOf(launcher) {
		if line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", child)); bytes.Contains(line, []byte(batchCommandName)) {
			return child
		}
	}
	return 0
}

// killTogether stops the processes and then kills them, children first, so that none sees another die.
func (s *site) killTogether(pids ...int) {
	for _, pid := range pids {
		_ = syscall.Kill(pid, syscall.SIGSTOP)
	}
	for _, pid := range slices.Backward(pids) {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	s.until("their end", func() bool { return !slices.ContainsFunc(pids, isAlive) })
}

// freezeTree stops a process and its descendants, and returns them, parents first.
func freezeTree(pid int) []int {
	_ = syscall.Kill(pid, syscall.SIGSTOP)
	frozen := []int{pid}
	for _, child := range childrenOf(pid) {
		frozen = append(frozen, freezeTree(child)...)
	}
	return frozen
}

// shellAgent makes a shell script the night's agent.
func (s *site) shellAgent(script string) {
	path := filepath.Join(s.TempDir(), "stand-in")
	// A child process writes the file: one that is forked while this one has it open could not run it.
	write := exec.CommandContext(s.Context(), "sh", "-c", `cat > "$0" && chmod +x "$0"`, path)
	write.Stdin = strings.NewReader("#!/bin/sh\n" + script)
	s.must(write.Run())
	s.env = append(s.env, "AGENT_CLI="+path)
}

func TestNothingThatAKilledLedgerStartedSurvivesTheNextCommand(t *testing.T) {
	for _, c := range []struct{ how, next string }{{"", "verify"}, {"setsid", "run"}, {"env -i setsid", "verify"}, {"env -i", "run"}} {
		t.Run(c.how+" "+c.next, func(t *testing.T) {
			t.Parallel()
			s, bystander := newSite(t, t.TempDir()), newSite(t, t.TempDir())
			s.write("todo.md", "- one")
			s.shellAgent(c.how + ` sh -c 'echo $$ > pid.new; mv pid.new pid; exec sleep 60' & wait`)
			launcher := s.start(nil, "run")
			s.until("the daemon", s.exists("pid"))
			content, _ := os.ReadFile(filepath.Join(s.home, "pid"))
			daemon, err := strconv.Atoi(strings.TrimSpace(string(content)))
			s.must(err)
			s.ledger("verify")
			if !isAlive(daemon) {
				t.Fatal("verify ended the child of a live run")
			}
			s.killTogether(launcher.Process.Pid, batchOf(launcher.Process.Pid))
			bystander.ledger("verify")
			if !isAlive(daemon) {
				t.Fatal("the daemon ended before this home's next command")
			}
			s.shellAgent("echo done")
			s.ledger(c.next)
			if isAlive(daemon) {
				t.Error("the daemon is alive")
				_ = syscall.Kill(daemon, syscall.SIGKILL)
			}
		})
	}
}

func TestAStoppedBatchReportsItsDeadLauncher(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	launcher, batch := s.hangingNight()
	s.must(batch.Signal(syscall.SIGSTOP))
	s.must(launcher.Process.Kill())
	s.awaitOrphan()
	s.wasInterrupted("The launcher died")
}

func TestACrashIsReportedByItsFirstLine(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	launcher, batch := s.hangingNight()
	s.must(batch.Signal(syscall.SIGABRT))
	_ = launcher.Wait()
	s.wasInterrupted("SIGABRT: abort")
}

func TestARunLockOfAnySizeOrTypeIsReplaced(t *testing.T) {
	for name, create := range map[string]func(path string) error{
		"3 GiB": func(path string) error {
			_ = os.WriteFile(path, nil, 0o600)
			return os.Truncate(path, 3<<30)
		},
		"a pipe": func(path string) error { return syscall.Mkfifo(path, 0o600) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, t.TempDir())
			s.write("todo.md", "- one\n  do succeed")
			for _, command := range []string{"status", "run", "verify"} {
				_ = os.Remove(filepath.Join(s.home, "run.lock"))
				s.must(create(filepath.Join(s.home, "run.lock")))
				cmd := s.command(command)
				s.must(cmd.Run())
				if peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10; peak > 1<<30 {
					t.Errorf("%s read the file: it took %d bytes", command, peak)
				}
			}
		})
	}
}
