package store

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/events/store/internal/stream"
)

// Filter says what a scan wants. The zero Filter wants all of every night.
type Filter struct {
	// Night is the only night wanted, and Since the first.
	Night, Since string
	// Envelopes allows data to be left [events.Unknown], which is quicker for a
	// reader that only passes events on.
	Envelopes bool
}

func (f Filter) wants(key journal.Key) bool {
	return key.Night >= f.Since && (f.Night == "" || key.Night == f.Night)
}

// Scan calls fn with the events of every host, in log order, until fn returns an
// error. Its memory grows with the number of nights, not of events.
//
// Seq rises from each event to the next. If the stream lacks part of a night, the rest of that night comes
// at the end, from the journal, with the next sequence numbers.
func (l *Log) Scan(ctx context.Context, f Filter, fn func(events.Event) error) error {
	for _, date := range []string{f.Night, f.Since} {
		if date != "" && !events.ValidNight(date) {
			return fmt.Errorf("%q is not a date such as 2026-01-31", date)
		}
	}
	s := scan{log: l, filter: f, fn: fn, nights: map[journal.Key]*progress{}}
	keys := slices.DeleteFunc(l.journal.Keys(), func(key journal.Key) bool { return !f.wants(key) })
	for _, key := range keys {
		s.nights[key] = &progress{size: l.journal.Size(key)}
	}
	l.link.Vet()
	var held uint64
	err := l.withLongWait(ctx, func(ctx context.Context, c *stream.Conn) (err error) {
		held, _, err = c.Extent(ctx)
		return err
	})
	if err == nil {
		// Checking every night for unshipped events would load the whole store into memory. What an old one has
		// not shipped comes at the end, as it will in the stream.
		if held > 0 {
			keys = keys[max(0, len(keys)-newestNights):]
		}
		_ = l.shipAll(ctx, keys) // The same goes for what cannot be shipped.
		if err := s.stream(ctx); err != nil {
			return err
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(s.nights), journal.Key.Compare) {
		if p := s.nights[key]; p.unaccounted || p.at.End < p.size {
			if err := s.rest(ctx, key, p); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

type scan struct {
	log    *Log
	filter Filter
	fn     func(events.Event) error
	nights map[journal.Key]*progress
	seq    uint64
}

// progress is how far a scan has read in one night.
type progress struct {
	size   int64
	at     cursor
	lastID string
	// unaccounted: the journal has bytes that no message accounts for. halted: the
	// stream has a hole, and what follows it must wait for the journal's events.
	unaccounted, halted bool
}

func (s *scan) stream(ctx context.Context) error {
	subjects := "ledger.>"
	if s.filter.Night != "" {
		subjects = filterOf(journal.Key{Host: "*", Night: s.filter.Night})
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	pages := make(chan []stream.Message, 1)
	go s.log.fetch(ctx, subjects, pages)
	for page := range pages {
		for _, m := range page {
			if err := s.take(m); err != nil {
				return err
			}
		}
	}
	return nil
}

// fetch reads ahead of the scan, until the stream ends or fails.
func (l *Log) fetch(ctx context.Context, subjects string, pages chan<- []stream.Message) {
	defer close(pages)
	for after, more := uint64(0), true; more; {
		var page []stream.Message
		err := l.withLongWait(ctx, func(ctx context.Context, c *stream.Conn) (err error) {
			page, more, err = c.BulkPage(ctx, subjects, after)
			return err
		})
		if err != nil || len(page) == 0 {
			return
		}
		after = page[len(page)-1].Seq
		select {
		case pages <- page:
		case <-ctx.Done():
			return
		}
	}
}

func (s *scan) take(m stream.Message) error {
	key := keyOf(m.Subject)
	if !s.filter.wants(key) {
		return nil
	}
	p := s.nights[key]
	if p == nil {
		p = &progress{unaccounted: true}
		s.nights[key] = p
	}
	at := cursorOf(m)
	decode := events.Decode
	if s.filter.Envelopes {
		decode = events.DecodeEnvelope
	}
	e, err := decode(m.Payload)
	if p.halted || err != nil || at.ordinal != p.at.ordinal+1 {
		p.halted = true
		p.unaccounted = true
		return nil //nolint:nilerr // The rest of the night reports it as a Loss.
	}
	p.unaccounted = p.unaccounted || at.Start != p.at.End
	p.at = at
	p.lastID = e.ID
	e.Seq = m.Seq
	s.seq = m.Seq
	return s.fn(e)
}

// rest gives fn what a night holds after the events that came from the stream.
func (s *scan) rest(ctx context.Context, key journal.Key, p *progress) error {
	all := s.log.Night(ctx, key.Host, key.Night)
	done := slices.IndexFunc(all, func(e events.Event) bool { return e.ID == p.lastID })
	if done < 0 && p.lastID != "" {
		return fmt.Errorf("the store stopped answering in the night %s, which the journal lacks; run `ledger audit` and try again", key.Night)
	}
	for _, e := range all[done+1:] {
		s.seq = max(s.seq+1, e.Seq)
		e.Seq = s.seq
		if err := s.fn(e); err != nil {
			return err
		}
	}
	return nil
}
