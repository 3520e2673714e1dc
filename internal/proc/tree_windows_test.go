package proc

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

func TestABatchFilesArgumentsStayText(t *testing.T) {
	shim := filepath.Join(t.TempDir(), "my shim.cmd")
	if err := os.WriteFile(shim, []byte("@echo %*\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if _, err := Run(t.Context(), Spec{Argv: []string{shim, "-p", "a&ver"}, Stdout: &out}, patient); err != nil || strings.TrimSpace(out.String()) != `-p "a&ver"` {
		t.Errorf("got %q, %v", out.String(), err)
	}
	if _, err := Run(t.Context(), Spec{Argv: []string{shim, "%OS%"}}, patient); err == nil {
		t.Error("a variable was passed to cmd.exe")
	}
}

// cmd.exe reads the arguments of a batch file, whether or not its name has the extension.
func TestABatchFileIsKnownWithoutItsExtension(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "shim.cmd"), []byte("@echo %*\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	shim := filepath.Join(dir, "shim")
	for _, name := range []string{shim, `.\shim`, "./shim.cmd"} {
		var out strings.Builder
		_, err := Run(t.Context(), Spec{Argv: []string{name, "a&ver"}, Dir: dir, Stdout: &out}, patient)
		if err != nil || strings.TrimSpace(out.String()) != `"a&ver"` {
			t.Errorf("%s gave %q, %v", name, out.String(), err)
		}
	}
}

// Windows cannot remove a program while a process has it loaded.
func TestAKillDuringAStartLeavesNoChild(t *testing.T) {
	spec, _ := playing(t, "starter")
	self, err := os.ReadFile(spec.Argv[0])
	if err != nil {
		t.Fatal(err)
	}
	child := filepath.Join(t.TempDir(), "child.exe")
	for round := range 12 {
		if err := os.WriteFile(child, self, 0o600); err != nil {
			t.Fatal(err)
		}
		starter := exec.CommandContext(t.Context(), spec.Argv[0], child)
		starter.Env = spec.Env
		out, _ := starter.StdoutPipe()
		if err := starter.Start(); err != nil {
			t.Fatal(err)
		}
		if !bufio.NewScanner(out).Scan() {
			t.Fatal("the starter printed nothing")
		}
		time.Sleep(time.Duration(round) * 7 * time.Millisecond)
		_ = starter.Process.Kill()
		_ = starter.Wait()
		for try := 0; os.Remove(child) != nil; try++ {
			time.Sleep(10 * time.Millisecond)
			if try == 3000 {
				t.Fatalf("a child outlived kill %d", round)
			}
		}
	}
}

// Wine has no Store app, so this calls the start that one needs.
func TestAChildThatJoinsItsJobLaterRunsAndEndsWithIt(t *testing.T) {
	spec, lock := playing(t, "hang")
	cmd, commandErr := command(spec)
	job, jobErr := windows.CreateJobObject(nil, nil)
	in, toChild, inErr := os.Pipe()
	fromChild, out, outErr := os.Pipe()
	fromStderr, stderr, stderrErr := os.Pipe()
	if err := errors.Join(commandErr, jobErr, inErr, outErr, stderrErr); err != nil {
		t.Fatal(err)
	}
	defer closeAll([]*os.File{toChild, fromChild, fromStderr})
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = spec.Env, in, out, stderr
	created, err := createThenAssign(cmd, job)
	closeAll([]*os.File{in, out, stderr})
	if err != nil {
		t.Fatal(err)
	}
	closeHandles(created)
	if line, _ := bufio.NewReader(fromChild).ReadString('\n'); line != "ready\n" || !held(lock) {
		t.Errorf("the child printed %q", line)
	}
	_ = windows.TerminateJobObject(job, 1)
	_ = windows.CloseHandle(job)
	gone(t, lock)
}
