package jsonedit

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"nightledger.example/ledger/internal/text"
)

// isSpace reports whether r is a space, or one of the invisible characters that come with pasted text.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r > 0x7f && unicode.Is(unicode.Cf, r) }

// isBlank reports whether r is a space that does not end a line.
func isBlank(r rune) bool { return r != '\n' && r != '\r' && isSpace(r) }

// Trim removes spaces and invisible characters from both ends of s.
func Trim(s string) string { return strings.TrimFunc(s, isSpace) }

// commentLength returns the length of the comment that s begins with, or 0. A line
// end is no part of a comment.
func commentLength(s string) int {
	if strings.HasPrefix(s, "//") {
		if i := strings.IndexAny(s, "\r\n"); i >= 0 {
			return i
		}
		return len(s)
	}
	if rest, ok := strings.CutPrefix(s, "/*"); ok {
		if i := strings.Index(rest, "*/"); i >= 0 {
			return i + len("/**/")
		}
	}
	return 0
}

// skip passes spaces and comments.
func (p *parser) skip() {
	for {
		rest := strings.TrimLeftFunc(p.text[p.at:], isSpace)
		n := commentLength(rest)
		p.at = len(p.text) - len(rest) + n
		if n == 0 {
			return
		}
	}
}

// BackslashFix ends an error that a Windows path in a string has probably caused.
var BackslashFix = text.F(`write each \ of a Windows path as \\ or /`, `Windows のパスの \ は、\\ か / と書いてください`)

// string reads a string, from its opening quote.
func (p *parser) string() (string, error) {
	rest := p.text[p.at:]
	escaped := false
	for i := 1; i < len(rest) && rest[i] != '\n' && rest[i] != '\r'; i++ {
		switch rest[i] {
		case '\\':
			escaped = true
			i++
		case '"':
			s := rest[1:i]
			if escaped || !utf8.ValidString(s) {
				var unescaped string
				if err := json.Unmarshal([]byte(strings.ReplaceAll(rest[:i+1], "\t", `\t`)), &unescaped); err != nil {
					return "", p.fail(text.F("a string has a backslash or a control character that JSON does not allow; %s",
						"文字列に、JSON では使えないバックスラッシュか制御文字があります。%s", BackslashFix))
				}
				s = unescaped
			}
			p.at += i + 1
			return s, nil
		}
	}
	if escaped {
		return "", p.fail(text.F(`a string is not closed on its line; end it with ", and %s`,
			`文字列がその行で閉じられていません。" で閉じてください。また、%s`, BackslashFix))
	}
	return "", p.fail(text.F(`a string is not closed on its line; end it with a plain "`,
		`文字列がその行で閉じられていません。半角の " で閉じてください`))
}

// isNumber reports whether s is a decimal number, of any size.
func isNumber(s string) bool {
	_, err := strconv.ParseFloat(s, 64)
	return strings.Trim(s, "0123456789.+-e") == "" && !strings.ContainsAny(s, "x_") && !errors.Is(err, strconv.ErrSyntax)
}

// Quote writes s as a JSON string. It does not escape the "&&" and ">" of a command.
func Quote(s string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return strings.TrimSuffix(b.String(), "\n")
}
