package store

import (
	"fmt"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store/internal/journal"
)

// groupWait is how long an event waits for another to share its sync.
const groupWait = 2 * time.Millisecond

// unsynced is an event that is in the journal, and is not yet acknowledged.
type unsynced struct {
	key         journal.Key
	record      record
	timer       *time.Timer
	acknowledge func(error)
}

// AppendWithNext is [Log.Append] for an event that another is likely to follow at once. It writes
// the event, and one sync then serves both. It calls acknowledge with what Append would return,
// once that sync is done: before the next append returns, or after 2 ms if none comes. acknowledge
// must not use the Log.
func (l *Log) AppendWithNext(e events.Event, acknowledge func(error)) {
	payload, err := events.Encode(e)
	if err != nil {
		acknowledge(err)
		return
	}
	u := &unsynced{key: journal.Key{Host: e.Host, Night: e.Night}, record: record{id: e.ID, payload: payload}, acknowledge: acknowledge}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.syncAlone()
	l.unsynced = u
	l.retry()
	if l.journalErr == nil {
		l.journalErr = l.journal.Write(u.key, journal.Encode(journal.Event, payload))
	}
	if l.journalErr != nil {
		l.settle()
		return
	}
	u.timer = time.AfterFunc(groupWait, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.unsynced == u {
			l.syncAlone()
		}
	})
}

// Sync syncs and acknowledges an event of [Log.AppendWithNext] that still waits for the next.
func (l *Log) Sync() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.syncAlone()
}

// syncAlone syncs the unsynced event, if there is one. The caller holds l.mu.
func (l *Log) syncAlone() {
	if l.unsynced != nil {
		l.journalErr = l.journal.Append(l.unsynced.key, nil)
		l.settle()
	}
}

// settle acknowledges the unsynced event, if there is one, with the result of the latest write to
// its night. The caller holds l.mu.
func (l *Log) settle() {
	u := l.unsynced
	if u == nil {
		return
	}
	l.unsynced = nil
	if u.timer != nil {
		u.timer.Stop()
	}
	defer l.shipSoon(u.key)
	if l.journalErr == nil {
		u.acknowledge(nil)
		return
	}
	l.unwritten[u.key] = append(l.unwritten[u.key], u.record)
	u.acknowledge(fmt.Errorf("write the journal: %w", l.journalErr))
}
