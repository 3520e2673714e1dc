package store

import (
	"bytes"
	"context"
	"slices"

	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/events/store/internal/stream"
)

// matched says that the first events of a night were the same in both copies, and had these sequences.
type matched struct {
	key  journal.Key
	seqs []uint64
}

func (l *Log) setMatched(m matched) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.matched = m
}

// match is the fast path of [Log.compare], for a night whose journal is intact and begins with exactly
// what the stream has. It returns nil for any other night. It holds one page of the stream at a time,
// and starts at the last event that the previous call matched.
func (l *Log) match(ctx context.Context, c *stream.Conn, key journal.Key) (*comparison, error) {
	w := l.readJournal(key)
	if !l.sound(key, w) || len(w.records) == 0 {
		return nil, nil
	}
	l.mu.Lock()
	known := l.matched
	l.matched = matched{}
	l.mu.Unlock()
	var seqs []uint64
	var after uint64
	if n := len(known.seqs); known.key == key && n > 0 {
		seqs = slices.Clip(known.seqs[:n-1])
		after = known.seqs[n-1] - 1
	}
	skipped := len(seqs)
	for more := true; more; {
		var page []stream.Message
		var err error
		if page, more, err = c.BulkPage(ctx, filterOf(key), after); err != nil {
			return nil, err
		}
		for _, m := range page {
			i := len(seqs)
			if i >= len(w.records) || w.records[i].id == "" || cursorOf(m).ordinal != int64(i+1) || !bytes.Equal(m.Payload, w.records[i].payload) {
				return nil, nil
			}
			seqs = append(seqs, m.Seq)
			after = m.Seq
		}
	}
	// A store that was rebuilt may have numbered the events anew.
	if known.key == key && len(known.seqs) > 0 && (len(seqs) == skipped || seqs[skipped] != known.seqs[skipped]) {
		return nil, nil
	}
	for i, seq := range seqs {
		w.records[i].seq = seq
	}
	l.setMatched(matched{key, seqs})
	return &comparison{key: key, records: w.records, unshipped: len(w.records) - len(seqs)}, nil
}
