package weakened

import (
	"cmp"
	"slices"

	"nightledger.example/ledger/internal/order"
)

// mostCompared bounds the pairs of tests that are compared by content.
const mostCompared = 1_000_000

// pair returns what each test has become. A test that is gone has no entry.
func pair(before, after []*test, r rarity) map[*test]*test {
	type key struct {
		path, suites, name string
		digest             uint32
	}
	successors, taken := map[*test]*test{}, map[*test]bool{}
	by := func(keyOf func(*test) key, least float64) {
		waiting := map[key][]*test{}
		for _, t := range after {
			if !taken[t] {
				waiting[keyOf(t)] = append(waiting[keyOf(t)], t)
			}
		}
		for _, t := range before {
			candidates := waiting[keyOf(t)]
			if successors[t] != nil {
				continue
			}
			if at := slices.IndexFunc(candidates, func(now *test) bool { return !taken[now] && r.kept(t.words, now.words) >= least }); at >= 0 {
				successors[t] = candidates[at]
				taken[candidates[at]] = true
			}
		}
	}
	// Tests may share a name, so the unchanged ones are paired first.
	by(func(t *test) key { return key{t.path, t.suites, t.name, t.digest} }, 0)
	by(func(t *test) key { return key{digest: t.digest} }, 0)
	by(func(t *test) key { return key{path: t.path, suites: t.suites, name: t.name} }, 0)
	by(func(t *test) key { return key{name: t.name} }, leastMoved)

	gone := slices.DeleteFunc(slices.Clone(before), func(t *test) bool { return successors[t] != nil })
	added := slices.DeleteFunc(slices.Clone(after), func(t *test) bool { return taken[t] })
	// A test's place is the last paired test above it.
	places := map[*test]*test{}
	notePlaces(places, before, func(t *test) *test { return successors[t] })
	notePlaces(places, after, func(t *test) *test {
		if taken[t] {
			return t
		}
		return nil
	})
	for _, c := range renamings(gone, added, r, places) {
		if successors[c.old] == nil && !taken[c.now] {
			successors[c.old] = c.now
			taken[c.now] = true
		}
	}
	return successors
}

func notePlaces(places map[*test]*test, tests []*test, paired func(*test) *test) {
	var above *test
	for i, t := range tests {
		if i > 0 && tests[i-1].path != t.path {
			above = nil
		}
		places[t] = above
		above = cmp.Or(paired(t), above)
	}
}

type renaming struct {
	old, now *test
	likeness float64
}

// renamings returns the pairs of tests that may be one test under two names, the likeliest first.
func renamings(gone, added []*test, r rarity, places map[*test]*test) (found []renaming) {
	const mostForOne = 5
	byLikeness := func(a, b renaming) int { return cmp.Compare(b.likeness, a.likeness) }
	for _, old := range gone[:min(len(gone), mostCompared/max(1, len(added)))] {
		var own []renaming
		for _, now := range added {
			kept, back := r.kept(old.words, now.words), r.kept(now.words, old.words)
			inPlace := places[old] == places[now] && (old.path == now.path || places[old] != nil)
			if kept >= leastRenamed || slices.Equal(old.words, now.words) || inPlace && kept >= leastRewritten {
				own = append(own, renaming{old, now, kept + back + nameLikeness(old.name, now.name)})
			}
		}
		order.By(own, byLikeness)
		found = append(found, own[:min(len(own), mostForOne)]...)
	}
	order.By(found, byLikeness)
	return found
}

// nameLikeness returns the share of two names that they have in common at their starts and ends.
func nameLikeness(a, b string) float64 {
	shortest, start, end := min(len(a), len(b)), 0, 0
	for start < shortest && a[start] == b[start] {
		start++
	}
	for start+end < shortest && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return float64(2*(start+end)) / float64(max(1, len(a)+len(b)))
}
