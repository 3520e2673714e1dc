package weakened

import (
	"hash/maphash"
	"iter"
	"slices"
	"strings"
)

// wordSet is a sorted list of the hashes of names, numbers and the words in strings.
type wordSet []uint32

var seed = maphash.MakeSeed()

func hashOf(s string) uint32 { return uint32(maphash.String(seed, s)) }

func words(s string) iter.Seq[string] {
	return strings.FieldsFuncSeq(s, func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) })
}

func wordsOf(s string) (set wordSet) {
	for word := range words(s) {
		set = append(set, hashOf(word))
	}
	return set.sorted()
}

func (s wordSet) sorted() wordSet {
	slices.Sort(s)
	return slices.Clone(slices.Compact(s))
}

func (s wordSet) has(word uint32) bool {
	_, found := slices.BinarySearch(s, word)
	return found
}

func (s wordSet) without(other wordSet) wordSet { return slices.DeleteFunc(slices.Clone(s), other.has) }

// rarity holds, for each word, in how many tests it stood before the change. A word that few tests
// have says more about a test than `assert` or `err` do.
type rarity map[uint32]int

// kept returns how much of a set another set has, from 0 to 1.
func (r rarity) kept(s, in wordSet) float64 {
	var all, found float64
	for _, word := range s {
		weight := 1 / float64(max(1, r[word]))
		all += weight
		if in.has(word) {
			found += weight
		}
	}
	return found / max(all, 1e-9)
}
