package kinds

import (
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Word lists are constants with white space between the entries, so that
// nothing is built when the program starts. A list is split on its first use.

// in reports whether word is an entry of list.
func in(list, word string) bool {
	for from := 0; word != ""; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			break
		}
		i += from
		from = i + len(word)
		if (i == 0 || list[i-1] <= ' ') && (from == len(list) || list[from] <= ' ') {
			return true
		}
	}
	return false
}

func anyIn(list string, words []string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return in(list, w) })
}

// splitLists caches the entries of each list.
var splitLists sync.Map

func entries(list string) []string {
	cached, ok := splitLists.Load(list)
	if !ok {
		cached = strings.Fields(list)
		splitLists.Store(list, cached)
	}
	return cached.([]string)
}

// longest returns the longest entry of list for which match(s, entry) holds.
func longest(s, list string, match func(s, entry string) bool) (found string) {
	for _, entry := range entries(list) {
		if len(entry) > len(found) && match(s, entry) {
			found = entry
		}
	}
	return found
}

func containsEntry(s, list string) bool { return longest(s, list, strings.Contains) != "" }
func startsWith(s, list string) bool    { return longest(s, list, strings.HasPrefix) != "" }
func endsWith(s, list string) bool      { return longest(s, list, strings.HasSuffix) != "" }

// cutEnd removes the longest entry of list that ends s.
func cutEnd(s, list string) (string, bool) {
	end := longest(s, list, strings.HasSuffix)
	return s[:len(s)-len(end)], end != ""
}

// actionsByWord maps each entry of each list to the action of that list.
func actionsByWord(lists map[action]string) map[string]action {
	actions := map[string]action{}
	for a, list := range lists {
		for entry := range strings.FieldsSeq(list) {
			actions[entry] = a
		}
	}
	return actions
}

// wordAt returns words[i], or "" when there is no such word.
func wordAt(words []string, i int) string {
	if i < 0 || i >= len(words) {
		return ""
	}
	return words[i]
}

// isFile reports whether a word names a file or a folder.
func isFile(word string) bool {
	return in("readme changelog wiki", word) || startsWith(word, "./ ~/ docs/ doc/ /tmp/") ||
		len(word) > 1 && strings.HasSuffix(word, "/") ||
		in(".md .txt .rst .adoc .csv .tsv .json .jsonl .yaml .yml .toml .html .pdf .xlsx .docx .log .go .py .ts .rs .rb .sh .sql", path.Ext(word))
}

func isHiragana(c rune) bool { return c >= 'ぁ' && c <= 'ゖ' }

func isJapanese(c rune) bool { return c >= 'ぁ' && c <= 'ヿ' || unicode.Is(unicode.Han, c) }

func isLatin(c rune) bool { return c >= 'a' && c <= 'z' || c >= '0' && c <= '9' }
