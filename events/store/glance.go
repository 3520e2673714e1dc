package store

import (
	"context"
	"slices"
	"sync"

	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/events/store/internal/stream"
)

// listingCache caches the listings of a log for a short-lived reader.
type listingCache struct {
	keys     func() []journal.Key
	sizes    func() []Size
	host     string
	subjects sync.Map
}

// Glance caches the lists of nights, which are slow to make after years, and starts making them while the
// store opens. It is for a process that appends nothing and exits at once. Call it before any read.
func (l *Log) Glance(host string) {
	l.listingCache = &listingCache{host: host, keys: sync.OnceValue(l.journal.Keys), sizes: sync.OnceValue(func() []Size { return l.sizes(host) })}
	go l.listingCache.sizes()
}

func (l *Log) journalKeys() []journal.Key {
	if l.listingCache == nil {
		return l.journal.Keys()
	}
	return slices.Clone(l.listingCache.keys())
}

// subjects counts the messages of each subject that matches. The result must not be changed.
func (l *Log) subjects(ctx context.Context, c *stream.Conn, filter string) (map[string]uint64, error) {
	if l.listingCache == nil {
		return c.Subjects(ctx, filter)
	}
	if known, ok := l.listingCache.subjects.Load(filter); ok {
		return known.(map[string]uint64), nil
	}
	found, err := c.Subjects(ctx, filter)
	if err == nil {
		l.listingCache.subjects.Store(filter, found)
	}
	return found, err
}
