// Package stream is the second copy of the log: a JetStream stream, on a cluster or on a
// server that one of the ledger processes hosts for the others.
package stream

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Conn is a connection to the stream.
type Conn struct {
	nats   *nats.Conn
	name   string
	stream jetstream.Stream
	// host is set if this process runs the server, and cluster if no ledger process does.
	host    *host
	cluster *Cluster
	// life ends when the connection closes or a request is forbidden. A pending request would notice neither
	// by itself.
	life context.Context
	bulk *bulk
	// vetter is nil on a cluster.
	vetter *vetter
}

// newConn connects, once: a [Link] makes a new Conn where the client would reconnect.
func newConn(url string, options ...nats.Option) (*Conn, error) {
	life, end := context.WithCancelCause(context.Background())
	nc, err := nats.Connect(url, append(options, nats.NoReconnect(), nats.FlusherTimeout(time.Second),
		// Each page has an inbox, whose queue would otherwise take 512 KiB.
		nats.SyncQueueLen(2*pageMessages),
		nats.ClosedHandler(func(*nats.Conn) { end(nil) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			if errors.Is(err, nats.ErrPermissionViolation) {
				end(err)
			}
		}))...)
	if err != nil {
		end(nil)
		return nil, err
	}
	return &Conn{nats: nc, name: Name, life: life}, nil
}

// bound returns a context that also ends with the connection.
func (c *Conn) bound(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(c.life, cancel)
	return ctx, func() { stop(); cancel() }
}

// Ping waits for the server of another process to answer. It does not outlast the
// context's deadline, which there must be. A cluster's requests each have their own.
func (c *Conn) Ping(ctx context.Context) error {
	if c.host != nil || c.cluster != nil {
		return nil
	}
	return c.nats.FlushWithContext(ctx)
}

// serverGone reports whether err means that the server is stopping, so that another connection is worth
// trying at once.
func (c *Conn) serverGone(err error) bool {
	if c.host != nil || c.cluster != nil {
		// A server that met a full disk stays broken until it is started again.
		return c.host == nil && c.nats.IsClosed()
	}
	if refusal, ok := errors.AsType[*jetstream.APIError](err); ok {
		return refusal.Code == unavailable
	}
	return c.nats.IsClosed() || errors.Is(err, nats.ErrNoResponders)
}

func (c *Conn) close() {
	c.endBulk()
	c.nats.Close()
	if c.host != nil {
		c.host.stop()
	}
}
