package todo

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// In a code span, control characters replace these marks while a title is read. The scan
// has removed all other control characters.
var (
	protect   = strings.NewReplacer("*", "\x01", "_", "\x02", "~", "\x03", "[", "\x04", "✅", "\x05", "(", "\x06", "【", "\x07", "（", "\x08", "☑", "\x0e", "✔", "\x0f")
	unprotect = strings.NewReplacer("\x01", "*", "\x02", "_", "\x03", "~", "\x04", "[", "\x05", "✅", "\x06", "(", "\x07", "【", "\x08", "（", "\x0e", "☑", "\x0f", "✔")
)

// stripCode removes the backticks of code spans, and protects the marks inside them.
func stripCode(s string) string {
	var out strings.Builder
	for {
		start := strings.IndexByte(s, '`')
		if start < 0 {
			return out.String() + s
		}
		out.WriteString(s[:start])
		s = s[start:]
		mark := "`"
		if strings.HasPrefix(s, "``") {
			mark = "``"
		}
		// A span holds at least one character.
		inside := min(len(s), len(mark)+1)
		length := strings.Index(s[inside:], mark)
		if length < 0 {
			out.WriteByte('`')
			s = s[1:]
			continue
		}
		end := inside + length
		out.WriteString(protect.Replace(trim(strings.Trim(s[:end], "`"))))
		s = s[end+len(mark):]
	}
}

// stripEmphasis removes the marks of bold and italic text, in linear time.
func stripEmphasis(s string) string {
	never := func(rune) bool { return false }
	inProduct := func(r rune) bool { return asciiWord(r) || r == '_' || r == '*' }
	inName := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || r == '_' }
	// Twice, since marks nest.
	for pass := 0; pass < 2 && strings.ContainsAny(s, "*_"); pass++ {
		s = stripPairs(s, "**", never)
		s = stripPairs(s, "*", inProduct)
		s = stripPairs(s, "__", inName)
		s = stripPairs(s, "_", inName)
	}
	return s
}

// stripPairs removes each pair of marks that encloses text with no space at its ends. A mark
// that touches an inWord character on its outer side is text, as in 2*3*4 and snake_case_name.
func stripPairs(s, mark string, inWord func(rune) bool) string {
	var out strings.Builder
	copied, opened := 0, -1
	for from := 0; ; {
		found := strings.Index(s[from:], mark)
		if found < 0 {
			return out.String() + s[copied:]
		}
		at := from + found
		end := at + len(mark)
		before, _ := utf8.DecodeLastRuneInString(s[:at])
		after, _ := utf8.DecodeRuneInString(s[end:])
		fitsInside := func(r rune) bool { return r != ' ' && r != '\t' && (mark == "**" || r != rune(mark[0])) }
		from = at + 1
		switch {
		case opened >= 0 && at > opened+len(mark) && fitsInside(before) && !inWord(after):
			out.WriteString(s[copied:opened])
			out.WriteString(s[opened+len(mark) : at])
			copied, from = end, end
			opened = -1
		case (opened < 0 || mark == "*") && fitsInside(after) && !inWord(before):
			opened = at
		case mark == "*":
			// Italic text holds no other star, so "*.go and a*b*" stays as it is.
			opened = -1
		}
	}
}

func asciiWord(r rune) bool {
	return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// lastBytes returns at most the last n bytes of s, for a pattern that only matches at the end.
func lastBytes(s string, n int) string { return s[max(0, len(s)-n):] }
