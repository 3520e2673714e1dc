package job

import (
	"io"
	"sync"
	"sync/atomic"
)

// maxKept bounds the input that is kept for a retry.
const maxKept = 64 << 20

// replay gives every try the same input. A retry with empty input might falsely succeed.
type replay struct {
	from io.Reader
	// lost is set once there is too much to keep.
	lost atomic.Bool

	mu   sync.Mutex
	kept []byte
}

// reader returns a reader from the start of the input. An earlier reader may still be blocked,
// and what it reads is kept for this one.
func (r *replay) reader() io.Reader {
	if r.from == nil {
		return nil
	}
	return &cursor{replay: r}
}

type cursor struct {
	*replay
	at int
}

func (c *cursor) Read(p []byte) (n int, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.at < len(c.kept) {
		n = copy(p, c.kept[c.at:])
		c.at += n
		return n, nil
	}
	n, err = c.from.Read(p)
	if c.at+n > maxKept {
		c.lost.Store(true)
		c.kept = nil
	} else {
		c.kept = append(c.kept, p[:n]...)
	}
	c.at += n
	return n, err
}
