package stream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"

	"nightledger.example/ledger/internal/text"
)

// The files in the log's folder. The locks are beside the store and not in it, so that a damaged store can
// be moved aside while they are held.
const (
	storeName   = "store"
	hostLock    = "host.lock"
	queueLock   = "turnstile.lock"
	addressName = "host.address"
	socketName  = "host.sock"
	socketDir   = "nightledger-sock-"
)

// maxSocketPath is the shortest limit on a socket's path, that of macOS.
const maxSocketPath = 103

// host is the embedded server. Two servers on one folder destroy it, so one runs
// only under the host lock, and that lock is never stolen.
type host struct {
	dir      string
	lock     *flock.Flock
	server   *server.Server
	listener net.Listener // nil where there are no Unix sockets
	errors   errorLog
	vetter   *vetter
}

// startHost starts the server. It takes over the lock, which the caller holds.
func startHost(dir string, lock *flock.Flock, v *vetter) (*host, error) {
	if err := checkFiles(dir); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	if err := v.beforeStart(); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	h := &host{dir: dir, lock: lock, vetter: v}
	s, err := server.NewServer(&server.Options{
		ServerName: identity(dir),
		DontListen: true,
		NoSigs:     true,
		JetStream:  true,
		StoreDir:   filepath.Join(dir, storeName),
		SyncAlways: true,
		// The default follows the free space, and refuses appends on a small disk.
		JetStreamMaxStore:      math.MaxInt64 / 2,
		DisableJetStreamBanner: true,
	})
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	h.server = s
	s.SetLogger(&h.errors, false, false)
	s.Start()
	if !s.JetStreamEnabled() {
		h.stop()
		return nil, fmt.Errorf("%w: %s", ErrBroken, h.errors.first())
	}
	h.listen()
	return h, nil
}

// listen opens the socket and publishes its address. Without one the host serves
// itself alone, and the others ask it to yield.
func (h *host) listen() {
	removeSocket(h.dir)
	path := filepath.Join(h.dir, socketName)
	if len(path) > maxSocketPath {
		private, err := os.MkdirTemp(shortTempDir(), socketDir)
		if err != nil {
			return
		}
		path = filepath.Join(private, socketName)
	}
	if err := os.WriteFile(filepath.Join(h.dir, addressName), []byte(path), 0o600); err != nil {
		return
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "unix", path)
	if err != nil {
		return
	}
	// After the folder was deleted, the name may be a successor's.
	listener.(*net.UnixListener).SetUnlinkOnClose(false)
	h.listener = listener
	go func() {
		for {
			outside, err := listener.Accept()
			if err != nil {
				return
			}
			go h.serve(outside)
		}
	}()
}

func shortTempDir() string {
	if dir := os.TempDir(); len(dir) < maxSocketPath-len(socketDir+socketName)-12 {
		return dir
	}
	return "/tmp"
}

func (h *host) serve(outside net.Conn) {
	defer outside.Close()
	inside, err := h.server.InProcessConn()
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(inside, outside)
		_ = inside.Close()
	}()
	_, _ = io.Copy(outside, inside)
}

// removeSocket clears away the socket that the folder's last host published.
func removeSocket(dir string) {
	address := filepath.Join(dir, addressName)
	if path, err := text.ReadBytes(address, maxAddress); err == nil {
		private := filepath.Dir(string(path))
		// A copied home names the socket of the original, which may be in use.
		if conn, err := dialSocket(context.Background(), dir); err == nil {
			_ = conn.Close()
		} else if strings.HasPrefix(filepath.Base(private), socketDir) {
			_ = os.Remove(filepath.Join(private, socketName))
			_ = os.Remove(private)
		}
	}
	_ = os.Remove(filepath.Join(dir, socketName))
	_ = os.Remove(address)
}

// orphaned reports whether the lock file was deleted or replaced under the host.
func (h *host) orphaned() bool {
	held, err := h.lock.Stat()
	if err != nil {
		return true
	}
	named, err := os.Stat(h.lock.Path())
	return err != nil || !os.SameFile(held, named)
}

// shouldStop reports whether the host should stop: it is orphaned, or another process holds the queue lock
// to ask for the store.
func (h *host) shouldStop() bool {
	if h.orphaned() {
		return true
	}
	queue := lockIn(h.dir, queueLock)
	defer queue.Close()
	free, err := queue.TryLock()
	return err == nil && !free
}

func (h *host) stop() {
	if h.listener != nil {
		_ = h.listener.Close()
	}
	if !h.orphaned() {
		removeSocket(h.dir)
	}
	h.server.Shutdown()
	h.server.WaitForShutdown()
	h.vetter.afterStop()
	_ = h.lock.Close()
}

// errorLog is the server's logger. It keeps the first error, to explain a failed
// start; the server would otherwise print it, or exit the process.
type errorLog struct {
	mu   sync.Mutex
	text string
}

func (f *errorLog) first() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.text
}

func (f *errorLog) Fatalf(format string, args ...any) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.text == "" {
		f.text = fmt.Sprintf(format, args...)
	}
}

func (f *errorLog) Errorf(format string, args ...any) { f.Fatalf(format, args...) }
func (*errorLog) Warnf(string, ...any)                {}
func (*errorLog) Noticef(string, ...any)              {}
func (*errorLog) Debugf(string, ...any)               {}
func (*errorLog) Tracef(string, ...any)               {}
