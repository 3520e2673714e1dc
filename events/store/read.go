package store

import (
	"cmp"
	"context"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/events/store/internal/stream"
)

// Night returns the events of one host's night, in log order. It waits under a
// second for the stream. It cannot fail: what cannot be read is an [events.Loss].
func (l *Log) Night(ctx context.Context, host, night string) []events.Event {
	if !events.ValidName(host) || !events.ValidNight(night) {
		return nil
	}
	key := journal.Key{Host: host, Night: night}
	var all []events.Event
	c, agree := l.compareUnless(ctx, key, l.withShortWait, func(ctx context.Context, c *stream.Conn) (ok bool, err error) {
		all, ok, err = l.matchEvents(ctx, c, key)
		return ok, err
	})
	if agree {
		return all
	}
	journalErr, _ := l.Health()
	return c.events(journalErr)
}

// Nights lists, oldest first, the nights in which a host recorded anything. Given
// a type, it is quicker, and may leave out nights that have no event of that type.
func (l *Log) Nights(ctx context.Context, host string, with events.Type) []string {
	if with == "" {
		with = "*"
	}
	var nights []string
	for _, key := range l.keys(ctx, "ledger."+host+".*."+string(with), l.withShortWait) {
		if key.Host == host {
			nights = append(nights, key.Night)
		}
	}
	return nights
}

// Hosts lists the hosts that recorded anything in a night, or, for "", in any.
func (l *Log) Hosts(ctx context.Context, night string) []string {
	var hosts []string
	for _, key := range l.keys(ctx, filterOf(journal.Key{Host: "*", Night: cmp.Or(night, "*")}), l.withShortWait) {
		if (night == "" || key.Night == night) && !slices.Contains(hosts, key.Host) {
			hosts = append(hosts, key.Host)
		}
	}
	return hosts
}

// keys lists the nights of the journal, of memory, and of the stream's subjects
// that match filter.
func (l *Log) keys(ctx context.Context, filter string, with access) []journal.Key {
	var keys []journal.Key
	l.mu.Lock()
	for key := range l.unwritten {
		keys = append(keys, key)
	}
	l.mu.Unlock()
	_ = with(ctx, func(ctx context.Context, c *stream.Conn) error { // An error shows in Health.
		subjects, err := l.subjects(ctx, c, filter)
		for subject := range subjects {
			keys = append(keys, keyOf(subject))
		}
		return err
	})
	keys = append(l.journalKeys(), keys...)
	slices.SortFunc(keys, journal.Key.Compare)
	return slices.Compact(keys)
}
