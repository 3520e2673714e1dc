package stream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"nightledger.example/ledger/events"
)

// Name is the stream's name, unless a [Cluster] gives another.
const Name = "LEDGER"

// unavailable is the status with which a server refuses while it shuts down, or has no leader.
const unavailable = 503

// open finds the stream, or makes it. One that exists is never changed.
func (c *Conn) open(ctx context.Context) error {
	ctx, cancel := c.bound(ctx)
	defer cancel()
	js, err := jetstream.New(c.nats)
	if err != nil {
		return err
	}
	findCtx, cancel := c.request(ctx, 0)
	defer cancel()
	c.stream, err = js.Stream(findCtx, c.name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		createCtx, cancel := c.request(ctx, answerTime)
		defer cancel()
		c.stream, err = js.CreateStream(createCtx, jetstream.StreamConfig{
			Name:               c.name,
			Subjects:           []string{everything},
			Storage:            jetstream.FileStorage,
			Replicas:           c.replicas(),
			DenyDelete:         true,
			DenyPurge:          true,
			AllowDirect:        true,
			AllowAtomicPublish: true,
			// The publish guard makes the table of message IDs needless.
			Duplicates: 100 * time.Millisecond,
		})
		if refusal, ok := errors.AsType[*jetstream.APIError](err); ok && refusal.Code != unavailable && c.cluster == nil {
			return fmt.Errorf("%w: %w", ErrBroken, err)
		}
	}
	if c.cluster != nil {
		return c.usable(err)
	}
	return err
}

func (c *Conn) replicas() int {
	switch {
	case c.cluster == nil:
		return 1
	case c.nats.ConnectedClusterName() == "":
		return cmp.Or(c.cluster.Replicas, 1)
	}
	return cmp.Or(c.cluster.Replicas, 3)
}

// usable returns what keeps a cluster's stream from holding the log, given how opening it went.
func (c *Conn) usable(err error) error {
	refusal, refused := errors.AsType[*jetstream.APIError](err)
	switch {
	case refused && server.ErrorIdentifier(refusal.ErrorCode) == server.JSStreamSubjectOverlapErr:
		return fmt.Errorf("%w: a stream other than %s has the subjects %s", ErrUnusable, c.name, everything)
	case refused && (refusal.Code != unavailable || refusal.ErrorCode == jetstream.JSErrCodeJetStreamNotEnabledForAccount):
		return fmt.Errorf("%w: stream %s: %s", ErrUnusable, c.name, refusal.Description)
	case errors.Is(err, nats.ErrNoResponders):
		return fmt.Errorf("%w: JetStream is off", ErrUnusable)
	case err != nil:
		return err
	}
	switch config := c.stream.CachedInfo().Config; {
	case !slices.Contains(config.Subjects, everything):
		return fmt.Errorf("%w: stream %s lacks the subjects %s", ErrUnusable, c.name, everything)
	case !config.AllowDirect || config.NoAck || config.Sealed || config.SubjectTransform != nil:
		return fmt.Errorf("%w: stream %s needs allow_direct, and none of no_ack, sealed and subject_transform", ErrUnusable, c.name)
	}
	return nil
}

// Hazards lists the stream's settings under which it may lose events, as the server names them.
func (c *Conn) Hazards() (found []string) {
	s := c.stream.CachedInfo().Config
	add := func(unsafe bool, name string, value any) {
		if unsafe {
			found = append(found, fmt.Sprintf("%s=%v", name, value))
		}
	}
	add(s.Retention != jetstream.LimitsPolicy, "retention", s.Retention)
	add(s.Storage != jetstream.FileStorage, "storage", s.Storage)
	add(s.PersistMode == jetstream.AsyncPersistMode, "persist_mode", "async")
	add(s.Replicas < c.replicas(), "num_replicas", s.Replicas)
	add(s.MaxAge > 0, "max_age", s.MaxAge)
	add(s.MaxMsgs > 0, "max_msgs", s.MaxMsgs)
	add(s.MaxBytes > 0, "max_bytes", s.MaxBytes)
	add(s.MaxMsgsPerSubject > 0, "max_msgs_per_subject", s.MaxMsgsPerSubject)
	add(s.MaxMsgSize > 0 && s.MaxMsgSize < 2*events.MaxSize, "max_msg_size", s.MaxMsgSize)
	add(!s.DenyDelete, "deny_delete", false)
	add(!s.DenyPurge, "deny_purge", false)
	add(s.AllowRollup, "allow_rollup_hdrs", true)
	return found
}
