package journal

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/regularfile"
)

const suffix = ".journal"

// Key names one host's night.
type Key struct{ Host, Night string }

// Compare orders keys by night, and then by host.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Night, other.Night), cmp.Compare(k.Host, other.Host))
}

// Dir is the folder that holds the journal.
type Dir string

// Path returns the file of a night.
func (d Dir) Path(k Key) string { return filepath.Join(string(d), fileName(k)) }

// fileName writes a capital in the host after a '!', so that hosts stay apart where
// file names ignore case.
func fileName(k Key) string {
	var host strings.Builder
	for _, r := range k.Host {
		if 'A' <= r && r <= 'Z' {
			host.WriteByte('!')
		}
		host.WriteRune(r)
	}
	return k.Night + "." + host.String() + suffix
}

// Keys lists the nights that have a file, oldest first.
func (d Dir) Keys() []Key {
	dir, err := os.Open(string(d))
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	keys := make([]Key, 0, len(names))
	for _, name := range names {
		name, ok := strings.CutSuffix(name, suffix)
		night, host, _ := strings.Cut(name, ".")
		host = strings.ReplaceAll(host, "!", "")
		if ok && events.ValidNight(night) && events.ValidName(host) {
			keys = append(keys, Key{host, night})
		}
	}
	slices.SortFunc(keys, Key.Compare)
	return keys
}

// Size returns the length of a night's file, or 0 if there is none.
func (d Dir) Size(k Key) int64 {
	info, err := os.Stat(d.Path(k))
	if err != nil {
		return 0
	}
	return info.Size()
}

// Sizes is Size for many nights, with one lookup of the folder.
func (d Dir) Sizes(keys []Key) []int64 {
	sizes := make([]int64, len(keys))
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return sizes
	}
	defer root.Close()
	for i, k := range keys {
		if info, err := root.Lstat(fileName(k)); err == nil {
			sizes[i] = info.Size()
		}
	}
	return sizes
}

// Append adds whole frames to a night's file in one write, and syncs it. After an error the file may end
// in part of a frame; it is never truncated, because another process may have written after that.
func (d Dir) Append(k Key, frames []byte) error { return d.append(k, frames, (*os.File).Sync) }

// Write is [Dir.Append] without the sync. A later Append to the same night syncs these frames too.
func (d Dir) Write(k Key, frames []byte) error {
	return d.append(k, frames, func(*os.File) error { return nil })
}

func (d Dir) append(k Key, frames []byte, sync func(*os.File) error) error {
	const flags = os.O_WRONLY | os.O_APPEND
	file, err := regularfile.Open(d.Path(k), flags)
	fresh := err != nil
	if fresh {
		if err = os.MkdirAll(string(d), 0o700); err == nil {
			file, err = regularfile.Open(d.Path(k), flags|os.O_CREATE)
		}
		if err != nil {
			return err
		}
	}
	if err = d.write(file, frames); err == nil {
		err = sync(file)
	}
	if fresh {
		syncDir(string(d))
		syncDir(filepath.Dir(string(d)))
	}
	return errors.Join(err, file.Close())
}

// Sync makes what other processes wrote to a night durable. It comes before
// shipping, so that the stream is never ahead of the journal after a power cut.
func (d Dir) Sync(k Key) {
	if file, err := regularfile.Open(d.Path(k), os.O_WRONLY|os.O_APPEND); err == nil {
		_ = file.Sync() // Shipping is still right if this fails.
		_ = file.Close()
	}
}

func missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// maxWholeRead is the most bytes that [Dir.Read] reads at once. It scans a longer file, so that only
// the intact frames take memory.
const maxWholeRead = 32 << 20

// Read parses a night's file from offset on. A missing file is an empty one.
func (d Dir) Read(k Key, offset int64) (Contents, error) {
	file, err := regularfile.Open(d.Path(k), os.O_RDONLY)
	if missing(err) {
		return Contents{}, nil
	} else if err != nil {
		return Contents{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Contents{}, err
	}
	if info.Size()-offset > maxWholeRead {
		var c Contents
		c.Damage, err = scan(file, offset, func(frame Frame) {
			frame.Payload = bytes.Clone(frame.Payload)
			c.Frames = append(c.Frames, frame)
		})
		if err != nil {
			return Contents{}, err
		}
		return c, nil
	}
	data := make([]byte, max(0, info.Size()-offset))
	n, err := file.ReadAt(data, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return Contents{}, err
	}
	return Parse(data[:n], offset), nil
}
