// Package store keeps the log of a Nightledger home in two copies: a journal,
// which acknowledges events, and a JetStream stream, to which they are shipped.
// Any number of processes may use one home at once.
//
// A projector of your own opens the home and folds what it reads:
//
//	log := store.Open(home)
//	defer log.Close()
//	err := log.Scan(ctx, store.Filter{}, func(e events.Event) error { … })
//
// Reads come from the stream, are checked against the journal, and fall back on
// it. Where events are missing from both, the night ends in an [events.Loss].
package store

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/events/store/internal/stream"
)

const (
	// localWait is how long a night waits for the embedded stream. A run is two processes, and each waits
	// once, so the log delays a night by under two seconds.
	localWait = 800 * time.Millisecond
	// longWait is for work that no night is waiting on, and for reading a
	// long night from a stream that does answer.
	longWait = 5 * time.Second
	// workLimit bounds one piece of work on a stream that does answer.
	workLimit = 30 * time.Second
)

// Log is a home's log. It is safe for concurrent use.
type Log struct {
	journal      journal.Dir
	dir          string
	link         *stream.Link
	listingCache *listingCache
	// own is this host's name on a cluster, and otherwise empty.
	own string
	// shortWait is how long a night waits for the stream.
	shortWait time.Duration

	mu sync.Mutex
	// unwritten holds the events that the journal refused, and journalErr says why.
	unwritten  map[journal.Key][]record
	journalErr error
	// unsynced is set between [Log.AppendWithNext] and its sync.
	unsynced *unsynced
	// streamErr is why the stream last failed. While it is set, reads do not wait.
	streamErr error
	// cutOff is whether a cluster has failed for longer than an election takes.
	cutOff  bool
	shipper *shipper
	// matched and skims are what earlier reads found, so that later ones read only what is new.
	matched matched
	skims   map[skimKey]skim
}

// Open returns the log of a home, with its embedded stream. It touches nothing until it is used.
func Open(home string) *Log { return open(home, nil) }

func open(home string, cluster *stream.Cluster) *Log {
	if abs, err := filepath.Abs(home); err == nil {
		home = abs
	}
	dir := filepath.Join(home, "log")
	return &Log{
		journal:   journal.Dir(filepath.Join(home, "journal")),
		dir:       dir,
		link:      stream.NewLink(dir, cluster),
		shortWait: localWait,
		unwritten: map[journal.Key][]record{},
		skims:     map[skimKey]skim{},
	}
}

// Close ships what this process appended, if the stream answers soon, and releases the store. What is not
// shipped now is shipped by the next reader.
func (l *Log) Close() {
	l.mu.Lock()
	l.syncAlone()
	l.retry()
	s := l.shipper
	l.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), l.shortWait)
	defer cancel()
	if _, err := l.Health(); err != nil {
		// Enough for a server of our own to stop; a frozen one is not waited for.
		ctx, cancel = context.WithTimeout(ctx, localWait/8)
		defer cancel()
	}
	if s != nil {
		s.stop(ctx)
	}
	l.link.Close(ctx)
}

// Health returns what keeps each copy from working, as far as this Log has seen.
func (l *Log) Health() (journalErr, streamErr error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.journalErr, l.streamErr
}

// Size is the length of a night's journal. While it is unchanged, the night has the
// same events, and a fold need not read it again.
type Size struct {
	Night string
	Bytes int64
}

// Sizes returns the Size of each of a host's nights that has a journal, oldest first.
func (l *Log) Sizes(host string) []Size {
	if l.listingCache != nil && l.listingCache.host == host {
		return slices.Clone(l.listingCache.sizes())
	}
	return l.sizes(host)
}

// SizeOf returns the Size of one night. Its Bytes are 0 if the night has no journal.
func (l *Log) SizeOf(host, night string) Size {
	if !events.ValidName(host) || !events.ValidNight(night) {
		return Size{Night: night}
	}
	return Size{night, l.journal.Size(journal.Key{Host: host, Night: night})}
}

func (l *Log) sizes(host string) (sizes []Size) {
	keys := slices.DeleteFunc(l.journalKeys(), func(key journal.Key) bool { return key.Host != host })
	for i, bytes := range l.journal.Sizes(keys) {
		sizes = append(sizes, Size{keys[i].Night, bytes})
	}
	return sizes
}

type work func(context.Context, *stream.Conn) error

// access runs work with one of the waits: [Log.withShortWait], [Log.withLongWait] or
// [Log.withElectionWait].
type access func(context.Context, work) error

// withShortWait does work unless the stream is known to be down, or does not answer soon.
func (l *Log) withShortWait(ctx context.Context, do work) error {
	if _, err := l.Health(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, longWait)
	defer cancel()
	return l.withWait(ctx, l.shortWait, do)
}

// withLongWait does work that no night is waiting on.
func (l *Log) withLongWait(ctx context.Context, do work) error {
	if l.Shared() {
		return l.withElectionWait(ctx, do)
	}
	return l.withWait(ctx, longWait, do)
}

// withWait waits as long as wait for the stream to answer, and then does work.
func (l *Log) withWait(ctx context.Context, wait time.Duration, do work) error {
	ctx, cancel := context.WithTimeout(ctx, workLimit)
	defer cancel()
	short, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	err := l.link.Do(short, func(ctx context.Context, c *stream.Conn) error { return c.Ping(ctx) })
	if err == nil {
		err = l.link.Do(ctx, do)
	}
	return l.noteResult(err)
}

func (l *Log) noteResult(err error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !errors.Is(err, context.Canceled) {
		l.streamErr = err
		l.cutOff = err != nil && (l.cutOff || stream.IsPermanent(err))
	}
	return err
}
