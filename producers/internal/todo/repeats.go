package todo

import (
	"hash/maphash"
	"strings"

	"nightledger.example/ledger/events"
)

// sharedStart is how many first characters two keys must share to be one task, when
// one only adds to the end of the other.
const sharedStart = 40

// anyPart is the scope that holds the mentions of every part of the plan.
const anyPart = "*"

// repeats finds the items that repeat an earlier one. It compares running hashes, so
// a file of titles that all begin alike is still read in linear time.
type repeats struct {
	seed maphash.Seed
	// keys holds the hash of every key in the file. No other start of a key can match.
	keys map[uint64]bool
	// hasLength is true at the length of each key, so that other starts are not hashed.
	hasLength []bool
	// whole has the first mentions in earlier lists by their keys, and starts by their keys' starts.
	whole, starts map[scopedHash]*mention

	// byPlace has the first mention of each key at each place.
	byPlace map[placedHash]*mention

	// list is the current list. Its mentions are pending until it ends, and inList
	// has them by title and body.
	list    int
	pending []*mention
	inList  map[string]*mention
	count   int
}

// scopedHash is the hash of a key within a part of the plan.
type scopedHash struct {
	part string
	hash uint64
}

type placedHash struct {
	place place
	hash  uint64
}

type mention struct {
	order int
	done  bool
	part  string
	place place
	// hash is that of the key, and starts are those of its starts that are keys too.
	hash   uint64
	starts []uint64
}

func newRepeats(keys []string) *repeats {
	r := &repeats{
		seed: maphash.MakeSeed(), keys: map[uint64]bool{}, byPlace: map[placedHash]*mention{},
		whole: map[scopedHash]*mention{}, starts: map[scopedHash]*mention{}, inList: map[string]*mention{},
	}
	for _, key := range keys {
		r.keys[maphash.String(r.seed, key)] = true
		r.hasLength = append(r.hasLength, make([]bool, max(0, len(key)+1-len(r.hasLength)))...)
		r.hasLength[len(key)] = true
	}
	return r
}

// add records an item. If the task stands further up, it returns why this one is dropped.
// If an item that stays has the title of one in another part of the plan or under another
// topic, suffix sets its identity apart.
func (r *repeats) add(it *item, key string, done bool) (dropped events.Reason, suffix string) {
	if it.list != r.list {
		r.endList()
		r.list = it.list
	}
	r.count++
	m := &mention{order: r.count, done: done, part: it.part, place: it.place, hash: maphash.String(r.seed, key), starts: r.startsOf(key)}
	exact := key + "\n" + strings.Join(strings.Fields(strings.Join(it.body, " ")), " ")
	first := r.inList[exact]
	earlier := r.inEarlierLists(m)
	if r.whole[scopedHash{anyPart, m.hash}] != nil {
		suffix = "\x00" + it.part
	}
	if earlier != nil && earlier.place.apart(m.place) {
		earlier = r.inTopic(m)
		suffix += "\x00" + it.place.topic
	}
	if earlier != nil {
		first = earlier
	}
	switch {
	case first != nil && first.done:
		return events.ReasonDone, ""
	case first != nil:
		return events.ReasonDuplicate, ""
	}
	r.inList[exact] = m
	r.pending = append(r.pending, m)
	return "", suffix
}

// inTopic returns a mention of the same key under the same topic or one that includes it, or nil.
func (r *repeats) inTopic(m *mention) *mention {
	for end := 0; end <= len(m.place.topic); end += topicSize {
		if match := r.byPlace[placedHash{place{m.place.block, m.place.topic[:end]}, m.hash}]; match != nil {
			return match
		}
	}
	return nil
}

// inEarlierLists returns the first mention of the same task, or nil. The same title in
// another phase of the plan is another task.
func (r *repeats) inEarlierLists(m *mention) (first *mention) {
	consider := func(match *mention) {
		if match != nil && (first == nil || match.order < first.order) {
			first = match
		}
	}
	parts := []string{anyPart}
	if m.part != "" {
		parts = []string{m.part, ""}
	}
	for _, part := range parts {
		consider(r.whole[scopedHash{part, m.hash}])
		consider(r.starts[scopedHash{part, m.hash}])
		for _, start := range m.starts {
			consider(r.whole[scopedHash{part, start}])
		}
	}
	return first
}

func (r *repeats) endList() {
	for _, m := range r.pending {
		keepFirst(r.byPlace, placedHash{m.place, m.hash}, m)
		for _, part := range []string{m.part, anyPart} {
			keepFirst(r.whole, scopedHash{part, m.hash}, m)
			for _, start := range m.starts {
				keepFirst(r.starts, scopedHash{part, start}, m)
			}
		}
	}
	r.pending = nil
	r.inList = map[string]*mention{}
}

func keepFirst[K comparable](mentions map[K]*mention, key K, m *mention) {
	if mentions[key] == nil {
		mentions[key] = m
	}
}

// startsOf returns the hashes of the starts of a key that are long enough, and are keys themselves.
func (r *repeats) startsOf(key string) (starts []uint64) {
	var h maphash.Hash
	h.SetSeed(r.seed)
	count, written := 0, 0
	for at := range key {
		count++
		if count <= sharedStart || !r.hasLength[at] {
			continue
		}
		_, _ = h.WriteString(key[written:at])
		written = at
		if sum := h.Sum64(); r.keys[sum] {
			starts = append(starts, sum)
		}
	}
	return starts
}
