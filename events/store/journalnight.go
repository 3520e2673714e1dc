package store

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oklog/ulid/v2"

	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/internal/order"
)

// A restored frame begins with the ID of the event that it follows, or with one
// of these. The file is never rewritten, so this is how an event that was copied
// back regains its place.
var (
	placeFirst = strings.Repeat("^", ulid.EncodedSize)
	placeHere  = strings.Repeat("-", ulid.EncodedSize)
)

func restored(after string, r record) []byte {
	return journal.Encode(journal.Restored, append([]byte(after), r.payload...))
}

// eventIn returns the event that a frame holds, if any, and what it follows.
func eventIn(frame journal.Frame) (r record, after string, ok bool) {
	payload, after, ok := payloadIn(frame)
	return newRecord(payload, 0), after, ok
}

// payloadIn is [eventIn] without reading the event's ID.
func payloadIn(frame journal.Frame) (payload []byte, after string, ok bool) {
	const n = ulid.EncodedSize
	switch {
	case frame.Kind == journal.Event:
		return frame.Payload, placeHere, true
	case frame.Kind != journal.Restored || len(frame.Payload) <= n:
		return nil, "", false
	case string(frame.Payload[:n]) == placeHere:
		return frame.Payload[n:], placeHere, true
	}
	return frame.Payload[n:], string(frame.Payload[:n]), true
}

func settled(span journal.Span) []byte {
	return journal.Encode(journal.Settled, fmt.Appendf(nil, "%d %d", span.Start, span.End))
}

// journalNight is a night as its journal has it.
type journalNight struct {
	// records are in their first order, each once.
	records []record
	// frames are in the file's order, and ids holds the ID of the event in each.
	frames []journal.Frame
	ids    []string
	// damage is what cannot be read and is not yet accounted for, of size bytes.
	damage []journal.Span
	size   int64
	err    error
}

// smallestEvent is less than any event's frame. Stray bytes that are fewer than
// this, such as an editor's final newline, cannot have been an event.
const smallestEvent = 100

func (l *Log) readJournal(key journal.Key) journalNight {
	contents, err := l.journal.Read(key, 0)
	w := journalNight{frames: contents.Frames, ids: make([]string, len(contents.Frames)), err: err}
	placed := make([]record, 0, len(contents.Frames))
	var known []journal.Span
	following := map[string][]record{}
	for i, frame := range contents.Frames {
		if r, after, ok := eventIn(frame); ok {
			if after != placeHere {
				following[after] = append(following[after], r)
			}
			// It is also kept at its own position, in case what it follows is gone.
			placed = append(placed, r)
			w.ids[i] = r.id
		} else if frame.Kind == journal.Settled {
			var span journal.Span
			if _, err := fmt.Sscan(string(frame.Payload), &span.Start, &span.End); err == nil {
				known = append(known, span)
			}
		}
	}
	w.records = arrange(placed, following)
	for _, span := range contents.Damage {
		if size := unaccounted(span, known); size >= smallestEvent {
			w.damage = append(w.damage, span)
			w.size += size
		}
	}
	return w
}

// arrange puts each record of following after the one with that ID, and drops every mention of an event
// but the first.
func arrange(placed []record, following map[string][]record) []record {
	seen := make(map[string]bool, len(placed))
	if len(following) == 0 {
		return slices.DeleteFunc(placed, func(r record) bool {
			again := seen[r.id]
			seen[r.id] = true
			return again
		})
	}
	ordered := make([]record, 0, len(placed))
	stack := slices.Concat(following[placeFirst], placed)
	slices.Reverse(stack)
	for len(stack) > 0 {
		r := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if seen[r.id] {
			continue
		}
		seen[r.id] = true
		ordered = append(ordered, r)
		for _, next := range slices.Backward(following[r.id]) {
			stack = append(stack, next)
		}
	}
	return ordered
}

// unaccounted returns how many bytes of span lie outside all of known.
func unaccounted(span journal.Span, known []journal.Span) (size int64) {
	order.By(known, func(a, b journal.Span) int { return int(a.Start - b.Start) })
	for _, k := range known {
		if k.Start < span.End && k.End > span.Start {
			size += max(0, k.Start-span.Start)
			span.Start = min(k.End, span.End)
		}
	}
	return size + span.End - span.Start
}
