package traces

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/sys/regularfile"
	"nightledger.example/ledger/internal/text"
)

// ErrHeld means that a live process has the lock.
var ErrHeld = errors.New("another process holds the lock")

// Lock is a lock of the operating system, so it ends with its process. Its file is
// never deleted, and holds no text: on Windows a locked file cannot be read.
type Lock struct{ file *flock.Flock }

// Acquire takes the named lock of a home, waiting at most wait. With [ErrHeld] or any other
// error, the Lock is nil, and may still be released.
func Acquire(ctx context.Context, dir home.Dir, name string, wait time.Duration) (*Lock, error) {
	path := dir.State(name + ".lock")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	file := regularfile.Lock(path, os.O_CREATE|os.O_RDONLY)
	got, err := file.TryLock()
	if !got && err == nil {
		got, err = file.TryLockContext(ctx, 10*time.Millisecond)
	}
	switch {
	case got:
		return &Lock{file}, nil
	case err == nil, errors.Is(err, ctx.Err()):
		return nil, ErrHeld
	}
	return nil, err
}

// Release unlocks the lock. A nil Lock does nothing.
func (l *Lock) Release() {
	if l != nil {
		_ = l.file.Close()
	}
}

// Held reports whether a live process has the named lock.
func Held(dir home.Dir, name string) bool {
	// The lock is shared, so that two readers do not mistake each other for a holder.
	probe := regularfile.Lock(dir.State(name+".lock"), os.O_RDONLY)
	defer probe.Close()
	free, err := probe.TryRLock()
	return err == nil && !free
}

const runLock = "run"

// maxStateFile is the most that is read of a file that describes a lock or a tick. A real one has under 1 KiB.
const maxStateFile = 1 << 20

// RunLock is the lock that a process holds while it runs a night.
type RunLock struct {
	dir  home.Dir
	lock *Lock
}

// LockRun takes the run lock and describes its holder in run.lock. An error other
// than [ErrHeld] means that the home cannot be written.
func LockRun(ctx context.Context, dir home.Dir, holder events.Lock) (*RunLock, error) {
	// The wait outlasts a verifier, which takes the lock briefly to see if it is held.
	lock, err := Acquire(ctx, dir, runLock, 300*time.Millisecond)
	if err != nil {
		return nil, err
	}
	_ = os.Remove(dir.RunLock()) // A file left by a crashed run may be of any size or type.
	data, err := json.Marshal(holder)
	if err == nil {
		err = atomicfile.Write(dir.RunLock(), append(data, '\n'))
	}
	return &RunLock{dir, lock}, err
}

// Release removes run.lock and unlocks. A nil RunLock does nothing.
func (l *RunLock) Release() {
	if l != nil {
		_ = os.Remove(l.dir.RunLock())
		l.lock.Release()
	}
}

// ReadRunLock returns who has, or last had, the run lock, or nil if nobody does.
func ReadRunLock(dir home.Dir) *events.Lock {
	var holder events.Lock
	held := Held(dir, runLock)
	data, err := text.ReadFile(dir.RunLock(), maxStateFile)
	if err != nil && !errors.Is(err, text.ErrTooBig) && !held {
		return nil
	}
	_ = json.Unmarshal([]byte(data), &holder) // A torn or oversized file gives an unknown holder.
	holder.Held = held
	return &holder
}

// RemoveDeadLock removes run.lock if no process holds the lock and it was taken
// before a time. It reports whether it did.
func RemoveDeadLock(ctx context.Context, dir home.Dir, before time.Time) bool {
	if holder := ReadRunLock(dir); holder == nil || holder.Held || !holder.StartedAt.Before(before) {
		return false
	}
	lock, err := Acquire(ctx, dir, runLock, 0)
	defer lock.Release()
	return err == nil && os.Remove(dir.RunLock()) == nil
}

// Stopped reports whether the killswitch is set.
func Stopped(dir home.Dir) bool {
	_, err := os.Lstat(dir.Killswitch())
	return err == nil
}
