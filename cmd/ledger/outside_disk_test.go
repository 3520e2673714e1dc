//go:build outside && linux

package main

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"nightledger.example/ledger/events"
)

// smallDisk is a home on a file system of its own. Mounting needs root, if only
// in a user namespace; .ci/run starts these tests under unshare.
func smallDisk(t *testing.T) *site {
	home := t.TempDir()
	if err := syscall.Mount("none", home, "tmpfs", 0, "size=4m"); err != nil {
		t.Fatalf("mount a small disk: %v", err)
	}
	t.Cleanup(func() { _ = syscall.Unmount(home, syscall.MNT_DETACH) })
	s := newSite(t, home)
	s.settings("[night]\nworkdir = '" + t.TempDir() + "'")
	s.write("todo.md", "- one\n  do say hello\n  do succeed\n- two\n  do succeed")
	return s
}

func (s *site) fillDisk() (free func()) {
	ballast := filepath.Join(s.home, "ballast")
	if os.WriteFile(ballast, make([]byte, 8<<20), 0o600) == nil {
		s.Fatal("the disk did not fill")
	}
	return func() { s.must(os.Remove(ballast)) }
}

func TestOutsideAFullDiskThatIsFreed(t *testing.T) {
	s := smallDisk(t)
	// A host that stops frees the page of its address, and a night of two items fits in one page.
	var todo strings.Builder
	for n := range 40 {
		fmt.Fprintf(&todo, "- item %d\n  do succeed\n", n)
	}
	s.write("todo.md", todo.String())
	var acknowledged []events.Progress
	emit := func(n int) {
		for range n {
			message := events.NewID() + strings.Repeat("x", 1900)
			if err := s.command("emit", message).Run(); err == nil {
				acknowledged = append(acknowledged, events.Progress{Message: message})
			}
		}
	}
	emit(5)
	s.start(nil, "tail")
	free := s.fillDisk()
	emit(6)
	if len(acknowledged) == 11 {
		t.Error("every write to a full disk was acknowledged")
	}
	s.ledger("run")
	s.told("log-damaged")
	if !strings.Contains(s.hook.received()[0].Headline, "success 40") {
		t.Errorf("got %+v", s.hook.received())
	}
	free()
	emit(5)
	s.until("a clean audit", func() bool { return s.command("audit").Run() == nil })
	s.must(os.RemoveAll(filepath.Join(s.home, "journal")))
	if got := bodies[events.Progress](s); !slices.Equal(got, acknowledged) {
		t.Errorf("%d events were acknowledged, and the stream has %d", len(acknowledged), len(got))
	}
}

func TestOutsideADiskThatIsFreedDuringTheNightLosesNothing(t *testing.T) {
	s := smallDisk(t)
	work := t.TempDir()
	s.settings("[night]\nworkdir = '" + work + "'\ncheck = 'rm -f \"$LEDGER_HOME/ballast\"'")
	s.fillDisk()
	s.ledger("run")
	s.told("complete")
	if len(bodies[events.Manifest](s)) != 1 || len(bodies[events.Exit](s)) != 2 {
		t.Errorf("the log holds:\n%s", s.ledger("export"))
	}
}

func TestOutsideAReadOnlyHome(t *testing.T) {
	s := smallDisk(t)
	s.settings("")
	s.ledger("emit", "before")
	s.must(syscall.Mount("none", s.home, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	s.ledger("run")
	s.told("log-damaged")
	if !strings.Contains(s.hook.received()[0].Headline, "success 2") {
		t.Errorf("got %+v", s.hook.received())
	}
	if got := bodies[events.Progress](s); len(got) != 1 {
		t.Errorf("read %v", got)
	}
	if got := s.ledger("exec", "--id", "post", "--once-per-day", "--", "/bin/echo", "posted"); !strings.Contains(got, "posted") {
		t.Errorf("a job whose lock cannot be made did not run: %q", got)
	}
}

func TestOutsideABlockThatCannotBeRepairedIsKeptFromTheServer(t *testing.T) {
	s := smallDisk(t)
	s.settings("")
	s.ledger("emit", "one")
	s.ledger("emit", "two")
	s.ledger("audit")
	path := filepath.Join(s.home, "log/store/jetstream/$G/streams/LEDGER/msgs/1.blk")
	block, err := os.ReadFile(path)
	s.must(err)
	// The second record's sequence number jumps, by so little that a server would survive it.
	block[binary.LittleEndian.Uint16(block)+6] ^= 0x10
	s.must(os.WriteFile(path, block, 0o600))
	s.must(syscall.Mount(path, path, "", syscall.MS_BIND, ""))
	s.Cleanup(func() { _ = syscall.Unmount(s.home+"/log/damaged-1/jetstream/$G/streams/LEDGER/msgs/1.blk", 0) })
	s.must(syscall.Mount("none", path, "", syscall.MS_BIND|syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	if got := s.ledger("audit"); !strings.Contains(got, "damaged-1") {
		t.Errorf("the store was not rebuilt: %s", got)
	}
	s.must(os.RemoveAll(filepath.Join(s.home, "journal")))
	if got := bodies[events.Progress](s); len(got) != 2 {
		t.Errorf("the new store has %v", got)
	}
}
