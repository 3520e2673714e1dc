package store

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/internal/transcode"
	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/events/store/internal/stream"
	"nightledger.example/ledger/internal/clock"
)

const (
	// confirmEvery is how often repeated skims of a night ask the stream whether the journal has everything.
	confirmEvery = time.Second
	// maxSkims bounds the skims that a Log keeps.
	maxSkims = 32
)

type skimKey struct {
	journal.Key
	types string
}

// skim is what has been read of a night's journal.
type skim struct {
	// wanted holds the events of the wanted types, and count counts those of all types.
	wanted []record
	count  int64
	// last is the last frame, without its payload.
	last journal.Frame
	// confirmDue is the awake time from which the stream is asked again.
	confirmDue time.Duration
}

// Skim is [Log.Night] for a fold: it may leave out events of other types, and may leave
// Seq 0. It asks the stream only whether the journal has everything, and if so reads
// that, which is ten times as fast. A repeated call reads only the journal's new
// frames, and asks the stream at most once a second.
func (l *Log) Skim(ctx context.Context, host, night string, types ...events.Type) []events.Event {
	if !events.ValidName(host) || !events.ValidNight(night) {
		return nil
	}
	key := journal.Key{Host: host, Night: night}
	name := skimKey{key, fmt.Sprint(types)}
	l.mu.Lock()
	s := l.skims[name]
	delete(l.skims, name)
	l.mu.Unlock()
	var last stream.Message
	if now := (clock.System{}).Awake(); now >= s.confirmDue {
		_ = l.withShortWait(ctx, func(ctx context.Context, c *stream.Conn) (err error) { // An error shows in Health.
			last, err = c.Last(ctx, filterOf(key))
			return err
		})
		s.confirmDue = now + confirmEvery
	}
	s, ok := l.readOn(key, types, s)
	if !ok || !l.hasShipped(key, s, last) {
		return l.Night(ctx, host, night)
	}
	l.mu.Lock()
	if len(l.skims) >= maxSkims {
		clear(l.skims)
	}
	l.skims[name] = s
	l.mu.Unlock()
	return s.events(key)
}

// readOn adds to a skim the frames behind its last. It fails if the journal is damaged, was cut
// or replaced since, or lacks events that are still in memory.
func (l *Log) readOn(key journal.Key, types []events.Type, s skim) (_ skim, ok bool) {
	wants := func(payload []byte) bool {
		t := transcode.FieldBytes(payload, "type")
		return slices.ContainsFunc(types, func(want events.Type) bool { return string(want) == string(t) })
	}
	from := s.last
	resumed, plain := from.End == 0, true
	s.wanted = slices.Clip(s.wanted)
	damage, err := l.journal.Scan(key, from.Start, func(frame journal.Frame) {
		if frame.Start < from.End {
			resumed = frame.Span == from.Span && frame.Sum == from.Sum
			return
		}
		payload, after, isEvent := payloadIn(frame)
		plain = plain && isEvent && after == placeHere
		s.count++
		s.last = journal.Frame{Span: frame.Span, Sum: frame.Sum}
		if isEvent && wants(payload) {
			s.wanted = append(s.wanted, newRecord(bytes.Clone(payload), 0))
		}
	})
	if err != nil || !resumed || len(l.inMemory(key)) > 0 {
		return skim{}, false
	}
	if plain && len(damage) == 0 {
		s.wanted = arrange(slices.Clone(s.wanted), nil)
		return s, true
	}
	// A journal that was repaired has to be put in order, and its damage may be accounted for.
	w := l.readJournal(key)
	s.count = int64(len(w.records))
	s.wanted = nil
	for _, r := range w.records {
		if wants(r.payload) {
			s.wanted = append(s.wanted, record{id: r.id, payload: bytes.Clone(r.payload)})
		}
	}
	return s, l.intact(key, w)
}

// hasShipped reports whether the journal has the frame of the stream's last message, and as many events.
func (l *Log) hasShipped(key journal.Key, s skim, last stream.Message) (found bool) {
	at := cursorOf(last)
	if last.Seq == 0 || s.count < at.ordinal || at.End == 0 {
		return last.Seq == 0
	}
	_, _ = l.journal.Scan(key, at.Start, func(frame journal.Frame) { // After an error nothing is found.
		found = found || cursorAt(at.ordinal, frame) == at
	})
	return found
}

func (s skim) events(key journal.Key) []events.Event {
	return comparison{key: key, records: s.wanted}.events(nil)
}

// intact reports whether a journal shows no sign of lacking anything.
func (l *Log) intact(key journal.Key, w journalNight) bool {
	return w.err == nil && len(w.damage) == 0 && len(l.inMemory(key)) == 0
}
