package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/events/store/internal/stream"
)

// ship moves what a night's journal has, and the stream has not, to the stream.
// Any number of processes may do so at once: the guard lets one of them through.
func (l *Log) ship(ctx context.Context, c *stream.Conn, key journal.Key) error {
	for refused := map[uint64]int{}; l.mayShip(key); {
		last, err := c.Last(ctx, filterOf(key))
		if err != nil {
			return err
		}
		// The guard counts a message that readers skip as corrupt, and on a cluster one
		// that is still being replicated.
		refused[last.Seq]++
		if l.Shared() {
			time.Sleep(time.Duration(refused[last.Seq]-1) * 5 * time.Millisecond)
		} else if refused[last.Seq] > 3 {
			return fmt.Errorf("%w: the last event of %s cannot be read", stream.ErrBroken, key.Night)
		}
		batch, ok := l.afterCursor(key, last)
		if !ok {
			if batch, err = l.notInStream(ctx, c, key, last); err != nil {
				return err
			}
		}
		if len(batch) == 0 {
			return nil
		}
		l.journal.Sync(key)
		for chunk := range slices.Chunk(batch, c.BatchSize(len(batch))) {
			if last.Seq, err = c.Publish(ctx, filterOf(key), last.Seq, chunk); err != nil {
				break
			}
		}
		if !errors.Is(err, stream.ErrMoved) {
			return err
		}
	}
	return nil
}

// afterCursor is the fast path: it returns the frames after the last one shipped. It gives up if the file
// is no longer the one that the cursor was made from, or if the frames may be in the stream already.
func (l *Log) afterCursor(key journal.Key, last stream.Message) (batch []stream.Message, ok bool) {
	at := cursorOf(last)
	contents, err := l.journal.Read(key, at.Start)
	frames := contents.Frames
	if err != nil || len(l.inMemory(key)) > 0 {
		return nil, false
	}
	if last.Seq > 0 {
		if len(frames) == 0 || cursorAt(at.ordinal, frames[0]) != at {
			return nil, false
		}
		frames = frames[1:]
	}
	for _, frame := range frames {
		switch frame.Kind {
		case journal.Restored:
			return nil, false
		case journal.Event:
			at = cursorAt(at.ordinal+1, frame)
			batch = append(batch, at.message(key, record{payload: frame.Payload}))
		case journal.Settled:
		}
	}
	return batch, true
}

// notInStream is the slow path: it compares the two copies by ID.
func (l *Log) notInStream(ctx context.Context, c *stream.Conn, key journal.Key, last stream.Message) ([]stream.Message, error) {
	messages, err := c.Read(ctx, filterOf(key), 0)
	if err != nil {
		return nil, err
	}
	if l.Shared() && last.Seq > 0 && (len(messages) == 0 || messages[len(messages)-1].Seq < last.Seq) {
		return nil, errors.New("the stream's leader changed during a read")
	}
	shipped := ids(recordsOf(messages))
	// Memory is read first: its events move to the journal, never the other way.
	memory := l.inMemory(key)
	w := l.readJournal(key)
	var missing []record
	for _, r := range slices.Concat(w.records, memory) {
		if !shipped[r.id] {
			shipped[r.id] = true
			missing = append(missing, r)
		}
	}
	// A cursor says that everything up to its frame is shipped. That holds for each missing event only if they
	// are exactly the file's last frames. Otherwise only the last message gets a frame.
	from := len(w.frames) - len(missing)
	plain := from >= 0 && slices.EqualFunc(missing, w.ids[from:], func(r record, id string) bool { return r.id == id })
	batch := make([]stream.Message, len(missing))
	for i, r := range missing {
		at := cursor{ordinal: cursorOf(last).ordinal + int64(i) + 1}
		if len(w.frames) > 0 && (plain || i == len(missing)-1) {
			at = cursorAt(at.ordinal, w.frames[from+i])
		}
		batch[i] = at.message(key, r)
	}
	return batch, nil
}

// shipInOrder ships a night. If none of it is shipped yet, the earlier nights that are in the same state
// go first, so that the stream is in the order of the nights. On a cluster other hosts are waiting for the
// newest night, so [Log.CatchUp] ships the older ones afterwards.
func (l *Log) shipInOrder(ctx context.Context, c *stream.Conn, key journal.Key) error {
	if l.Shared() {
		return l.ship(ctx, c, key)
	}
	backlog := []journal.Key{key}
	last, err := c.Last(ctx, filterOf(key))
	if batch, known := l.afterCursor(key, last); err == nil && known && len(batch) == 0 {
		return nil
	}
	if err == nil && last.Seq == 0 && l.journal.Size(key) > 0 {
		for _, earlier := range slices.Backward(l.journal.Keys()) {
			if earlier.Host != key.Host || earlier.Night >= key.Night {
				continue
			}
			backlog = append(backlog, earlier)
			last, err = c.Last(ctx, filterOf(earlier))
			if err != nil || last.Seq > 0 {
				break
			}
		}
	}
	for i := len(backlog) - 1; i >= 0 && err == nil; i-- {
		err = l.ship(ctx, c, backlog[i])
	}
	return err
}

// shipAll ships every night, oldest first.
func (l *Log) shipAll(ctx context.Context, keys []journal.Key) error {
	for _, key := range keys {
		err := l.withLongWait(ctx, func(ctx context.Context, c *stream.Conn) error { return l.ship(ctx, c, key) })
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *Log) inMemory(key journal.Key) []record {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.unwritten[key])
}

func recordsOf(messages []stream.Message) []record {
	records := make([]record, len(messages))
	for i, m := range messages {
		records[i] = newRecord(m.Payload, m.Seq)
	}
	return records
}
