package store

import (
	"context"
	"slices"

	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/events/store/internal/stream"
)

// A spot check reads this many of the newest nights, and of the older ones.
const (
	spotNewest = 31
	spotOlder  = 100
)

// SpotCheck reports whether the log looks intact, at a cost that hardly grows with its age. If it does
// not, [Log.Audit] is due. It compares both copies of the newest nights and of some older ones; as turn
// counts up, the older ones cycle through all history.
func (l *Log) SpotCheck(ctx context.Context, turn int) (whole bool) {
	l.link.Vet()
	err := l.withLongWait(ctx, func(ctx context.Context, c *stream.Conn) error {
		held, lastSeq, err := c.Extent(ctx)
		whole = held == lastSeq || l.Shared() // What a shared stream lacks may be another host's.
		return err
	})
	if err != nil || !whole {
		return false
	}
	inJournal := l.shippable(l.journal.Keys())
	if len(l.ownKeys(ctx, l.withLongWait)) > len(inJournal) {
		return false
	}
	older := max(0, len(inJournal)-spotNewest)
	sample := slices.Clone(inJournal[older:])
	for i := range min(older, spotOlder) {
		sample = append(sample, inJournal[(max(0, turn)*spotOlder+i)%older])
	}
	slices.SortFunc(sample, journal.Key.Compare)
	return !slices.ContainsFunc(sample, func(key journal.Key) bool {
		// Where the copies agree, c is empty.
		c, _ := l.compareUnless(ctx, key, l.withLongWait, func(ctx context.Context, c *stream.Conn) (bool, error) {
			return l.match(ctx, c, key, nil, func([]byte, uint64) bool { return true })
		})
		_, down := l.Health()
		return down != nil || c.journal.err != nil || len(c.journal.damage)+len(c.streamOnly)+c.skipped+c.filled+c.garbled > 0
	})
}
