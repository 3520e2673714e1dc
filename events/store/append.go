package store

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store/internal/journal"
)

// Append records an event: when it returns nil, the event is synced to the
// journal. It never waits for the stream.
//
// If the journal cannot be written, the error says so and the event is kept in
// memory. Reads from this Log still return it, and it is written, or shipped, as
// soon as that is possible.
func (l *Log) Append(e events.Event) error {
	payload, err := events.Encode(e)
	if err != nil {
		return err
	}
	return l.write(journal.Key{Host: e.Host, Night: e.Night}, journal.Encode(journal.Event, payload), record{id: e.ID, payload: payload})
}

// Jot is [Log.Append] for a process that has nothing else to do. Opening a store of many years takes far
// longer than the append. If Jot would have to do that, it leaves the event for the night's next append or
// read to ship.
func (l *Log) Jot(e events.Event) error {
	if l.link.Quick() {
		return l.Append(e)
	}
	payload, err := events.Encode(e)
	if err != nil {
		return err
	}
	return l.journal.Append(journal.Key{Host: e.Host, Night: e.Night}, journal.Encode(journal.Event, payload))
}

// Import appends those of the events that the log does not have, in order, and
// returns how many they were. It fails as [Log.Append] does.
func (l *Log) Import(ctx context.Context, all []events.Event) (added int, err error) {
	nights := map[journal.Key][]events.Event{}
	for _, e := range all {
		key := journal.Key{Host: e.Host, Night: e.Night}
		nights[key] = append(nights[key], e)
	}
	for _, key := range slices.SortedFunc(maps.Keys(nights), journal.Key.Compare) {
		known := ids(l.compare(ctx, key, l.withShortWait).records)
		var fresh []record
		for _, e := range nights[key] {
			if known[e.ID] {
				continue
			}
			payload, err := events.Encode(e)
			if err != nil {
				return added, err
			}
			known[e.ID] = true
			fresh = append(fresh, record{id: e.ID, payload: payload})
		}
		if len(fresh) > 0 {
			if err := l.write(key, inPlace(fresh), fresh...); err != nil {
				return added, err
			}
		}
		added += len(fresh)
	}
	return added, nil
}

func (l *Log) write(key journal.Key, frames []byte, records ...record) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.shipSoon(key)
	// What is waiting goes first, to keep the order.
	if l.unsynced != nil && l.unsynced.key != key {
		l.syncAlone()
	}
	l.retry()
	if l.journalErr == nil {
		l.journalErr = l.journal.Append(key, frames)
	}
	l.settle()
	if l.journalErr == nil {
		return nil
	}
	l.unwritten[key] = append(l.unwritten[key], records...)
	return fmt.Errorf("write the journal: %w", l.journalErr)
}

// retry writes what the journal refused earlier. The caller holds l.mu.
func (l *Log) retry() {
	for key, records := range l.unwritten {
		l.journalErr = l.journal.Append(key, inPlace(records))
		if l.journalErr != nil {
			return
		}
		delete(l.unwritten, key)
	}
}

// inPlace frames records that the log may have already. Unlike an event's first
// frame, these are compared by ID before they are shipped.
func inPlace(records []record) (frames []byte) {
	for _, r := range records {
		frames = append(frames, restored(placeHere, r)...)
	}
	return frames
}
