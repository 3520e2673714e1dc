package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// escapes matches colours and cursor moves, titles and links, and then any other escape.
var escapes = Pattern("\x1b\\[[0-?]*[ -/]*[@-~]|\x1b[\\]P_^][^\x07\x1b\n]*(?:\x07|\x1b\\\\)|\x1b[ -/]*[0-~]")

func isControl(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || r >= 0x2000 && unicode.Is(unicode.Bidi_Control, r)
}

// Plain removes escape codes and control characters, except for line feeds and tabs.
func Plain(s string) string {
	if strings.Contains(s, "\x1b") {
		s = escapes().ReplaceAllString(s, "")
	}
	return strings.Map(func(r rune) rune {
		if isControl(r) {
			return -1
		}
		return r
	}, s)
}

// Line is [Plain] on one line, so that the text cannot imitate one of ledger's own lines.
func Line(s string) string {
	lines := strings.FieldsFunc(s, func(r rune) bool { return r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029' })
	kept := lines[:0]
	for _, line := range lines {
		line = strings.TrimSpace(Plain(line))
		if line != "" {
			kept = append(kept, strings.ReplaceAll(line, "\t", " "))
		}
	}
	return strings.Join(kept, " / ")
}

// Head returns at most n characters of s, with an ellipsis as the last if s was cut.
//
//go:noinline
func Head(s string, n int) string {
	if utf8.RuneCountInString(s) <= n {
		return s
	}
	return string([]rune(s[:min(len(s), n*utf8.UTFMax)])[:n-1]) + "…"
}

// Tail is [Head] for the end of s.
func Tail(s string, n int) string {
	if utf8.RuneCountInString(s) <= n {
		return s
	}
	runes := []rune(s[max(0, len(s)-n*utf8.UTFMax):])
	return "…" + string(runes[len(runes)-n+1:])
}

// LastLines returns the last n lines of s that are not blank.
func LastLines(s string, n int) string {
	var lines []string
	for ; s != "" && len(lines) < n; s = s[:max(0, strings.LastIndexByte(s, '\n'))] {
		if line := strings.TrimSpace(s[strings.LastIndexByte(s, '\n')+1:]); line != "" {
			lines = append([]string{line}, lines...)
		}
	}
	return strings.Join(lines, "\n")
}

// Width is how many columns of a terminal s takes.
func Width(s string) int { return runewidth.StringWidth(s) }

// Fit cuts s to a number of columns.
func Fit(s string, columns int) string { return runewidth.Truncate(s, columns, "…") }

// Pad fills s out to a number of columns.
func Pad(s string, columns int) string { return runewidth.FillRight(s, columns) }
