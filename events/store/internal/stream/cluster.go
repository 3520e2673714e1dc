package stream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"nightledger.example/ledger/internal/cluster"
)

// Why a cluster cannot be used. Any other error is treated as transient, like an election.
var (
	ErrUnreachable = errors.New("no server answers")
	ErrRefused     = errors.New("access is refused")
	ErrUnusable    = errors.New("it cannot hold the log")
)

// Cluster dials the servers that it describes.
type Cluster cluster.Access

const (
	// answerTime bounds each request to a cluster, which drops those that come during an election.
	answerTime = 2 * time.Second
	// headStart is how long one server is tried alone, so that a dead one costs little.
	headStart = 200 * time.Millisecond
)

// dial connects through whichever server first reaches the stream's leader.
func (k *Cluster) dial() (*Conn, error) {
	type result struct {
		conn *Conn
		err  error
	}
	urls, results := slices.Clone(k.URLs), make(chan result, len(k.URLs))
	rand.Shuffle(len(urls), func(i, j int) { urls[i], urls[j] = urls[j], urls[i] })
	worst := ErrUnreachable
	for pending := 0; pending > 0 || len(urls) > 0; {
		var next <-chan time.Time
		if len(urls) > 0 {
			go func(url string) {
				conn, err := k.dialOne(url)
				results <- result{conn, err}
			}(urls[0])
			urls = urls[1:]
			pending++
			next = time.After(headStart)
		}
		select {
		case <-next:
		case r := <-results:
			pending--
			if r.err == nil {
				go func() {
					for range pending {
						if late := <-results; late.err == nil {
							late.conn.close()
						}
					}
				}()
				return r.conn, nil
			}
			// An error from a server that answered is more useful than a failure to connect.
			if errors.Is(worst, ErrUnreachable) || errors.Is(worst, errHangsUp) && !errors.Is(r.err, ErrUnreachable) {
				worst = r.err
			}
		}
	}
	return nil, worst
}

func (k *Cluster) dialOne(url string) (*Conn, error) {
	c, err := k.logIn(url)
	if err != nil {
		return nil, err
	}
	c.name = cmp.Or(k.Stream, Name)
	c.cluster = k
	var major, minor int
	_, _ = fmt.Sscanf(c.nats.ConnectedServerVersion(), "%d.%d", &major, &minor)
	if major == 2 && minor < 12 {
		err = fmt.Errorf("%w: nats-server %s is older than 2.12", ErrUnusable, c.nats.ConnectedServerVersion())
	} else {
		err = c.explain(c.open(context.Background()))
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

// IsPermanent reports whether err from a cluster will not go away within seconds.
func IsPermanent(err error) bool {
	return errors.Is(err, ErrUnreachable) || errors.Is(err, ErrRefused) || errors.Is(err, ErrUnusable)
}

// explain names the cause of a request that a cluster left unanswered.
func (c *Conn) explain(err error) error {
	refusal, refused := errors.AsType[*jetstream.APIError](err)
	switch cause := context.Cause(c.life); {
	case err == nil || c.cluster == nil:
		return err
	case errors.Is(cause, nats.ErrPermissionViolation):
		_, what, _ := strings.Cut(cause.Error(), "Permissions Violation for ")
		return fmt.Errorf("%w: this user has no permission for %s", ErrRefused, what)
	case errors.Is(err, context.DeadlineExceeded), refused && server.ErrorIdentifier(refusal.ErrorCode) == server.JSClusterNotAvailErr:
		return errors.New("no leader answers; more than half of the servers must be up")
	case cause != nil:
		return errors.New("the connection was lost")
	}
	return err
}

// request bounds one request to a cluster. extra is for one that has much to store.
func (c *Conn) request(ctx context.Context, extra time.Duration) (context.Context, context.CancelFunc) {
	if c.cluster == nil {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, answerTime+extra)
}
