package stream

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nuid"
)

const (
	everything = "ledger.>"
	noteHeader = "Ledger-Cursor"
)

// fewMessages is how many messages the embedded server stores faster one by one than as a batch.
// It syncs once for a message, and for a batch it first makes and syncs a store of its own.
const fewMessages = 8

// BatchSize returns how many messages to give each Publish, when there are n in all.
func (c *Conn) BatchSize(n int) int {
	if !c.stream.CachedInfo().Config.AllowAtomicPublish || c.cluster == nil && n <= fewMessages {
		return 1
	}
	return 500
}

// ErrMoved means that someone else published first.
var ErrMoved = errors.New("the stream has moved on")

// Message is a stored event.
type Message struct {
	Seq     uint64
	Subject string
	// Note is the shipper's cursor, kept in a header.
	Note    string
	Payload []byte
}

// Publish stores all of batch or none of it, provided that last is still the
// sequence of the newest message that matches guard. It returns the sequence of
// the batch's last message.
func (c *Conn) Publish(ctx context.Context, guard string, last uint64, batch []Message) (uint64, error) {
	if err := c.vetter.beforeRequest(guard, 0); err != nil {
		return 0, err
	}
	ctx, cancel := c.request(ctx, time.Duration(len(batch))*20*time.Millisecond)
	defer cancel()
	id := nuid.Next()
	var reply *nats.Msg
	for i, m := range batch {
		msg := &nats.Msg{Subject: m.Subject, Data: m.Payload, Header: nats.Header{noteHeader: {m.Note}}}
		if i == 0 {
			msg.Header.Set(jetstream.ExpectedLastSubjSeqHeader, strconv.FormatUint(last, 10))
			msg.Header.Set(jetstream.ExpectedLastSubjSeqSubjHeader, guard)
		}
		if len(batch) > 1 {
			msg.Header.Set(server.JSBatchId, id)
			msg.Header.Set(server.JSBatchSeq, strconv.Itoa(i+1))
		}
		var err error
		if i < len(batch)-1 {
			err = c.nats.PublishMsg(msg)
		} else {
			if i > 0 {
				msg.Header.Set(server.JSBatchCommit, "1")
			}
			reply, err = c.nats.RequestMsgWithContext(ctx, msg)
		}
		if err != nil {
			return 0, err
		}
	}
	var ack struct {
		Seq   uint64              `json:"seq"`
		Error *jetstream.APIError `json:"error"`
	}
	if err := json.Unmarshal(reply.Data, &ack); err != nil || ack.Error == nil {
		return ack.Seq, err
	}
	switch server.ErrorIdentifier(ack.Error.ErrorCode) {
	case server.JSStreamWrongLastSequenceErrF, server.JSStreamWrongLastSequenceConstantErr:
		return 0, ErrMoved
	default:
		return 0, ack.Error
	}
}

func (c *Conn) subscribe(fn func(subject string)) {
	// On a cluster a subscriber gets a publish before it is stored, so followers poll instead.
	if c.cluster == nil {
		_, _ = c.nats.Subscribe(everything, func(msg *nats.Msg) { fn(msg.Subject) }) // If this fails, so will the next request.
	}
}
