package redact

import (
	"iter"
	"slices"
	"strings"
)

// Patterns are slow, and words such as "key" and "token" are common in prose. Each prefilter
// takes a line in lower case, and is true for every line that its shapes can match.

// hasLongWord reports whether a line has as many key characters in a row as the shortest key.
func hasLongWord(lower string) bool {
	const shortestKey = 20
	length := 0
	for _, c := range []byte(lower) {
		length++
		if (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '_' && c != '-' {
			length = 0
		}
		if length == shortestKey {
			return true
		}
	}
	return false
}

// assignsTo returns a function that reports whether one of these words stands before a ":" or "=".
func assignsTo(words string) func(lower string) bool {
	names := strings.Fields(words)
	return func(lower string) bool {
		for at, r := range lower {
			if r != ':' && r != '=' && r != '：' && r != '＝' {
				continue
			}
			before := strings.TrimRight(lower[:at], " \t\n\f\r\"'\\")
			if slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(before, name) }) {
				return true
			}
		}
		return false
	}
}

var assignsToLabel = assignsTo("key secret token password passwd passphrase credential credentials _pwd _pass")

func assignsQuoted(lower string) bool {
	return strings.ContainsAny(lower, `"'`) && assignsToLabel(lower)
}

var (
	assignsToJapaneseLabel = assignsTo(japaneseHints)
	japaneseSubjects       = strings.Fields(strings.ReplaceAll(japaneseHints+" ", " ", "は "))
)

func assignsInJapanese(lower string) bool {
	return assignsToJapaneseLabel(lower) || containsAny(lower, japaneseSubjects)
}

// hasSecretFlag reports whether a word starts with "-" and holds the start of a secret's name.
func hasSecretFlag(lower string) bool {
	for word := range strings.FieldsSeq(lower) {
		if word[0] == '-' && containsAny(word, flagNames) {
			return true
		}
	}
	return false
}

// flagNames has "api" for "--api key", where the name holds a space.
var flagNames = strings.Fields(hints + " api")

func hasUserInfo(lower string) bool { return strings.Contains(lower, "@") }

func containsAny(s string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(s, word) })
}

// hintTable has, for the hash of each hint's first three bytes, a bit for each shape with that
// hint. One pass over a line then rules out most shapes.
var hintTable = func() (table [1 << 12]uint32) {
	for i, s := range allShapes {
		for _, hint := range s.hints {
			table[hashStart(hint)] |= 1 << i
		}
	}
	return table
}()

func hashStart(s string) uint32 {
	return (uint32(s[0])<<16 | uint32(s[1])<<8 | uint32(s[2])) * 0x9e3779b1 >> 20
}

// candidates yields the shapes whose patterns may match a line. shapes is allShapes, or its start.
func candidates(line string, shapes []shape) iter.Seq[shape] {
	return func(yield func(shape) bool) {
		lower := strings.ToLower(line)
		var hinted uint32
		for at := range len(lower) - 2 {
			hinted |= hintTable[hashStart(lower[at:])]
		}
		for i, s := range shapes {
			if hinted&(1<<i) != 0 && s.mayMatch(lower) && !yield(s) {
				return
			}
		}
	}
}

// Cost returns how many bytes the patterns read to mask a line: its length, once for each
// kind of secret that it resembles. It is 0 for ordinary prose.
func Cost(line string) (bytes int) {
	if hasEscapes(line) {
		line += unescape(line).text
	}
	for range candidates(line, allShapes) {
		bytes += len(line)
	}
	return bytes
}
