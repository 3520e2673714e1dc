package help

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"nightledger.example/ledger/internal/text"
)

// wrap breaks prose into lines of at most so many columns.
func wrap(prose string, columns int) (lines []string) {
	line := ""
	for _, piece := range pieces(prose) {
		if line != "" && text.Width(line+piece) > columns {
			lines = append(lines, line)
			line, piece = "", strings.TrimPrefix(piece, " ")
		}
		line += piece
	}
	if line != "" {
		lines = append(lines, line)
	}
	return lines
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
	closingMarks = "、。）」・ー"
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
