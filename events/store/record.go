package store

import (
	"fmt"
	"strconv"
	"strings"

	"nightledger.example/ledger/events/internal/transcode"
	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/events/store/internal/stream"
)

// record is an event that has not been decoded.
type record struct {
	id      string
	payload []byte
	seq     uint64
}

func newRecord(payload []byte, seq uint64) record {
	return record{id: transcode.Field(payload, "id"), payload: payload, seq: seq}
}

func ids(records []record) map[string]bool {
	set := make(map[string]bool, len(records))
	for _, r := range records {
		set[r.id] = true
	}
	return set
}

func filterOf(key journal.Key) string { return "ledger." + key.Host + "." + key.Night + ".*" }

func keyOf(subject string) (key journal.Key) {
	_, rest, _ := strings.Cut(subject, ".")
	key.Host, rest, _ = strings.Cut(rest, ".")
	key.Night, _, _ = strings.Cut(rest, ".")
	return key
}

// cursor is stored in a header of each shipped event.
type cursor struct {
	// ordinal counts the night's messages from 1, so that a reader can detect a gap.
	ordinal int64
	// Span and sum identify a journal frame up to which everything is shipped. They
	// are zero when no such frame is known.
	journal.Span
	sum int64
}

func (c cursor) message(key journal.Key, r record) stream.Message {
	return stream.Message{
		Subject: strings.TrimSuffix(filterOf(key), "*") + transcode.Field(r.payload, "type"),
		Note:    fmt.Sprintf("%d %d %d %d", c.ordinal, c.Start, c.End, c.sum),
		Payload: r.payload,
	}
}

func cursorAt(ordinal int64, frame journal.Frame) cursor {
	return cursor{ordinal, frame.Span, int64(frame.Sum)}
}

func cursorOf(m stream.Message) (c cursor) {
	note := m.Note
	for _, field := range []*int64{&c.ordinal, &c.Start, &c.End, &c.sum} {
		var digits string
		digits, note, _ = strings.Cut(note, " ")
		*field, _ = strconv.ParseInt(digits, 10, 64)
	}
	return c
}
