package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nightledger.example/ledger/events"
)

func TestTheAllowanceHoldsUnderARace(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.settings("[budget]\nunattended_per_day = 5")
	var racers []*exec.Cmd
	for i := range 12 {
		cmd := s.command("delegate", "--origin", "unattended", "do succeed")
		// Half of them are in one night and half in the next, on the same day.
		cmd.Dir, cmd.Env = s.home, append(slices.Clip(cmd.Env), fmt.Sprintf("LEDGER_NOW=2026-01-01T0%d:00:00+09:00", 7+i%2))
		s.must(cmd.Start())
		racers = append(racers, cmd)
	}
	codes := map[int]int{}
	for _, cmd := range racers {
		_ = cmd.Wait()
		codes[cmd.ProcessState.ExitCode()]++
	}
	if got := fmt.Sprint(codes, len(bodies[events.Spawn](s)), len(bodies[events.Deferred](s))); got != "map[0:5 75:7] 5 7" {
		t.Errorf("got %s", got)
	}
}

func TestAKilledDelegationIsInTheStats(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	counted := func() string {
		var f struct{ Attempts, Interrupted int }
		s.must(json.Unmarshal([]byte(s.ledger("stats", "--json")), &f))
		return fmt.Sprintf("%+v", f)
	}
	ended, killed := s.command("delegate", "do succeed"), s.command("delegate", "do write hanging\ndo hang")
	ended.Dir, killed.Dir = s.home, s.home
	s.must(ended.Run())
	s.must(killed.Start())
	s.until("the agent", s.exists("hanging"))
	if got := counted(); got != "{Attempts:1 Interrupted:0}" {
		t.Errorf("while it runs: %s", got)
	}
	other := s.command("delegate", "do write waiting\ndo await go\ndo succeed")
	other.Dir = s.home
	s.must(other.Start())
	s.until("the other agent", s.exists("waiting"))
	s.must(killed.Process.Kill())
	_ = killed.Wait()
	if got := counted(); got != "{Attempts:2 Interrupted:1}" {
		t.Errorf("after its death, while another runs: %s", got)
	}
	s.write("go", "")
	s.must(other.Wait())
	if table := s.ledger("stats"); !regexp.MustCompile(`interrupted.*\n\w+ +2 +0 +0 +0 +0 +1 `).MatchString(table) {
		t.Errorf("the table is:\n%s", table)
	}
}

func TestPipedInputIsAttachedToThePrompt(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	// delegate returns the command's output, and then what the agent was given.
	delegate := func(stdin io.Reader, args ...string) (output, given string) {
		cmd := s.command(append([]string{"delegate", "do record given\ndo succeed"}, args...)...)
		cmd.Dir, cmd.Stdin = s.home, stdin
		out, err := cmd.CombinedOutput()
		s.must(err)
		recorded, err := os.ReadFile(filepath.Join(s.home, "given"))
		s.must(err)
		return string(out), string(recorded)
	}
	for _, args := range [][]string{nil, {"--file", "-"}} {
		if output, given := delegate(strings.NewReader("+a changed line"), args...); strings.Count(given, "+a changed line") != 1 || strings.Contains(output, "silent") {
			t.Errorf("with %q it printed %s and gave %s", args, output, given)
		}
	}
	read, write, err := os.Pipe()
	s.must(err)
	defer read.Close()
	if output, _ := delegate(read); !strings.Contains(output, "standard input was silent") {
		t.Errorf("with a pipe that is never closed: %s", output)
	}
	_, err = write.WriteString("the next task")
	s.must(errors.Join(err, write.Close()))
	delegate(read, "--no-stdin")
	if left, _ := io.ReadAll(read); string(left) != "the next task" {
		t.Errorf("--no-stdin left %q", left)
	}

	// A shell's `while read` loop has begun to read its file.
	s.write("tasks", "this task\nthe next task\n")
	tasks, err := os.Open(filepath.Join(s.home, "tasks"))
	s.must(err)
	defer tasks.Close()
	_, err = tasks.Seek(int64(len("this task\n")), io.SeekStart)
	s.must(err)
	if _, given := delegate(tasks); strings.Contains(given, "the next task") {
		t.Error("it read the loop's input")
	}
}

func TestWorkInAWorktreeSurvivesTheBatch(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("it needs git")
	}
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.settings("[night]\nworktree = true")
	for _, command := range []string{"init -q", "-c user.name=u -c user.email=u@example.com -c commit.gpgSign=false commit -q --allow-empty -m first"} {
		s.must(exec.Command("git", append([]string{"-C", s.home}, strings.Fields(command)...)...).Run())
	}
	s.write("todo.md", "- one\n  do write half done\n  do write ../../../hanging\n  do hang")
	launcher := s.start(nil, "run")
	s.until("the item", s.exists("hanging"))
	batch, err := os.FindProcess(bodies[events.Manifest](s)[0].PID)
	s.must(err)
	s.must(batch.Kill())
	_ = launcher.Wait()
	if v := s.verdict(); v.Code != events.CodeInterrupted || !strings.Contains(v.Text(), "+1 −0 in 1 file") {
		t.Errorf("got %s", v.Text())
	}
}
