package schedule

import (
	"math"
	"strings"
	"time"
	"unicode"
)

// bounds are the numbers that a key takes.
type bounds struct {
	least, most float64
	whole       bool
}

var (
	budgetRange  = bounds{0.001, 100000, false}
	timeoutRange = bounds{0.001, 31 * minutesPerDay, false}
	catchUpRange = bounds{0, 366 * minutesPerDay, false}
	retriesRange = bounds{0, 100, true}
	everyRange   = bounds{30, minutesPerDay, true}
	dayRange     = bounds{1, lastDay, true}
	monthRange   = bounds{1, 12, true}
)

// read returns the number in a folded word, if it is within bounds.
func (b bounds) read(word string) (float64, bool) {
	n, ok := parseNumber(word)
	return n, ok && n >= b.least && n <= b.most && (!b.whole || n == math.Trunc(n))
}

func minutes(n float64) time.Duration { return time.Duration(math.Round(n * float64(time.Minute))) }

func (n *node) describe() string {
	switch n.kind {
	case quoted:
		return quote(n.text)
	case literal:
		return strings.Trim(quote(n.text), `"`)
	case list:
		return "a list"
	case object:
		return "an object"
	}
	return "null"
}

func (n *node) scalar() bool { return n.kind == quoted || n.kind == literal }

func (n *node) hasText() bool { return n != nil && trim(n.text) != "" }

// is checks the kind of a value. A number will do for a string, and a string for a
// number, but true and false are not text.
func (r *reader) is(n *node, want kind) bool {
	if n.kind == want || want == quoted && n.kind == literal && n.text != "true" && n.text != "false" {
		return true
	}
	r.wrongType(n, n.key)
	return false
}

func (r *reader) wrongType(n *node, key string) {
	r.fail(n, "%q cannot take %s; write it like %q: %s", key, n.describe(), key, example(key))
}

// text returns "" for a value that is missing or wrong.
func (r *reader) text(n *node) string {
	if n == nil || !r.is(n, quoted) {
		return ""
	}
	return trim(n.text)
}

func (r *reader) number(n *node, b bounds) float64 {
	value, ok := b.read(fold(n.text))
	if !ok {
		sort := "a number"
		if b.whole {
			sort = "a whole number"
		}
		r.fail(n, "%q cannot be %s; write %s from %s to %s", n.key, n.describe(), sort, formatNumber(b.least), formatNumber(b.most))
	}
	return value
}

func parseBool(s string) (value, ok bool) {
	switch fold(s) {
	case "true", "yes", "on", "1":
		return true, true
	case "false", "no", "off", "0":
		return false, true
	}
	return false, false
}

func (r *reader) boolean(n *node) bool {
	value, ok := parseBool(n.text)
	if !ok {
		r.fail(n, "%q cannot be %s; write true or false", n.key, n.describe())
	}
	return value
}

// path catches "C:\temp\new", which is good JSON with a tab and a line end in it.
func (r *reader) path(n *node, path string) string {
	if strings.ContainsFunc(n.text, unicode.IsControl) {
		r.fail(n, "the path %s holds a control character; %s", quote(n.text), backslashCure)
	}
	return path
}

func (r *reader) command(n *node) []string {
	switch {
	case n == nil:
		return nil
	case n.kind == quoted:
		r.fail(n, `"command" is one string, and no shell splits it; write a list of words, such as %s`, example("command"))
		return nil
	case !r.is(n, list):
		return nil
	case len(n.items) == 0 || n.items[0].scalar() && !n.items[0].hasText():
		r.fail(n, `"command" names no program; write it like %s, or remove it to run the prompt`, example("command"))
		return nil
	}
	words := make([]string, len(n.items))
	for i, item := range n.items {
		word := item.text
		onDrive := len(word) > 2 && word[1] == ':' && unicode.IsLetter(rune(word[0])) && word[2] != ' '
		switch {
		case !item.scalar():
			r.wrongType(item, n.key)
		case i == 0 || onDrive:
			word = r.path(item, word)
		case strings.ContainsRune(word, 0):
			r.fail(item, "the word %s holds a NUL, which no program can be given; remove it", quote(word))
		}
		words[i] = word
	}
	return words
}

// splitWords cuts "mon, fri" or "月・金" into its words.
func splitWords(s string) []string {
	var words []string
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(",，、､・･", r) }) {
		if word = trim(word); word != "" {
			words = append(words, word)
		}
	}
	return words
}

// each visits the words of a key that takes one or several.
func (r *reader) each(n *node, visit func(at *node, word string)) {
	items := []*node{n}
	if n.kind == list {
		items = n.items
	}
	if len(items) == 0 {
		r.fail(n, "%q is an empty list; write it like %q: %s", n.key, n.key, example(n.key))
	}
	for _, item := range items {
		words := splitWords(item.text)
		before := len(r.mistakes)
		if len(words) == 0 && !r.full() {
			r.wrongType(item, n.key)
		}
		for _, word := range words {
			// An error quotes the whole item, so one error for an item is enough.
			if !r.full() && len(r.mistakes) == before {
				visit(item, word)
			}
		}
	}
}
