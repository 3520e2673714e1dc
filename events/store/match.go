package store

import (
	"bytes"
	"context"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/events/store/internal/stream"
)

// This file is the fast path of [Log.compare]. It serves a night whose journal was never damaged or
// repaired, and begins with exactly what the stream has. It holds neither copy in memory as a whole.

// matched says that the first events of a night were the same in both copies, and had these sequences.
type matched struct {
	key  journal.Key
	seqs []uint64
}

// match reads both copies side by side, and reports whether they agree. It calls visit, which may veto,
// with each event's stored form and its sequence. The stored form is valid only until visit returns.
// The events with the sequences in known are taken as matched, if the last of them still is.
func (l *Log) match(ctx context.Context, c *stream.Conn, key journal.Key, known []uint64, visit func([]byte, uint64) bool) (ok bool, err error) {
	if l.journal.Size(key) == 0 || len(l.inMemory(key)) > 0 {
		return false, nil
	}
	messages := pager{conn: c, filter: filterOf(key), more: true}
	var seqs []uint64
	if n := len(known); n > 0 {
		seqs = slices.Clip(known[:n-1])
		messages.after = known[n-1] - 1
	}
	seqOf := func(i int, payload []byte) (seq uint64, ok bool) {
		if i < len(seqs) {
			return seqs[i], true
		}
		m, shipped := messages.next(ctx)
		if shipped {
			seqs = append(seqs, m.Seq)
		}
		// A store that was rebuilt may have numbered the events anew.
		renumbered := i < len(known) && m.Seq != known[i]
		return m.Seq, !renumbered && (!shipped || cursorOf(m).ordinal == int64(i+1) && bytes.Equal(m.Payload, payload))
	}
	count := 0
	ok = true
	damage, readErr := l.journal.Scan(key, 0, func(frame journal.Frame) {
		payload, after, isEvent := payloadIn(frame)
		ok = ok && isEvent && after == placeHere
		if !ok {
			return
		}
		seq, same := seqOf(count, payload)
		ok = same && visit(payload, seq)
		count++
	})
	if !ok || readErr != nil || len(damage) > 0 || count < len(known) {
		return false, messages.err
	}
	if _, streamHasMore := messages.next(ctx); streamHasMore || messages.err != nil {
		return false, messages.err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.matched = matched{key, seqs}
	return true, nil
}

// matchEvents is [Log.match] for a reader of the events. If the previous match was of the same
// night, it reads only the stream's new messages.
func (l *Log) matchEvents(ctx context.Context, c *stream.Conn, key journal.Key) (all []events.Event, ok bool, err error) {
	var known []uint64
	l.mu.Lock()
	if l.matched.key == key {
		known = l.matched.seqs
		l.matched = matched{}
	}
	l.mu.Unlock()
	const room = 16 // For the events recorded since.
	all = make([]events.Event, 0, len(known)+room)
	seen := make(map[string]bool, len(known))
	ok, err = l.match(ctx, c, key, known, func(payload []byte, seq uint64) bool {
		e, err := events.Decode(bytes.Clone(payload))
		if err != nil || seen[e.ID] {
			return false
		}
		seen[e.ID] = true
		e.Seq = seq
		if n := len(all); n > 0 {
			// Events share the texts that repeat, to save memory.
			previous := &all[n-1]
			e.Host, e.Night, e.Run = shared(previous.Host, e.Host), shared(previous.Night, e.Night), shared(previous.Run, e.Run)
		}
		all = append(all, e)
		return true
	})
	return all, ok, err
}

func shared(previous, text string) string {
	if text == previous {
		return previous
	}
	return text
}

// pager reads a stream's messages one by one. After an error it has no more.
type pager struct {
	conn   *stream.Conn
	filter string
	after  uint64
	page   []stream.Message
	more   bool
	err    error
}

func (p *pager) next(ctx context.Context) (m stream.Message, ok bool) {
	for len(p.page) == 0 {
		if !p.more || p.err != nil {
			return stream.Message{}, false
		}
		p.page, p.more, p.err = p.conn.BulkPage(ctx, p.filter, p.after)
	}
	m = p.page[0]
	p.page = p.page[1:]
	p.after = m.Seq
	return m, true
}
