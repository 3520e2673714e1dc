// Package regularfile opens and reads files that may have been damaged or replaced. It refuses
// anything but a regular file, since opening a pipe blocks, and it reads only up to a limit.
// To read a whole file, use [text.ReadBytes].
package regularfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"github.com/gofrs/flock"

	"nightledger.example/ledger/internal/text"
)

// Open is [os.OpenFile] for a regular file. A file that it creates is private to the user.
func Open(path string, flag int) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: it is not a file", path)
	}
	return os.OpenFile(path, flag, 0o600)
}

// ReadStart returns at most the first limit bytes of a file.
func ReadStart(path string, limit int64) ([]byte, error) {
	file, err := Open(path, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// ReadEnd returns at most the last limit bytes of a file, and whether there is more before them.
func ReadEnd(path string, limit int64) (end []byte, cut bool, err error) {
	file, err := Open(path, os.O_RDONLY)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, false, err
	}
	end, err = io.ReadAll(io.NewSectionReader(file, max(0, size-limit), limit))
	return end, size > limit, err
}

// Holds reports whether path is a regular file with exactly this content.
func Holds(path string, content []byte) bool {
	stored, err := text.ReadBytes(path, int64(len(content)))
	return err == nil && string(stored) == string(content)
}

// Overwrite replaces a small file's content in place, without a sync. It first removes
// anything at path that is not a regular file.
func Overwrite(path string, content []byte) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		_ = os.Remove(path)
	}
	file, err := Open(path, os.O_WRONLY|os.O_CREATE)
	if err != nil {
		return err
	}
	// Truncating last keeps a reader from seeing an empty file.
	_, err = file.Write(content)
	return errors.Join(err, file.Truncate(int64(len(content))), file.Close())
}

// Lock returns the lock of a file, which is opened with flag. A pipe in its place does not block.
func Lock(path string, flag int) *flock.Flock {
	return flock.New(path, flock.SetFlag(flag|syscall.O_NONBLOCK))
}
