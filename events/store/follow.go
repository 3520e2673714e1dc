package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/events/store/internal/stream"
	"nightledger.example/ledger/internal/order"
)

// Each publish wakes a follower. It also polls the journal, for writers that could not reach the stream.
// It polls the newest nights often, and all nights seldom.
const (
	pollEvery    = 200 * time.Millisecond
	pollAllEvery = 25
	newestNights = 4
)

// Follow calls fn with the last few events that want accepts, and then with each
// new one, of every host, until ctx ends or fn returns an error. No event comes
// twice, even if the store is rebuilt meanwhile. Call it once on a Log.
func (l *Log) Follow(ctx context.Context, last int, want func(events.Event) bool, fn func(events.Event) error) error {
	return l.FollowHost(ctx, "", last, want, fn)
}

// FollowHost is [Log.Follow] for one host, or with "" for all.
func (l *Log) FollowHost(ctx context.Context, host string, last int, want func(events.Event) bool, fn func(events.Event) error) error {
	published := make(chan journal.Key, 256)
	l.link.OnPublish(func(subject string) {
		select {
		case published <- keyOf(subject):
		default:
		}
	})
	f := follower{log: l, host: host, want: want, fn: fn, nights: map[journal.Key]*position{}}
	keys := l.journal.Keys()
	for _, key := range keys {
		f.nights[key] = &position{size: l.journal.Size(key)}
	}
	if err := f.recent(ctx, last); err != nil {
		return err
	}
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for ticks := 1; ; {
		var changed []journal.Key
		select {
		case <-ctx.Done():
			return nil
		case key := <-published:
			changed = []journal.Key{key}
		case <-ticker.C:
			ticks++
			if ticks%pollAllEvery == 0 || len(keys) < 100 {
				keys = l.journal.Keys()
			}
			changed = keys
			if ticks%pollAllEvery != 0 {
				changed = keys[max(0, len(keys)-newestNights):]
			}
			if _, down := l.Health(); down == nil || ticks%pollAllEvery == 0 {
				if err := f.deliver(f.others(ctx, ticks%pollAllEvery == 0)); err != nil {
					return err
				}
			}
		}
		for _, key := range changed {
			if err := f.catchUp(ctx, key); err != nil {
				return err
			}
		}
	}
}

type follower struct {
	log  *Log
	host string
	// after is the last sequence read from a cluster's stream. It is nil until the cluster first answers.
	after  *uint64
	want   func(events.Event) bool
	fn     func(events.Event) error
	nights map[journal.Key]*position
}

// position is how far a follower has read in one night.
type position struct {
	// size is the journal's size at the last poll, and last is its last frame.
	size int64
	last journal.Frame
	// seq is where to read the stream from. It is a hint: a rebuild changes the sequences.
	seq uint64
	// seen is nil until the night is first read.
	seen map[string]bool
}

// recent delivers the last n events, looking back a month of nights at most.
func (f *follower) recent(ctx context.Context, n int) error {
	var found []events.Event
	keys := slices.DeleteFunc(f.log.keys(ctx, "ledger."+cmp.Or(f.log.own, "*")+".*."+string(events.TypeVerdict), f.log.withShortWait), func(key journal.Key) bool { return !f.inJournal(key) })
	for _, key := range slices.Backward(keys[max(0, len(keys)-31):]) {
		if len(found) >= n {
			break
		}
		p := &position{seen: map[string]bool{}}
		night := f.log.Night(ctx, key.Host, key.Night)
		for _, e := range night {
			p.seen[e.ID] = true
			p.seq = max(p.seq, e.Seq)
		}
		f.nights[key] = p
		found = append(slices.DeleteFunc(night, func(e events.Event) bool { return !f.want(e) }), found...)
	}
	if others := f.recentOthers(ctx); len(others) > 0 {
		found = append(found, others...)
		order.By(found, func(a, b events.Event) int { return a.Time.Compare(b.Time) })
	}
	return f.deliver(found[max(0, len(found)-n):])
}

func (f *follower) deliver(all []events.Event) error {
	for _, e := range all {
		if err := f.fn(e); err != nil {
			return err
		}
	}
	return nil
}

// inJournal reports whether a night is followed, and through the journal.
func (f *follower) inJournal(key journal.Key) bool {
	return f.log.mayShip(key) && (f.host == "" || key.Host == f.host)
}

func (f *follower) catchUp(ctx context.Context, key journal.Key) error {
	p := f.nights[key]
	if p == nil {
		p = &position{}
		f.nights[key] = p
	}
	size := f.log.journal.Size(key)
	if size == p.size || !f.inJournal(key) {
		return nil
	}
	fresh := f.unseen(key, p)
	p.size = size
	if len(fresh) == 0 {
		return nil
	}
	f.number(ctx, key, p, fresh)
	for _, r := range fresh {
		e, err := events.Decode(r.payload)
		e.Seq = r.seq
		if err == nil && f.want(e) {
			if err := f.fn(e); err != nil {
				return err
			}
		}
	}
	return nil
}

// unseen returns a night's events that are new since the last poll.
func (f *follower) unseen(key journal.Key, p *position) (fresh []record) {
	// What an unread night held when the follower began is not delivered.
	old := int64(0)
	if p.seen == nil {
		old = p.size
		p.seen = map[string]bool{}
	}
	contents, _ := f.log.journal.Read(key, p.last.Start)
	if p.last.End > 0 && (len(contents.Frames) == 0 || contents.Frames[0].Sum != p.last.Sum) {
		contents, _ = f.log.journal.Read(key, 0) // The file was replaced.
	}
	for _, frame := range contents.Frames {
		r, after, ok := eventIn(frame)
		if ok && after == placeHere && !p.seen[r.id] && frame.End > old {
			fresh = append(fresh, r)
		}
		p.seen[r.id] = true
		p.last = journal.Frame{Span: frame.Span, Sum: frame.Sum}
	}
	return fresh
}

// number gives records their sequences in the stream, and ships them if it must.
func (f *follower) number(ctx context.Context, key journal.Key, p *position, fresh []record) {
	_ = f.log.withShortWait(ctx, func(ctx context.Context, c *stream.Conn) error { // Without the stream, Seq stays 0.
		for try := 0; try < 3 && fresh[len(fresh)-1].seq == 0; try++ {
			switch try {
			case 1:
				if err := f.log.shipInOrder(ctx, c, key); err != nil {
					return err
				}
			case 2:
				p.seq = 0
			}
			messages, err := c.Read(ctx, filterOf(key), p.seq)
			if err != nil {
				return err
			}
			seqs := map[string]uint64{}
			for _, r := range recordsOf(messages) {
				seqs[r.id] = r.seq
			}
			for i := range fresh {
				fresh[i].seq = seqs[fresh[i].id]
			}
		}
		p.seq = fresh[len(fresh)-1].seq
		return nil
	})
}
