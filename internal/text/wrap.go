package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// Wrap breaks one line into lines of at most so many columns. It breaks within a word or a phrase
// only if no line can hold that.
func Wrap(prose string, columns int) (lines []string) {
	line := ""
	for _, piece := range pieces(prose) {
		if line != "" && Width(line+piece) > columns {
			lines = append(lines, line)
			line, piece = "", strings.TrimLeft(piece, " ")
		}
		parts := strings.Split(runewidth.Wrap(line+piece, columns), "\n")
		lines, line = append(lines, parts[:len(parts)-1]...), parts[len(parts)-1]
	}
	return append(lines, line)
}

// pieces splits prose where a line may end. A space stays at the start of the next piece.
func pieces(prose string) (all []string) {
	start, before := 0, ' '
	for i, r := range prose {
		// A particle stays with the Latin word before it.
		next, _ := utf8.DecodeRuneInString(prose[i+1:])
		if i > 0 && mayBreak(before, r) && (r != ' ' || !unicode.Is(unicode.Hiragana, next)) {
			all = append(all, prose[start:i])
			start = i
		}
		before = r
	}
	return append(all, prose[start:])
}

const (
	closingMarks = "、。）」・ー？！?!,:)"
	openingMarks = "（「"
)

// mayBreak reports whether a line may end between two characters. Japanese has no spaces, so it
// breaks after punctuation, and after the hiragana that end a phrase. No line starts with a
// closing mark or ends with an opening one.
func mayBreak(before, after rune) bool {
	switch {
	case before == ' ', strings.ContainsRune(closingMarks, after), strings.ContainsRune(openingMarks, before):
		return false
	case after == ' ', strings.ContainsRune(openingMarks, after), before == '、', before == '。':
		return true
	}
	return unicode.Is(unicode.Hiragana, before) && !unicode.Is(unicode.Hiragana, after)
}
