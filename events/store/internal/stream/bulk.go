package stream

import (
	"context"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// bulkWait is how long a consumer may take over a page. Without it the consumer would wait for ever for a
// last message that the server skips as corrupt.
const bulkWait = 2 * time.Second

// bulk is a consumer whose last delivered message has the sequence at.
type bulk struct {
	messages jetstream.MessagesContext
	filter   string
	at       uint64
}

// BulkPage is [Conn.Page] for a reader of many pages. From the second on it uses an
// ordered consumer, which the server feeds at less than half the cost.
//
// A cluster's hosts need no right to make consumers, so there it keeps to direct gets.
func (c *Conn) BulkPage(ctx context.Context, filter string, after uint64) (page []Message, more bool, err error) {
	if c.cluster != nil {
		end, err := c.lastAcked(ctx, filter)
		if err != nil {
			return nil, false, err
		}
		return c.pageUpTo(ctx, filter, after, end)
	}
	if c.bulk != nil && c.bulk.filter == filter && c.bulk.at == after {
		page = c.consume(ctx)
		if len(page) > 0 {
			return page, true, nil
		}
	}
	// Direct gets begin and end the reading: a consumer cannot say that nothing is left.
	c.endBulk()
	page, more, err = c.Page(ctx, filter, after)
	if more && len(page) == pageMessages {
		c.beginBulk(ctx, filter, page[len(page)-1].Seq)
	}
	return page, more, err
}

// beginBulk may fail, and the reader then continues with direct gets.
func (c *Conn) beginBulk(ctx context.Context, filter string, after uint64) {
	config := jetstream.OrderedConsumerConfig{DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: after + 1}
	if filter != everything {
		config.FilterSubjects = []string{filter}
	}
	if consumer, err := c.stream.OrderedConsumer(ctx, config); err == nil {
		if messages, err := consumer.Messages(jetstream.PullMaxBytes(pageBytes)); err == nil {
			c.bulk = &bulk{messages, filter, after}
		}
	}
}

func (c *Conn) consume(ctx context.Context) (page []Message) {
	ctx, cancel := context.WithTimeout(ctx, bulkWait)
	defer cancel()
	b := c.bulk
	defer context.AfterFunc(ctx, b.messages.Stop)()
	page = make([]Message, 0, pageMessages)
	for size := 0; len(page) < pageMessages && size < pageBytes; {
		msg, err := b.messages.Next()
		var meta *jetstream.MsgMetadata
		if err == nil {
			meta, err = msg.Metadata()
		}
		if err != nil {
			c.endBulk()
			break
		}
		page = append(page, Message{meta.Sequence.Stream, msg.Subject(), msg.Headers().Get(noteHeader), msg.Data()})
		b.at = meta.Sequence.Stream
		size += len(msg.Data())
		if meta.NumPending == 0 {
			c.endBulk()
			break
		}
	}
	return page
}

func (c *Conn) endBulk() {
	if c.bulk != nil {
		c.bulk.messages.Stop()
		c.bulk = nil
	}
}
