package schedule

import (
	"fmt"
	"strings"

	"nightledger.example/ledger/internal/jsonedit"
	"nightledger.example/ledger/internal/text"
)

// mistake is one error in a file, with its fix.
type mistake = jsonedit.SyntaxError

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
		lines = append(lines, fmt.Sprintf("%s:%d: %s", l.path, m.Line, text.Line(lang.Error(m.Message))))
	}
	return strings.Join(lines, "\n")
}
