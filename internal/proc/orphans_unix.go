//go:build !windows

package proc

import (
	"bytes"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"

	"nightledger.example/ledger/internal/home"
)

// A process that starts children picks a random number, its mark, which they all inherit. It
// locks a file named after the mark, and removes the file when it exits. A file that nobody
// has locked therefore names the mark of a killed process's children.

// owner is this process's own record.
var owner struct {
	sync.Mutex
	folder string
	mark   uint64
	lock   *flock.Flock
}

func ownersFolder(dir home.Dir) string { return dir.State("children") }

// Track makes the children that this process starts from now on known to [EndOrphans].
func Track(dir home.Dir) {
	owner.Lock()
	defer owner.Unlock()
	owner.folder = ownersFolder(dir)
}

// Untrack records that this process has ended its children.
func Untrack() {
	owner.Lock()
	defer owner.Unlock()
	if owner.lock != nil {
		_ = os.Remove(owner.lock.Path())
		_ = owner.lock.Close()
	}
	owner.folder, owner.lock = "", nil
}

// markChild gives a command this process's mark. In a home that cannot be written it does nothing.
func markChild(cmd *exec.Cmd) {
	owner.Lock()
	defer owner.Unlock()
	if owner.lock == nil && owner.folder != "" {
		register()
	}
	if owner.lock != nil {
		cmd.Env = append(cmd.Environ(), markVariable(owner.mark))
	}
}

func register() {
	_ = os.Mkdir(filepath.Dir(owner.folder), 0o700)
	_ = os.Mkdir(owner.folder, 0o700)
	// Another process may take a new file for a killed owner's, and remove it before it is locked.
	for range 3 {
		mark := 1<<61 | rand.Uint64N(1<<61)
		lock := flock.New(filepath.Join(owner.folder, strconv.FormatUint(mark, 10)))
		locked, _ := lock.TryLock()
		if _, err := os.Stat(lock.Path()); locked && err == nil {
			owner.mark, owner.lock = mark, lock
			setInheritedMark(mark)
			return
		}
		_ = lock.Close()
	}
}

// markVariable has the mark in its name, so that a ledger started by an agent adds its own
// mark and keeps the outer one.
func markVariable(mark uint64) string { return "LEDGER_OWNER_" + strconv.FormatUint(mark, 10) + "=1" }

// EndOrphans kills every process that was started by a killed process of this home.
func EndOrphans(dir home.Dir) {
	files, _ := os.ReadDir(ownersFolder(dir))
	for _, file := range files {
		mark, err := strconv.ParseUint(file.Name(), 10, 64)
		if err != nil {
			continue
		}
		lock := flock.New(filepath.Join(ownersFolder(dir), file.Name()), flock.SetFlag(os.O_RDONLY))
		dead, _ := lock.TryLock()
		if dead {
			killMarked(mark)
			_ = os.Remove(lock.Path())
		}
		_ = lock.Close()
	}
}

// killMarked kills the processes with a mark and their descendants, except this process. It
// repeats, since they may fork meanwhile.
func killMarked(mark uint64) {
	variable := []byte(markVariable(mark))
	marked := func(p process) bool {
		return hasInheritedMark(p.pid, mark) || bytes.Contains(environment(p.pid), variable)
	}
	for range 200 {
		left := 0
		found := slices.DeleteFunc(withDescendants(marked), func(p process) bool { return p.zombie || p.pid == os.Getpid() })
		for _, p := range found {
			err := unix.Kill(p.pid, unix.SIGKILL)
			if err == nil {
				left++
			}
		}
		if left == 0 {
			return
		}
		time.Sleep(5 * time.Millisecond)
	}
}
