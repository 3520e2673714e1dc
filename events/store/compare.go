package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/oklog/ulid/v2"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/events/store/internal/stream"
)

// comparison is one night as both copies have it.
type comparison struct {
	key      journal.Key
	journal  journalNight
	messages []stream.Message
	// records is every event, in the stream's order. One that only the journal has is placed before the next
	// that both have, or else at the end.
	records []record
	// streamOnly indexes the records that the journal lacks.
	streamOnly []int
	// skipped counts the messages that the stream once had, by their ordinals, and filled the journal's
	// records that fill those gaps.
	skipped, filled int
	// garbled counts the embedded store's messages that are not events.
	garbled int
	// unshipped counts the records at the end that only the journal or memory has,
	// and unwritten those of them that only memory has.
	unshipped, unwritten int
}

// compare ships a night, if the stream answers, and reads both copies.
func (l *Log) compare(ctx context.Context, key journal.Key, with access) comparison {
	c, _ := l.compareUnless(ctx, key, with, func(context.Context, *stream.Conn) (bool, error) { return false, nil })
	return c
}

// compareUnless is [Log.compare], but stops after the shipping if match finds that the copies agree.
func (l *Log) compareUnless(ctx context.Context, key journal.Key, with access, match func(context.Context, *stream.Conn) (bool, error)) (_ comparison, agree bool) {
	var messages []stream.Message
	var shipErr error
	// An error leaves messages empty, and shows in Health.
	_ = with(ctx, func(ctx context.Context, c *stream.Conn) (err error) {
		// A stream that cannot be written, or is years behind, can still be read.
		shipping, cancel := context.WithTimeout(ctx, l.shortWait)
		defer cancel()
		if l.journal.Size(key) > 0 || len(l.inMemory(key)) > 0 {
			shipErr = l.shipInOrder(shipping, c, key)
		}
		agree, err = match(ctx, c)
		if agree || err != nil {
			return cmp.Or(err, shipErr)
		}
		if messages, err = c.Read(ctx, filterOf(key), 0); err != nil {
			messages = nil
			return err
		}
		return shipErr
	})
	if agree {
		return comparison{}, true
	}
	return l.compareWith(key, messages), false
}

// compareWith reads the journal after the stream, so that the journal is never
// behind merely because someone is writing.
func (l *Log) compareWith(key journal.Key, messages []stream.Message) comparison {
	memory := l.inMemory(key)
	c := comparison{key: key, journal: l.readJournal(key)}
	// The server's checksum leaves out where a payload begins. A message that is not an event counts as one
	// that it skipped, and never reaches the journal.
	var inStream []record
	garbledLast := 0
	for i, r := range recordsOf(messages) {
		if r.id != "" {
			c.messages = append(c.messages, messages[i])
			inStream = append(inStream, r)
			garbledLast = 0
		} else if !l.Shared() { // On a cluster it may be someone else's.
			c.garbled++
			garbledLast++
		}
	}
	shipped, inJournal := ids(inStream), ids(c.journal.records)
	before := map[string][]record{}
	var waiting []record
	for _, r := range c.journal.records {
		if !shipped[r.id] {
			waiting = append(waiting, r)
		} else if len(waiting) > 0 {
			before[r.id] = waiting
			c.filled += len(waiting)
			waiting = nil
		}
	}
	for _, r := range memory {
		if !shipped[r.id] && !inJournal[r.id] {
			waiting = append(waiting, r)
			c.unwritten++
		}
	}
	ordinal := int64(0)
	for i, r := range inStream {
		next := cursorOf(c.messages[i]).ordinal
		c.skipped += int(max(0, next-ordinal-1))
		ordinal = next
		if !shipped[r.id] {
			continue
		}
		delete(shipped, r.id)
		c.records = append(c.records, before[r.id]...)
		if !inJournal[r.id] {
			c.streamOnly = append(c.streamOnly, len(c.records))
		}
		c.records = append(c.records, r)
	}
	// No later ordinal shows a hole at the end.
	standIns := min(garbledLast, len(waiting))
	c.skipped += garbledLast
	c.filled += standIns
	c.records = append(c.records, waiting...)
	c.unshipped = len(waiting) - standIns
	return c
}

// loss returns what is missing from both copies, if anything.
func (c comparison) loss() (events.Loss, bool) {
	if c.journal.err != nil && len(c.messages) == 0 {
		return events.Loss{Events: 1, Detail: c.journal.err.Error()}, true
	}
	// Damage is no loss if the events that only the stream has would fill it.
	hole := c.journal.size
	for _, i := range c.streamOnly {
		hole -= int64(len(restored(placeHere, c.records[i])))
	}
	if hole > 0 {
		return events.Loss{
			Events: max(1, len(c.journal.damage)-len(c.streamOnly), c.skipped-c.filled),
			Detail: fmt.Sprintf("the journal of %s has %d unreadable bytes from byte %d", c.key.Night, c.journal.size, c.journal.damage[0].Start),
		}, true
	}
	if c.skipped > c.filled {
		return events.Loss{Events: c.skipped - c.filled, Detail: "the store has a hole in " + c.key.Night + " that the journal cannot fill"}, true
	}
	return events.Loss{}, false
}

// events decodes the night, and ends it with a Loss if events are missing.
func (c comparison) events(journalErr error) []events.Event {
	all := make([]events.Event, 0, len(c.records))
	var losses []events.Loss
	for _, r := range c.records {
		e, err := events.Decode(r.payload)
		if err != nil {
			losses = append(losses, events.Loss{Events: 1, Detail: err.Error()})
			continue
		}
		e.Seq = r.seq
		all = append(all, e)
	}
	if loss, ok := c.loss(); ok {
		losses = append(losses, loss)
	}
	if c.unwritten > 0 {
		losses = append(losses, events.Loss{Events: c.unwritten, Detail: fmt.Sprint(journalErr), Unwritten: true})
	}
	for _, loss := range losses {
		e := c.lossEvent(loss)
		if !slices.ContainsFunc(all, func(other events.Event) bool { return other.ID == e.ID }) {
			all = append(all, e)
		}
	}
	return all
}

// lossEvent is the same event whoever finds the loss, so it is recorded once. It has the time of the
// night's first remaining event.
func (c comparison) lossEvent(loss events.Loss) events.Event {
	e := events.Event{Host: c.key.Host, Night: c.key.Night, Data: loss}
	_ = e.Time.UnmarshalText([]byte(c.key.Night + "T00:00:00Z"))
	if len(c.records) > 0 {
		if first, err := events.Decode(c.records[0].payload); err == nil {
			e.Time = first.Time
		}
	}
	sum := sha256.Sum256([]byte(c.key.Host + " " + c.key.Night + " " + loss.Detail))
	var id ulid.ULID
	_ = id.SetTime(ulid.Timestamp(e.Time)) // A time out of range leaves zero.
	_ = id.SetEntropy(sum[:10])
	e.ID = id.String()
	e.Run = e.ID
	return e
}
