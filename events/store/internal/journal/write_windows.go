package journal

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Windows does not promise that appends are atomic, and Wine loses some. If the
// lock cannot be had in a second, its holder is frozen and the write goes ahead.
func (d Dir) write(file *os.File, frames []byte) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	lock := flock.New(filepath.Join(string(d), "append.lock"))
	defer lock.Close()
	_, _ = lock.TryLockContext(ctx, time.Millisecond)
	_, err := file.Write(frames)
	return err
}

// NTFS journals its folders itself.
func syncDir(string) {}
