package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/clock/clocktest"
)

// The test binary plays the children. A "daemon" holds a file lock while it lives.
func TestMain(m *testing.M) {
	role, lock := os.Getenv("PROC_ROLE"), os.Getenv("PROC_LOCK")
	switch role {
	case "":
		os.Exit(m.Run())
	case "echo":
		_, _ = io.Copy(os.Stdout, os.Stdin)
		os.Exit(3)
	case "describe":
		dir, _ := os.Getwd()
		fmt.Printf("%q in %s with %s", os.Args[1:], filepath.Base(dir), os.Getenv("PROC_WORD"))
	case "starter":
		// It starts the program in its arguments again and again, until it is killed.
		for range 100 {
			fmt.Println("starting")
			_, _ = Start(Spec{Argv: os.Args[1:], Env: append(os.Environ(), "PROC_ROLE=daemon")})
		}
	case "daemon":
		signal.Ignore(syscall.SIGTERM)
		held := flock.New(lock)
		_ = held.Lock()
		time.Sleep(time.Minute)
		_ = held.Close()
	default:
		daemon := exec.CommandContext(context.Background(), os.Args[0])
		daemon.Env, daemon.Stdout, daemon.SysProcAttr = append(os.Environ(), "PROC_ROLE=daemon"), os.Stdout, detached()
		_ = daemon.Start()
		for !held(lock) {
			time.Sleep(time.Millisecond)
		}
		fmt.Println("ready")
		if role == "hang" {
			time.Sleep(time.Minute)
		}
	}
}

func held(path string) bool {
	lock := flock.New(path)
	defer lock.Close()
	free, _ := lock.TryLock()
	return !free
}

func playing(t *testing.T, role string) (spec Spec, lock string) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	lock = filepath.Join(t.TempDir(), "lock")
	return Spec{Argv: []string{self}, Env: append(os.Environ(), "PROC_ROLE="+role, "PROC_LOCK="+lock)}, lock
}

type onWrite func()

func (f onWrite) Write(p []byte) (int, error) { f(); return len(p), nil }

func gone(t *testing.T, lock string) {
	t.Helper()
	// Windows frees a dead process's locks in its own time.
	for try := 0; held(lock); try++ {
		time.Sleep(10 * time.Millisecond)
		if try == 500 {
			t.Fatal("the grandchild is alive")
		}
	}
}

var patient = Watch{Clock: clock.System{}, Timeout: time.Minute}

func TestInputOutputAndCode(t *testing.T) {
	spec, _ := playing(t, "echo")
	var out strings.Builder
	prompt := strings.Repeat("夜", 100_000)
	spec.Stdin, spec.Stdout = strings.NewReader(prompt), &out
	if r, err := Run(t.Context(), spec, patient); err != nil || r.Code != 3 || r.Ended != nil || out.String() != prompt {
		t.Errorf("got %+v, %v and %d bytes", r, err, out.Len())
	}
	out.Reset()
	if r, err := Run(t.Context(), Spec{Shell: "echo one&& exit 4", Stdout: &out}, patient); err != nil || r.Code != 4 || strings.TrimSpace(out.String()) != "one" {
		t.Errorf("the shell gave %+v, %v and %q", r, err, out.String())
	}
}

func TestArgumentsFolderAndVariablesArriveAsGiven(t *testing.T) {
	spec, _ := playing(t, "describe")
	args := []string{"", "two words", `a "quote"`, `ends in \`, "%OS% & $HOME", "夜🌙"}
	var out strings.Builder
	spec.Argv, spec.Dir, spec.Stdout = append(spec.Argv, args...), filepath.Join(t.TempDir(), "作業 場"), &out
	spec.Env = append(spec.Env, "PROC_WORD=replaced", "PROC_WORD=夜=🌙")
	if _, err := Run(t.Context(), spec, patient); err == nil {
		t.Error("a child started in a folder that does not exist")
	}
	if err := os.Mkdir(spec.Dir, 0o700); err != nil {
		t.Fatal(err)
	}
	_, err := Run(t.Context(), spec, patient)
	if want := fmt.Sprintf("%q in 作業 場 with 夜=🌙", args); err != nil || out.String() != want {
		t.Errorf("got %s, %v; want %s", out.String(), err, want)
	}
	spec.Env = append(spec.Env, "PROC_WORD=cut\x00short")
	if _, err := Run(t.Context(), spec, patient); err == nil {
		t.Error("a variable with a NUL was accepted")
	}
	if _, err := Run(t.Context(), Spec{Argv: []string{"no-such-program"}}, patient); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("a missing program gave %v", err)
	}
}

func TestADaemonDoesNotOutliveACleanExit(t *testing.T) {
	spec, lock := playing(t, "leave")
	if r, err := Run(t.Context(), spec, patient); err != nil || r.Code != 0 {
		t.Errorf("got %+v, %v", r, err)
	}
	gone(t, lock)
}

func TestATimeoutCountsAwakeTimeAndEndsTheTree(t *testing.T) {
	spec, lock := playing(t, "hang")
	fake := clocktest.New("2026-01-01T00:30:00Z")
	var asleep time.Duration
	spec.Stdout = onWrite(func() {
		fake.Jump(3 * time.Hour)
		fake.Race(4 * time.Second)
	})
	r, err := Run(t.Context(), spec, Watch{fake, 2 * time.Minute, func(elapsed, slept time.Duration) error {
		asleep += slept
		if elapsed == time.Minute {
			fake.Jump(-5 * time.Hour)
		}
		return nil
	}})
	if err != nil || !errors.Is(r.Ended, ErrTimeout) || r.Elapsed != 2*time.Minute || asleep != 3*time.Hour {
		t.Errorf("got %+v, %v, asleep for %v", r, err, asleep)
	}
	gone(t, lock)
}

func TestACancelEndsTheTree(t *testing.T) {
	spec, lock := playing(t, "hang")
	ctx, cancel := context.WithCancel(t.Context())
	spec.Stdout = onWrite(cancel)
	if r, err := Run(ctx, spec, patient); err != nil || !errors.Is(r.Ended, context.Canceled) || r.Code != -1 {
		t.Errorf("got %+v, %v", r, err)
	}
	gone(t, lock)
}
