package store

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/events/store/internal/stream"
)

// The reads in this file are about other hosts, whose events the journal does not have. They wait for an
// election to end and then fail, so that a network failure is not reported as a dead host.

// NightOf is [Log.Night] for another host.
func (l *Log) NightOf(ctx context.Context, host, night string) ([]events.Event, error) {
	if !events.ValidName(host) || !events.ValidNight(night) {
		return nil, nil
	}
	var err error
	c := l.compare(ctx, journal.Key{Host: host, Night: night}, func(ctx context.Context, do work) error {
		err = l.withElectionWait(ctx, do)
		return err
	})
	return c.events(nil), err
}

// Across returns every host's events of one type in a night, in log order. All that this host
// has appended to the night is among them, so hosts that append and then read agree on who was first.
func (l *Log) Across(ctx context.Context, night string, of events.Type) (all []events.Event, err error) {
	err = l.withElectionWait(ctx, func(ctx context.Context, c *stream.Conn) error {
		if own := (journal.Key{Host: l.own, Night: night}); l.Shared() {
			if err := l.ship(ctx, c, own); err != nil {
				return err
			}
		}
		messages, err := c.Read(ctx, "ledger.*."+night+"."+string(of), 0)
		all = decode(messages)
		return err
	})
	return all, err
}

// AcrossSince is [Log.Across] for every night from first on, oldest first. It suits a type
// that few nights have.
func (l *Log) AcrossSince(ctx context.Context, first string, of events.Type) (all []events.Event, err error) {
	nights := map[string]bool{}
	err = l.withElectionWait(ctx, func(ctx context.Context, c *stream.Conn) error {
		subjects, err := c.Subjects(ctx, "ledger.*.*."+string(of))
		for subject := range subjects {
			nights[keyOf(subject).Night] = true
		}
		return err
	})
	for _, night := range slices.Sorted(maps.Keys(nights)) {
		if err == nil && night >= first && events.ValidNight(night) {
			var some []events.Event
			some, err = l.Across(ctx, night, of)
			all = append(all, some...)
		}
	}
	return all, err
}

// Latest returns the event of a type, or with "" of any, that a host shipped last. It is nil if there is none.
func (l *Log) Latest(ctx context.Context, host string, of events.Type) (latest *events.Event, err error) {
	if !events.ValidName(host) {
		return nil, nil
	}
	err = l.withElectionWait(ctx, func(ctx context.Context, c *stream.Conn) error {
		last, err := c.Last(ctx, "ledger."+host+".*."+cmp.Or(string(of), "*"))
		if found := decode([]stream.Message{last}); len(found) > 0 {
			latest = &found[0]
		}
		return err
	})
	return latest, err
}

// decode leaves out a message that is not an event, or whose subject names another host or night.
func decode(messages []stream.Message) []events.Event {
	all := make([]events.Event, 0, len(messages))
	for _, m := range messages {
		if e, err := events.Decode(m.Payload); err == nil && keyOf(m.Subject) == (journal.Key{Host: e.Host, Night: e.Night}) {
			e.Seq = m.Seq
			all = append(all, e)
		}
	}
	return all
}
