package stream

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"
)

const (
	watchEvery = 25 * time.Millisecond
	// idleAfter is how many watches an unused connection lasts. A night then holds
	// no server in memory, and no lock, while its agent works.
	idleAfter = 80
)

// Link keeps a connection for as long as it is in use, and makes a new one when
// the host goes away. It is safe for concurrent use.
type Link struct {
	dir string
	// cluster, if set, is used in place of the store in dir.
	cluster *Cluster
	// vetter is nil with a cluster.
	vetter *vetter
	// turn is a lock that can be waited for with a context. It guards the rest.
	turn   chan struct{}
	conn   *Conn
	idle   int
	closed bool

	onPublish atomic.Pointer[func(subject string)]
}

// NewLink returns a Link to a cluster, or if that is nil, to the store in dir. It connects on first use.
func NewLink(dir string, cluster *Cluster) *Link {
	l := &Link{dir: dir, cluster: cluster, turn: make(chan struct{}, 1)}
	if cluster == nil {
		l.vetter = &vetter{dir: dir}
	}
	return l
}

// Do runs work on a connection, and again on a new one if the host went away
// under it. It returns when ctx ends, even while a server is still starting.
func (l *Link) Do(ctx context.Context, work func(context.Context, *Conn) error) error {
	for {
		if err := l.acquire(ctx); err != nil {
			return err
		}
		conn := l.conn
		bound, cancel := conn.bound(ctx)
		err := work(bound, conn)
		cancel()
		if err == nil {
			<-l.turn
			return nil
		}
		lost := conn.serverGone(err)
		if !errors.Is(ctx.Err(), context.Canceled) {
			err = conn.explain(err)
		}
		go func() {
			l.drop()
			<-l.turn
		}()
		if !lost || ctx.Err() != nil {
			return err
		}
	}
}

// quickIndex is the size of the store's index up to which it opens in a few
// milliseconds. The index grows by about 350 bytes a night.
const quickIndex = 128 << 10

// Quick reports whether connecting is likely to be fast: there is a host, or the store is young.
func (l *Link) Quick() bool {
	if _, err := os.Stat(filepath.Join(l.dir, addressName)); err == nil || l.cluster != nil {
		return true
	}
	index, err := os.Stat(filepath.Join(blocksDir(l.dir), "index.db"))
	return err != nil || index.Size() <= quickIndex
}

// Rebuild moves the store to backupPath and leaves an empty one in its place.
func (l *Link) Rebuild(ctx context.Context, backupPath string) error {
	if err := l.take(ctx); err != nil {
		return err
	}
	defer func() { <-l.turn }()
	l.drop()
	conn, err := rebuild(ctx, l.dir, backupPath, l.vetter)
	if err == nil {
		l.keep(conn)
	}
	return err
}

// OnPublish has fn called with the subject of each message that is published
// while connected, and keeps the connection from idling out. Call it first.
func (l *Link) OnPublish(fn func(subject string)) { l.onPublish.Store(&fn) }

// Close releases the store. If ctx ends first, that continues in the background.
func (l *Link) Close(ctx context.Context) {
	done := make(chan struct{})
	go func() {
		l.turn <- struct{}{}
		l.closed = true
		l.drop()
		<-l.turn
		close(done)
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
}

func (l *Link) take(ctx context.Context) error {
	select {
	case l.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	if l.closed {
		<-l.turn
		return errors.New("the log is closed")
	}
	l.idle = 0
	return nil
}

// acquire takes the turn, with a live connection.
func (l *Link) acquire(ctx context.Context) error {
	if err := l.take(ctx); err != nil {
		return err
	}
	if l.conn != nil && l.conn.life.Err() == nil && (l.conn.host == nil || !l.conn.host.shouldStop()) {
		return nil
	}
	// A server's start cannot be interrupted, so it runs in a goroutine that holds the turn.
	result := make(chan error)
	go func() {
		l.drop()
		conn, err := l.connect(ctx)
		if err == nil {
			l.keep(conn)
		}
		select {
		case result <- err:
		case <-ctx.Done():
			<-l.turn
		}
	}()
	select {
	case err := <-result:
		if err != nil {
			<-l.turn
		}
		return err
	case <-ctx.Done():
		return fmt.Errorf("the store does not answer: %w", ctx.Err())
	}
}

func (l *Link) connect(ctx context.Context) (*Conn, error) {
	if l.cluster != nil {
		return l.cluster.dial()
	}
	return connect(ctx, l.dir, l.vetter)
}

func (l *Link) keep(conn *Conn) {
	l.conn = conn
	conn.vetter = l.vetter
	if fn := l.onPublish.Load(); fn != nil {
		conn.subscribe(*fn)
	}
	go l.watch(conn)
}

func (l *Link) drop() {
	if l.conn != nil {
		l.conn.close()
		l.conn = nil
	}
}

// watch drops a connection that is idle, or whose store another process wants.
func (l *Link) watch(conn *Conn) {
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	for {
		select {
		case <-conn.life.Done():
			return
		case <-ticker.C:
		}
		l.turn <- struct{}{}
		l.idle++
		idle := l.idle > idleAfter && l.onPublish.Load() == nil
		if l.conn == conn && (idle || conn.host != nil && conn.host.shouldStop()) {
			l.drop()
		}
		<-l.turn
	}
}
