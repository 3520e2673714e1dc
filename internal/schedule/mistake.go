package schedule

import (
	"fmt"
	"strings"

	"nightledger.example/ledger/internal/text"
)

// mistake is one error in a file, with its fix.
type mistake struct {
	line    int
	message error
}

func (m *mistake) Error() string { return m.In(text.English) }

// In returns the mistake in a language.
func (m *mistake) In(lang text.Lang) string {
	return lang.F("line %d: %v", "%d行目: %v", m.line, m.message)
}

// mistakeList is the error of [Parse].
type mistakeList struct {
	path     string
	mistakes []mistake
}

func (l mistakeList) Error() string { return l.In(text.English) }

// In returns a line for each mistake, in a language.
func (l mistakeList) In(lang text.Lang) string {
	var lines []string
	for _, m := range l.mistakes {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", l.path, m.line, text.Line(lang.Error(m.message))))
	}
	return strings.Join(lines, "\n")
}
