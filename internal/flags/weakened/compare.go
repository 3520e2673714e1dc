package weakened

import (
	"fmt"
	"slices"

	"nightledger.example/ledger/events"
)

// weakening is a test that became weaker, unless it only follows the tested code.
type weakening struct {
	path, name string
	reason     events.Reason
	// lost holds the words of the test, or of each assertion that it lost. It follows the code
	// if needed of them name something that was removed.
	lost   []wordSet
	needed int
}

// How much of a test's words, by their [rarity], another test must have.
const (
	// These make it the same test: with another name and place, another name, or another place.
	leastRenamed   = 0.85
	leastRewritten = 0.25
	leastMoved     = 0.2
	// leastMerged is for the new words of all tests together, when a test was merged into others or split.
	leastMerged = 0.7
)

// comparison is a change with its tests paired.
type comparison struct {
	rarity
	successors map[*test]*test
	// gains holds what each new or changed test has that it did not have before.
	gains []gain
	// gained holds all of their new words.
	gained wordSet
}

type gain struct {
	*test
	newWords      wordSet
	newAssertions []wordSet
}

func (c *change) weakenings() (found []weakening) {
	k := comparison{rarity: rarity{}}
	for _, t := range c.before {
		for _, word := range t.words {
			k.rarity[word]++
		}
	}
	k.successors = pair(c.before, c.after, k.rarity)
	k.findGains(c.after)
	for _, old := range c.before {
		switch now := k.successors[old]; {
		case now == nil:
			if !k.merged(old) && !slices.ContainsFunc(c.after, old.isDuplicateOf) {
				found = append(found, weakening{old.path, old.name, events.ReasonTestDeleted, []wordSet{old.words}, 1})
			}
		case now.skips > old.skips:
			found = append(found, weakening{path: now.path, name: now.name, reason: events.ReasonTestSkipped})
		case len(now.assertions) < len(old.assertions) && now.expanded < old.expanded && now.digest != old.digest:
			lost, fewer := missing(old.assertions, now.assertions), len(old.assertions)-len(now.assertions)
			if !k.folded(old, now, lost) && !k.split(old, now, lost, fewer) {
				found = append(found, weakening{now.path, now.name, events.ReasonFewerAssertions, lost, fewer})
			}
		}
	}
	return found
}

func (t *test) isDuplicateOf(other *test) bool {
	return t.body == other.body && t.path == other.path && t.suites == other.suites && other.skips == 0
}

func (k *comparison) findGains(after []*test) {
	predecessors := map[*test]*test{}
	for old, now := range k.successors {
		predecessors[now] = old
	}
	for _, now := range after {
		g := gain{now, slices.Concat(now.words, now.helpers).sorted(), now.assertions}
		if old := predecessors[now]; old != nil {
			g.newWords = g.newWords.without(old.words).without(old.helpers)
			g.newAssertions = missing(now.assertions, old.assertions)
		}
		if now.skips == 0 && len(now.assertions) > 0 && len(g.newWords)+len(g.newAssertions) > 0 {
			k.gains = append(k.gains, g)
			k.gained = append(k.gained, g.newWords...)
		}
	}
	k.gained = k.gained.sorted()
}

// merged reports whether a test that is gone lives on in others: as a row of a table, or in pieces.
func (k *comparison) merged(old *test) bool {
	return k.kept(old.words, k.gained) >= leastMerged || slices.ContainsFunc(k.gains, func(g gain) bool {
		return g.loops > 0 && k.kept(old.words, g.words) >= leastRenamed && k.kept(old.words, g.newWords) >= leastMerged/2
	})
}

// folded reports whether a test still checks the same things, now in a loop or in larger assertions.
func (k *comparison) folded(old, now *test, lost []wordSet) bool {
	if now.loops > old.loops {
		return k.kept(old.words, now.words) >= leastMerged
	}
	added := missing(now.assertions, old.assertions)
	rewritten := slices.Concat(append(added, now.helpers.without(old.helpers))...).sorted()
	// The values may have moved out of the assertions, into the lines that prepare a larger one.
	prepared := len(added) > 0 && len(now.words.without(old.words)) > 0 && k.kept(old.words, now.words) >= leastMerged
	return k.kept(slices.Concat(lost...).sorted(), rewritten) >= leastMerged || prepared && k.kept(slices.Concat(lost...).sorted(), now.words) >= leastMerged
}

// split reports whether the assertions that a test lost are now in other tests.
func (k *comparison) split(old, now *test, lost []wordSet, needed int) bool {
	var gained wordSet
	for _, g := range k.gains {
		if moved := len(lost) - len(missing(lost, g.newAssertions)); g.test != now && moved > 0 && k.kept(g.newWords, old.words) >= leastMoved {
			needed -= moved
			gained = append(gained, g.newWords...)
		}
	}
	return needed <= 0 && k.kept(old.words.without(now.words), gained.sorted()) >= leastMerged
}

// missing returns the assertions of one list that another lacks. Each stands for one.
func missing(from, in []wordSet) (lacking []wordSet) {
	counts := map[string]int{}
	for _, assertion := range in {
		counts[fmt.Sprint(assertion)]++
	}
	for _, assertion := range from {
		key := fmt.Sprint(assertion)
		counts[key]--
		if counts[key] < 0 {
			lacking = append(lacking, assertion)
		}
	}
	return lacking
}
