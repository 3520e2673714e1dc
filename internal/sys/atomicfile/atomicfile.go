// Package atomicfile replaces a file so that a reader, or a crash, sees either
// the old content or the new.
package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"nightledger.example/ledger/internal/sys/regularfile"
)

// Write puts data at path, private to the user, and makes the folder if needed.
// A file that already holds data is left alone.
func Write(path string, data []byte) error {
	if regularfile.Holds(path, data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), tempPrefix+"*")
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	if err = errors.Join(err, temp.Sync(), temp.Close()); err == nil {
		err = Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}

const tempPrefix = ".partial-"

// Sweep removes the temporary files of killed writers from dir. No writer may be active there.
func Sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), tempPrefix) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// Rename is os.Rename with retries on Windows, which refuses while any process (a reader, a
// virus scanner) has either file open.
func Rename(from, to string) error {
	err := os.Rename(from, to)
	for try := 0; err != nil && runtime.GOOS == "windows" && try < 20; try++ {
		time.Sleep(10 * time.Millisecond)
		err = os.Rename(from, to)
	}
	return err
}
