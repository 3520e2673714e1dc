package stream

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// A page is bounded both ways, so memory stays flat whatever the events weigh.
const (
	pageMessages = 2000
	pageBytes    = 2 << 20
)

// Page returns the next messages that match filter, after the sequence after, and
// whether there may be more. It uses direct gets: a consumer costs its creation,
// and makes the server's shutdown sleep.
//
// On a cluster any replica may answer, and it may be behind. What it has is still in order and without holes.
func (c *Conn) Page(ctx context.Context, filter string, after uint64) (page []Message, more bool, err error) {
	if c.cluster == nil {
		if err := c.vetter.beforeRequest(filter, after); err != nil {
			return nil, false, err
		}
		return c.page(ctx, filter, after, 0)
	}
	// A replica that is frozen still gets its share of requests, so the first timeouts are short.
	for _, maxSilence := range []time.Duration{answerTime / 8, answerTime / 4, answerTime / 2, answerTime} {
		page, more, err = c.page(ctx, filter, after, maxSilence)
		if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
			break
		}
	}
	return page, more, err
}

// page makes one request. It gives up on a server that is silent for a time, unless that is 0.
func (c *Conn) page(ctx context.Context, filter string, after uint64, maxSilence time.Duration) (page []Message, more bool, err error) {
	inbox, err := c.nats.SubscribeSync(c.nats.NewInbox())
	if err != nil {
		return nil, false, err
	}
	defer func() { _ = inbox.Unsubscribe() }()
	request, err := json.Marshal(server.JSApiMsgGetRequest{Seq: after + 1, NextFor: filter, Batch: pageMessages, MaxBytes: pageBytes})
	if err == nil {
		err = c.nats.PublishRequest(fmt.Sprintf(server.JSDirectMsgGetT, c.name), inbox.Subject, request)
	}
	for err == nil {
		var msg *nats.Msg
		next, cancel := ctx, func() {}
		if maxSilence > 0 {
			next, cancel = context.WithTimeout(ctx, maxSilence)
		}
		msg, err = inbox.NextMsgWithContext(next)
		cancel()
		if err != nil {
			break
		}
		switch status := msg.Header.Get("Status"); status {
		case "":
			seq, _ := strconv.ParseUint(msg.Header.Get(server.JSSequence), 10, 64)
			after = max(seq, after+1) // A garbled message has lost its sequence, and must not move a reader backwards.
			page = append(page, Message{after, msg.Header.Get(server.JSSubject), msg.Header.Get(noteHeader), msg.Data})
		case "204", "404":
			return page, len(page) > 0 && msg.Header.Get(server.JSNumPending) != "0", nil
		default:
			err = fmt.Errorf("read the stream: status %s %s", status, msg.Header.Get("Description"))
		}
	}
	return nil, false, err
}

// Read returns all the messages that match filter, after the sequence after.
func (c *Conn) Read(ctx context.Context, filter string, after uint64) (all []Message, err error) {
	end, err := c.lastAcked(ctx, filter)
	for more := c.cluster == nil || after < end; more && err == nil; {
		var page []Message
		page, more, err = c.pageUpTo(ctx, filter, after, end)
		if len(page) > 0 {
			all = append(all, page...)
			after = page[len(page)-1].Seq
		}
	}
	return all, err
}

// lastAcked returns the sequence that a read from a cluster must reach, to have all that was acknowledged.
func (c *Conn) lastAcked(ctx context.Context, filter string) (uint64, error) {
	if c.cluster == nil {
		return 0, nil
	}
	last, err := c.Last(ctx, filter)
	return last.Seq, err
}

// pageUpTo is [Conn.Page], but asks again if it meets a replica that ends before end.
func (c *Conn) pageUpTo(ctx context.Context, filter string, after, end uint64) (page []Message, more bool, err error) {
	const tries = 100
	for range tries {
		page, more, err = c.Page(ctx, filter, after)
		if len(page) > 0 {
			return page, more || page[len(page)-1].Seq < end, nil
		} else if err != nil || after >= end {
			return nil, false, err
		}
		time.Sleep(answerTime / tries)
	}
	return nil, false, errors.New("the stream's replicas are behind its leader")
}

// Last returns the newest message that matches filter. Its Seq is 0 if none does.
func (c *Conn) Last(ctx context.Context, filter string) (Message, error) {
	if err := c.vetter.beforeRequest(filter, 0); err != nil {
		return Message{}, err
	}
	get := c.stream.GetLastMsgForSubject
	if c.cluster != nil {
		get = c.lastAtLeader
	}
	msg, err := get(ctx, filter)
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return Message{}, nil
	} else if err != nil {
		return Message{}, err
	}
	return Message{msg.Sequence, msg.Subject, msg.Header.Get(noteHeader), msg.Data}, nil
}

// lastAtLeader asks the leader. The client would ask any replica, as the stream allows direct gets.
func (c *Conn) lastAtLeader(ctx context.Context, filter string) (*jetstream.RawStreamMsg, error) {
	ctx, cancel := c.request(ctx, 0)
	defer cancel()
	request, _ := json.Marshal(server.JSApiMsgGetRequest{LastFor: filter})
	reply, err := c.nats.RequestWithContext(ctx, fmt.Sprintf(server.JSApiMsgGetT, c.name), request)
	if err != nil {
		return nil, err
	}
	var answer struct {
		Message server.StoredMsg    `json:"message"`
		Error   *jetstream.APIError `json:"error"`
	}
	if err := json.Unmarshal(reply.Data, &answer); err != nil {
		return nil, err
	} else if answer.Error != nil {
		return nil, answer.Error
	}
	m := answer.Message
	header, _ := nats.DecodeHeadersMsg(m.Header) // A message that ledger did not publish may have none.
	return &jetstream.RawStreamMsg{Subject: m.Subject, Sequence: m.Sequence, Header: header, Data: m.Data}, nil
}

// Subjects returns how many messages each subject that matches filter has.
func (c *Conn) Subjects(ctx context.Context, filter string) (map[string]uint64, error) {
	ctx, cancel := c.request(ctx, answerTime)
	defer cancel()
	info, err := c.stream.Info(ctx, jetstream.WithSubjectFilter(filter))
	if err != nil {
		return nil, err
	}
	return info.State.Subjects, nil
}

// Extent returns how many messages the stream believes that it holds, and the highest
// sequence that it has given out. Nothing is ever deleted, so the two should be equal.
func (c *Conn) Extent(ctx context.Context) (held, lastSeq uint64, err error) {
	ctx, cancel := c.request(ctx, 0)
	defer cancel()
	info, err := c.stream.Info(ctx)
	if err != nil {
		return 0, 0, err
	}
	return info.State.Msgs, info.State.LastSeq, nil
}
