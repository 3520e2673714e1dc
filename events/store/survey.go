package store

import (
	"context"
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/events/store/internal/stream"
)

// Survey is [Log.Skim] for years of nights, which it yields in the order given. It asks
// the stream once how many events of each type each night has, and reads the journals
// that have as many, on all cores.
func (l *Log) Survey(ctx context.Context, host string, nights []string, types ...events.Type) iter.Seq[[]events.Event] {
	return func(yield func([]events.Event) bool) {
		if len(nights) == 0 || !events.ValidName(host) {
			return
		}
		shipped := l.count(ctx, host, nights, types)
		// Nights are read a few at a time, so that memory stays flat.
		for some := range slices.Chunk(nights, 8*runtime.GOMAXPROCS(0)) {
			read := make([][]events.Event, len(some))
			var readers sync.WaitGroup
			for i, night := range some {
				readers.Go(func() {
					key := journal.Key{Host: host, Night: night}
					if !events.ValidNight(night) {
						return
					}
					read[i] = l.surveyNight(ctx, key, types, shipped[night])
				})
			}
			readers.Wait()
			for _, night := range read {
				if !yield(night) {
					return
				}
			}
		}
	}
}

// surveyNight reads the journal alone if it has as many events of these types as were shipped.
func (l *Log) surveyNight(ctx context.Context, key journal.Key, types []events.Type, shipped uint64) []events.Event {
	if s, ok := l.readOn(key, types, skim{}); ok && uint64(len(s.wanted)) >= shipped {
		return s.events(key)
	}
	return l.Night(ctx, key.Host, key.Night)
}

// count returns how many events of these types the stream has in these nights, and maybe in others.
func (l *Log) count(ctx context.Context, host string, nights []string, types []events.Type) map[string]uint64 {
	var filters []string
	// A request for one type lists it in every night, so a few nights are asked for by name.
	if len(nights) <= max(len(types), fewNights) {
		for _, night := range slices.Compact(slices.Sorted(slices.Values(nights))) {
			if events.ValidNight(night) {
				filters = append(filters, filterOf(journal.Key{Host: host, Night: night}))
			}
		}
	} else {
		for _, t := range types {
			filters = append(filters, "ledger."+host+".*."+string(t))
		}
	}
	counts := map[string]uint64{}
	for _, filter := range filters {
		_ = l.withShortWait(ctx, func(ctx context.Context, c *stream.Conn) error { // An error shows in Health.
			subjects, err := l.subjects(ctx, c, filter)
			for subject, n := range subjects {
				if slices.ContainsFunc(types, func(t events.Type) bool { return strings.HasSuffix(subject, "."+string(t)) }) {
					counts[keyOf(subject).Night] += n
				}
			}
			return err
		})
	}
	return counts
}

const fewNights = 3
