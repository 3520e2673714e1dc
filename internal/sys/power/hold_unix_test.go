//go:build !windows

package power

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// tools puts stand-ins on PATH. Each writes its arguments to the returned pipe, and has
// that open for as long as it would keep the machine awake.
func tools(t *testing.T) (open func() *bufio.Reader) {
	dir := t.TempDir()
	pipe := filepath.Join(dir, "pipe")
	if err := unix.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"systemd-inhibit", "caffeinate"} {
		script := "#!/bin/sh\ncase $1 in --what=idle) exit 1;; esac\nexec 3>\"$PIPE\"\necho \"$*\" >&3\nfor last; do :; done\nexec \"$last\"\n"
		if err := os.WriteFile(filepath.Join(dir, name), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PIPE", pipe)
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	return func() *bufio.Reader {
		file, err := os.Open(pipe)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = file.Close() })
		reader := bufio.NewReader(file)
		if args, _ := reader.ReadString('\n'); !strings.HasSuffix(args, "/cat\n") {
			t.Fatalf("the tool was given %q", args)
		}
		return reader
	}
}

func TestReleaseEndsTheTool(t *testing.T) {
	open := tools(t)
	release, err := KeepAwake("a night")
	if err != nil {
		t.Fatal(err)
	}
	held := open()
	release()
	release()
	_, _ = io.Copy(io.Discard, held) // Ends when the tool does.
}

func TestTheToolEndsWithAKilledProcess(t *testing.T) {
	if os.Getenv("HOLDER") != "" {
		_, _ = KeepAwake("a night")
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	open := tools(t)
	holder := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+t.Name())
	holder.Env = append(os.Environ(), "HOLDER=1")
	if _, err := holder.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	if err := holder.Start(); err != nil {
		t.Fatal(err)
	}
	held := open()
	_ = holder.Process.Kill()
	_ = holder.Wait()
	_, _ = io.Copy(io.Discard, held)
}

func TestAMissingToolIsAnError(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	release, err := KeepAwake("a night")
	release()
	if err == nil {
		t.Error("got no error")
	}
}
