package store

import (
	"context"
	"slices"
	"sync"

	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/events/store/internal/stream"
)

// glance caches the listings of a log for a short-lived reader.
type glance struct {
	keys     func() []journal.Key
	sizes    func() []Size
	host     string
	subjects sync.Map
}

// Glance caches the lists of nights, which are slow to make after years, and starts making them while the
// store opens. It is for a process that appends nothing and exits at once. Call it before any read.
func (l *Log) Glance(host string) {
	l.glance = &glance{host: host, keys: sync.OnceValue(l.journal.Keys), sizes: sync.OnceValue(func() []Size { return l.sizes(host) })}
	go l.glance.sizes()
}

func (l *Log) journalKeys() []journal.Key {
	if l.glance == nil {
		return l.journal.Keys()
	}
	return slices.Clone(l.glance.keys())
}

// subjects counts the messages of each subject that matches. The result must not be changed.
func (l *Log) subjects(ctx context.Context, c *stream.Conn, filter string) (map[string]uint64, error) {
	if l.glance == nil {
		return c.Subjects(ctx, filter)
	}
	if known, ok := l.glance.subjects.Load(filter); ok {
		return known.(map[string]uint64), nil
	}
	found, err := c.Subjects(ctx, filter)
	if err == nil {
		l.glance.subjects.Store(filter, found)
	}
	return found, err
}
