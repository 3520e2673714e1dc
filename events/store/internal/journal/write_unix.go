//go:build !windows

package journal

import "os"

// One write to a file opened for appending never interleaves with another, so no lock is taken, and a
// stopped process blocks no other.
func (Dir) write(file *os.File, frames []byte) error {
	_, err := file.Write(frames)
	return err
}

// syncDir makes a new file's name durable, where the file system can.
func syncDir(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}
