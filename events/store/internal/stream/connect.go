package stream

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats.go"

	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/sys/regularfile"
	"nightledger.example/ledger/internal/text"
)

var (
	// ErrBroken means that the store does not open properly, and must be rebuilt.
	ErrBroken = errors.New("the store is damaged")
	// ErrFolder means that the store's folder cannot be used at all.
	ErrFolder = errors.New("the store's folder cannot be used")
)

const (
	retryEvery = 2 * time.Millisecond
	// askAfter is how many retries pass before a host without a socket is asked to
	// yield. Most hosts that do not answer are only starting or stopping.
	askAfter = 50
)

// identity names the server after its folder, so that a copied home never talks
// to the host of the original.
func identity(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return fmt.Sprintf("ledger-%.8x", sha256.Sum256([]byte(dir)))
}

// connect joins the folder's host, or becomes it.
func connect(ctx context.Context, dir string, v *vetter) (*Conn, error) {
	var joined *Conn
	var joinErr error
	lock, err := takeHostLock(ctx, dir, func() bool {
		joined, joinErr = join(ctx, dir)
		return joinErr == nil || errors.Is(joinErr, ErrBroken)
	})
	switch {
	case err != nil:
		return nil, err
	case lock == nil:
		return joined, joinErr
	}
	return serve(ctx, dir, lock, v)
}

// rebuild takes the store from whoever hosts it, moves it to backupPath, and hosts an
// empty one.
func rebuild(ctx context.Context, dir, backupPath string, v *vetter) (*Conn, error) {
	lock, err := takeHostLock(ctx, dir, nil)
	if err != nil {
		return nil, err
	}
	if err := atomicfile.Rename(filepath.Join(dir, storeName), backupPath); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return serve(ctx, dir, lock, v)
}

func lockIn(dir, name string) *flock.Flock {
	return regularfile.Lock(filepath.Join(dir, name), os.O_CREATE|os.O_RDONLY)
}

// takeHostLock waits for the host lock, or returns nil once tryJoin succeeds. Every process takes the
// queue lock first. Holding that asks the host to stop, and keeps others from taking the host lock when it
// does.
func takeHostLock(ctx context.Context, dir string, tryJoin func() bool) (*flock.Flock, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrFolder, err)
	}
	queue, lock := lockIn(dir, queueLock), lockIn(dir, hostLock)
	defer queue.Close()
	for try := 0; ; try++ {
		if tryJoin != nil {
			if joined := tryJoin(); joined {
				return nil, nil
			}
		}
		got, err := queue.TryLock()
		if got {
			got, err = lock.TryLock()
		}
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrFolder, err)
		} else if got {
			return lock, nil
		}
		if tryJoin != nil && try < askAfter {
			_ = queue.Unlock()
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("another ledger process holds the store and does not answer: %w", ctx.Err())
		case <-time.After(retryEvery):
		}
	}
}

func serve(ctx context.Context, dir string, lock *flock.Flock, v *vetter) (*Conn, error) {
	h, err := startHost(dir, lock, v)
	if err != nil {
		return nil, err
	}
	// A start that outlasted the caller's deadline is still worth keeping.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	c, err := attach(ctx, dir, nats.InProcessServer(h.server))
	if err != nil {
		h.stop()
		if errors.Is(err, nats.ErrNoResponders) {
			err = fmt.Errorf("%w: %s", ErrBroken, h.errors.first())
		}
		return nil, err
	}
	c.host = h
	return c, nil
}

func dialSocket(ctx context.Context, dir string) (net.Conn, error) {
	path, err := text.ReadBytes(filepath.Join(dir, addressName), maxAddress)
	if err != nil {
		return nil, err
	}
	return new(net.Dialer).DialContext(ctx, "unix", string(path))
}

// dialed hands the client a connection that is already open.
type dialed struct{ conn net.Conn }

func (d dialed) InProcessConn() (net.Conn, error) { return d.conn, nil }

func join(ctx context.Context, dir string) (*Conn, error) {
	conn, err := dialSocket(ctx, dir)
	if err != nil {
		return nil, err
	}
	// A stopped host accepts, through the kernel, and then sends nothing.
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer stop()
	return attach(ctx, dir, nats.InProcessServer(dialed{conn}))
}

func attach(ctx context.Context, dir string, transport nats.Option) (*Conn, error) {
	c, err := newConn("", transport)
	if err != nil {
		return nil, err
	}
	if c.nats.ConnectedServerName() != identity(dir) {
		err = errors.New("the socket belongs to another home")
	} else {
		err = c.open(ctx)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}
