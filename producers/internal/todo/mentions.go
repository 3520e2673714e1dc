package todo

import (
	"hash/maphash"

	"nightledger.example/ledger/events"
)

// Two keys are one task when they are equal, or when they share this many first
// characters and one only adds to the end of the other.
const sharedStart = 40

// mentions remembers the tasks seen so far. It compares running hashes, so a file
// of titles that all begin alike is still read in linear time.
type mentions struct {
	seed maphash.Seed
	// keys holds every key of the file; no other start of a key can matter.
	keys map[uint64]bool
	// whole has the first mentions by their keys, and starts by their keys' starts.
	whole, starts map[uint64]*mention
}

type mention struct {
	order int
	done  bool
}

func newMentions(keys []string) *mentions {
	m := &mentions{maphash.MakeSeed(), map[uint64]bool{}, map[uint64]*mention{}, map[uint64]*mention{}}
	for _, key := range keys {
		m.keys[maphash.String(m.seed, key)] = true
	}
	return m
}

// add notes a mention. If the task was seen above, it returns why this one is dropped.
func (m *mentions) add(key string, done bool) (dropped events.Reason) {
	sum, starts := maphash.String(m.seed, key), m.startsOf(key)
	matches := []*mention{m.whole[sum], m.starts[sum]}
	for _, start := range starts {
		matches = append(matches, m.whole[start])
	}
	var first *mention
	for _, match := range matches {
		if match != nil && (first == nil || match.order < first.order) {
			first = match
		}
	}
	switch {
	case first != nil && first.done:
		return events.ReasonDone
	case first != nil:
		return events.ReasonDuplicate
	}
	m.whole[sum] = &mention{len(m.whole), done}
	for _, start := range starts {
		if m.starts[start] == nil {
			m.starts[start] = m.whole[sum]
		}
	}
	return ""
}

func (m *mentions) startsOf(key string) (starts []uint64) {
	var h maphash.Hash
	h.SetSeed(m.seed)
	count, written := 0, 0
	for at := range key {
		if count++; count > sharedStart {
			_, _ = h.WriteString(key[written:at])
			if written = at; m.keys[h.Sum64()] {
				starts = append(starts, h.Sum64())
			}
		}
	}
	return starts
}
