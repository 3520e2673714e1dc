package redact

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"nightledger.example/ledger/internal/text"
)

func asJSON(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted)
}

// escaping returns a JSON writer that escapes the special characters and all that are not ASCII.
func escaping(format, special string) func(string) string {
	return func(s string) string {
		var out strings.Builder
		for _, unit := range utf16.Encode([]rune(s)) {
			if char := rune(unit); char > '~' || strings.ContainsRune(special, char) {
				fmt.Fprintf(&out, format, unit)
			} else {
				quoted := asJSON(string(char))
				out.WriteString(quoted[1 : len(quoted)-1])
			}
		}
		return `"` + out.String() + `"`
	}
}

var rewrites = map[string]func(string) string{
	"as it is":         func(s string) string { return s },
	"Plain":            text.Plain,
	"Line":             text.Line,
	"Go quotes":        strconv.Quote,
	"JSON":             asJSON,
	"JSON twice":       func(s string) string { return asJSON(asJSON(s)) },
	"JSON after Line":  func(s string) string { return asJSON(text.Line(s)) },
	"ASCII JSON":       escaping(`\u%04x`, ""),
	"ASCII JSON twice": func(s string) string { return asJSON(escaping(`\u%04x`, "")(s)) },
	"upper-case JSON":  escaping(`\u%04X`, `+"'`),
	"escaped slashes":  func(s string) string { return strings.ReplaceAll(asJSON(s), "/", `\/`) },
}

func TestAKnownValueIsMaskedAfterEachRewrite(t *testing.T) {
	for _, middle := range []string{"", "\t", "\r", "\x07", "\u202e", "\u2028", "\u3000", "/", "+", `"`, `\x`, "<&>", "合言葉", "🌙", "é\"/"} {
		secret := "papaya" + middle + "guava"
		for name, rewrite := range rewrites {
			got := New(secret).Text(rewrite("é/ " + secret + " 終"))
			if want := rewrite("é/ " + Mask + " 終"); got != want {
				t.Errorf("%q, %s: got %s, want %s", secret, name, got, want)
			}
		}
	}
}

func TestAShapeIsMaskedAfterEachRewrite(t *testing.T) {
	for _, in := range []string{
		"https://hooks.slack.com/services/T01/B02/papaya9",
		"postgres://app:papaya9@db/app",
		"パスワード: papaya9",
		"-----BEGIN RSA " + "PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\nMIIEpapaya9AAKCAQEA\n-----END RSA PRIVATE KEY-----",
	} {
		for name, rewrite := range rewrites {
			if got := New().Text(rewrite(in)); strings.Contains(got, "papaya") {
				t.Errorf("%s: got %s", name, got)
			}
		}
	}
}
