package redact

import (
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"nightledger.example/ledger/internal/text"
)

// spellings returns the forms in which one line of a secret may occur: as it is or after
// [text.Plain] or [text.Line], and each of those in a URL, or in a string that was quoted
// once or twice. An agent's JSON output quotes a tool's JSON output a second time.
func spellings(secret string) (all []string) {
	for _, form := range slices.Compact([]string{secret, text.Plain(secret), text.Line(secret)}) {
		all = append(all, form, url.QueryEscape(form), url.PathEscape(form))
		for _, quoted := range inQuotes(form) {
			all = append(all, quoted)
			all = append(all, inQuotes(quoted)...)
		}
	}
	return slices.DeleteFunc(all, func(s string) bool { return len(s) < minLength })
}

// inQuotes returns what stands between the quotes when JSON or Go's %q writes s.
func inQuotes(s string) []string {
	var plain strings.Builder
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // A string always encodes.
	inner := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	return slices.Compact([]string{inner(strings.TrimSpace(plain.String())), inner(strconv.Quote(s))})
}

// unescaped is a line with the escapes decoded that only some JSON writers use: \uXXXX and \/.
type unescaped struct {
	text string
	// ends holds the end of each decoded escape, in text and in the original line.
	ends []escapeEnd
}

type escapeEnd struct{ decoded, original int }

func hasEscapes(line string) bool {
	return strings.Contains(line, `\u`) || strings.Contains(line, `\/`)
}

func unescape(line string) (u unescaped) {
	var out strings.Builder
	for rest := line; ; {
		start := strings.IndexByte(rest, '\\')
		if start < 0 {
			out.WriteString(rest)
			u.text = out.String()
			return u
		}
		char, after := cutEscape(rest[start:])
		if utf16.IsSurrogate(char) {
			low, afterPair := cutEscape(after)
			char = utf16.DecodeRune(char, low)
			if char != utf8.RuneError {
				after = afterPair
			}
		}
		if char < 0 {
			out.WriteString(rest[:len(rest)-len(after)])
		} else {
			out.WriteString(rest[:start])
			out.WriteRune(char)
			u.ends = append(u.ends, escapeEnd{out.Len(), len(line) - len(after)})
		}
		rest = after
	}
}

// cutEscape reads the backslashes at the start of s, and a "/" or "uXXXX" after them. Each
// round of quoting doubles the backslashes. It returns -1 for any other escape.
func cutEscape(s string) (char rune, rest string) {
	rest = strings.TrimLeft(s, `\`)
	switch {
	case len(rest) == len(s):
	case strings.HasPrefix(rest, "/"):
		return '/', rest[1:]
	case strings.HasPrefix(rest, "u") && len(rest) >= 5:
		if code, err := strconv.ParseUint(rest[1:5], 16, 16); err == nil {
			return rune(code), rest[5:]
		}
	}
	return -1, rest
}

// original turns an offset in the decoded text into one in the original line.
func (u unescaped) original(offset int) int {
	i, _ := slices.BinarySearchFunc(u.ends, offset+1, func(end escapeEnd, target int) int { return end.decoded - target })
	if i == 0 {
		return offset
	}
	return u.ends[i-1].original + offset - u.ends[i-1].decoded
}
