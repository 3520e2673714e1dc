package store

import (
	"cmp"
	"context"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/internal/transcode"
	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/events/store/internal/stream"
)

// Night returns the events of one host's night, in log order. It waits under a
// second for the stream. It cannot fail: what cannot be read is an [events.Loss].
func (l *Log) Night(ctx context.Context, host, night string) []events.Event {
	if !events.ValidName(host) || !events.ValidNight(night) {
		return nil
	}
	c := l.compare(ctx, journal.Key{Host: host, Night: night}, l.try)
	journalErr, _ := l.Health()
	return c.events(journalErr)
}

// Skim is [Log.Night] for a fold that catches up on years: it may leave out events
// of other types, and leaves Seq 0. It asks the stream only whether the journal has
// everything, and if so reads that, which is ten times as quick.
func (l *Log) Skim(ctx context.Context, host, night string, types ...events.Type) []events.Event {
	if !events.ValidName(host) || !events.ValidNight(night) {
		return nil
	}
	key := journal.Key{Host: host, Night: night}
	var last stream.Message
	_ = l.try(ctx, func(ctx context.Context, c *stream.Conn) (err error) { // An error shows in Health.
		last, err = c.Last(ctx, filterOf(key))
		return err
	})
	w, at := l.readJournal(key), cursorOf(last)
	reaches := last.Seq == 0 || slices.ContainsFunc(w.frames, func(f journal.Frame) bool { return cursorAt(at.ordinal, f) == at })
	if w.err != nil || len(w.damage) > 0 || !reaches || int64(len(w.records)) < at.ordinal || len(l.inMemory(key)) > 0 {
		return l.Night(ctx, host, night)
	}
	wanted := slices.DeleteFunc(w.records, func(r record) bool {
		return !slices.Contains(types, events.Type(transcode.Field(r.payload, "type")))
	})
	return comparison{key: key, records: wanted}.events(nil)
}

// Nights lists, oldest first, the nights in which a host recorded anything. Given
// a type, it is quicker, and may leave out nights that have no event of that type.
func (l *Log) Nights(ctx context.Context, host string, with events.Type) []string {
	if with == "" {
		with = "*"
	}
	var nights []string
	for _, key := range l.keys(ctx, "ledger."+host+".*."+string(with), l.try) {
		if key.Host == host {
			nights = append(nights, key.Night)
		}
	}
	return nights
}

// Hosts lists the hosts that recorded anything in a night, or, for "", in any.
func (l *Log) Hosts(ctx context.Context, night string) []string {
	var hosts []string
	for _, key := range l.keys(ctx, filterOf(journal.Key{Host: "*", Night: cmp.Or(night, "*")}), l.try) {
		if (night == "" || key.Night == night) && !slices.Contains(hosts, key.Host) {
			hosts = append(hosts, key.Host)
		}
	}
	return hosts
}

// keys lists the nights of the journal, of memory, and of the stream's subjects
// that match filter.
func (l *Log) keys(ctx context.Context, filter string, with func(context.Context, work) error) []journal.Key {
	keys := l.journal.Keys()
	l.mu.Lock()
	for key := range l.unwritten {
		keys = append(keys, key)
	}
	l.mu.Unlock()
	_ = with(ctx, func(ctx context.Context, c *stream.Conn) error { // An error shows in Health.
		subjects, err := c.Subjects(ctx, filter)
		for _, subject := range subjects {
			keys = append(keys, keyOf(subject))
		}
		return err
	})
	slices.SortFunc(keys, journal.Key.Compare)
	return slices.Compact(keys)
}
