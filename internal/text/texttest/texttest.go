// Package texttest checks messages in tests.
package texttest

import (
	"regexp"
	"strings"
	"testing"

	"nightledger.example/ledger/internal/redact"
)

var (
	quoted   = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'|` + "`[^`]*`")
	english  = regexp.MustCompile(`\b[A-Za-z]{2,}[,;:]? [a-z]+ [a-z]{2,}\b|; [a-z]|%!`)
	japanese = regexp.MustCompile(`\p{Hiragana}`)
)

// WantJapanese fails the test unless each line of a message is Japanese, with no English phrase
// outside quotes and no failed formatting verb. Masking must not take any of it for a labelled secret.
func WantJapanese(t testing.TB, message string) {
	t.Helper()
	for line := range strings.SplitSeq(message, "\n") {
		if !japanese.MatchString(line) || english.MatchString(quoted.ReplaceAllString(line, "_")) {
			t.Errorf("not all Japanese: %.300s", line)
		}
		if masked := redact.New().Text(line); masked != line {
			t.Errorf("masking changes it: %.300s", masked)
		}
	}
}
