//go:build linux || darwin

package journal

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// skipHole returns the first offset, from offset on, that is not in a hole of a sparse file.
func skipHole(file *os.File, offset int64) int64 {
	// The size comes first, so that a frame which is appended in between is not skipped.
	size, _ := file.Seek(0, io.SeekEnd)
	next, err := file.Seek(offset, unix.SEEK_DATA)
	if errors.Is(err, unix.ENXIO) {
		next = size
	}
	return max(offset, next)
}
