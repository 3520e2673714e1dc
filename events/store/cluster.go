package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/events/store/internal/stream"
	"nightledger.example/ledger/internal/cluster"
)

// Cluster is how to reach a stream that several hosts share.
type Cluster = cluster.Access

const (
	// clusterWait leaves time for a TLS handshake across an ocean, or for one to time out.
	clusterWait = 3 * time.Second
	// electionWait is the longest that a cluster is given to choose a leader. It takes 4 to 9 s,
	// and twice that after a split vote.
	electionWait = 20 * time.Second
	// interactiveWait replaces electionWait after [Log.Glance], because a person is waiting and can try again.
	interactiveWait = time.Second
)

// OpenCluster is [Open] for a home whose stream is on a cluster. It ships the nights of
// host and no others, since a host's user may publish only its own subjects.
func OpenCluster(home, host string, access Cluster) *Log {
	l := open(home, (*stream.Cluster)(&access))
	l.own = host
	l.shortWait = clusterWait
	return l
}

// Shared reports whether the stream is on a cluster.
func (l *Log) Shared() bool { return l.own != "" }

func (l *Log) mayShip(key journal.Key) bool { return !l.Shared() || key.Host == l.own }

func (l *Log) shippable(keys []journal.Key) []journal.Key {
	return slices.DeleteFunc(keys, func(key journal.Key) bool { return !l.mayShip(key) })
}

// ownKeys lists the nights, of either copy, that this home is responsible for.
func (l *Log) ownKeys(ctx context.Context, with access) []journal.Key {
	if !l.Shared() {
		return l.keys(ctx, "ledger.>", with)
	}
	return l.shippable(l.keys(ctx, "ledger."+l.own+".>", with))
}

// withElectionWait does work, and if the cluster is there but has no leader, waits for one. Once that has
// failed it returns at once, until some other work succeeds.
func (l *Log) withElectionWait(ctx context.Context, do work) error {
	wait := electionWait
	if l.listingCache != nil {
		wait = interactiveWait
	}
	for giveUp := time.After(wait); ; {
		l.mu.Lock()
		cutOff, err := l.cutOff, l.streamErr
		l.mu.Unlock()
		if cutOff {
			return err
		}
		err = l.withWait(ctx, longWait, do)
		if err == nil || !l.Shared() || stream.IsPermanent(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-giveUp:
			l.mu.Lock()
			defer l.mu.Unlock()
			l.cutOff = true
			l.streamErr = err
			return err
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// CatchUp ships to a cluster the nights that it has none of, oldest first, and the rest of the newest
// ones. It may be stopped at any point, and the next call continues from there.
func (l *Log) CatchUp(ctx context.Context) error {
	if !l.Shared() {
		return nil
	}
	var subjects map[string]uint64
	err := l.withElectionWait(ctx, func(ctx context.Context, c *stream.Conn) (err error) {
		subjects, err = c.Subjects(ctx, "ledger."+l.own+".>")
		return err
	})
	if err != nil {
		return err
	}
	begun := map[journal.Key]bool{}
	for subject := range subjects {
		begun[keyOf(subject)] = true
	}
	keys := l.shippable(l.journal.Keys())
	older := max(0, len(keys)-spotNewest)
	due := slices.DeleteFunc(slices.Clone(keys[:older]), func(key journal.Key) bool { return begun[key] })
	return l.shipAll(ctx, append(due, keys[older:]...))
}

// Reach ships a night of this host, and returns the state of the cluster.
func (l *Log) Reach(ctx context.Context, night string) (found events.Cluster) {
	err := l.withElectionWait(ctx, func(ctx context.Context, c *stream.Conn) error {
		found.Hazards = c.Hazards()
		return l.ship(ctx, c, journal.Key{Host: l.own, Night: night})
	})
	if err != nil {
		found.Fault = new(CutOff(err))
	}
	return found
}

// CutOff describes an error from a cluster.
func CutOff(err error) events.CutOff {
	cut := events.CutOff{Reason: events.ReasonUnreachable, Detail: err.Error()}
	if errors.Is(err, stream.ErrRefused) {
		cut.Reason = events.ReasonRefused
	} else if errors.Is(err, stream.ErrUnusable) {
		cut.Reason = events.ReasonUnusable
	}
	return cut
}
