package todo

import (
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"nightledger.example/ledger/events"
)

// The limits of a TODO file. They bound the time and memory that reading one takes.
const (
	// MaxSize is the most bytes in the file.
	MaxSize = 8 << 20
	// maxLines is the most lines in the file.
	maxLines = 200_000
	// maxEntries is the most items, headings and unread lists, counted together. It
	// also limits the lines of item settings.
	maxEntries = 30_000
	// maxOpen is the most items that are not dropped. A run records and judges each of them.
	maxOpen = 15_000
	// maxTitle is the most bytes in a heading or in the first line of an item.
	maxTitle = 64 << 10
	// maxTitles is the most bytes in all of those lines together.
	maxTitles = 3 << 20
	// maxSuspect is the most that masking those lines may cost; see redact.Cost.
	maxSuspect = 1500 << 10
	// maxSymbols is the most escape codes and ligatures in the file.
	maxSymbols = 50_000
)

// countSymbols counts the escape codes, which are slow to remove, and the characters
// that folding turns into several: it makes 18 of U+FDFA.
func countSymbols(source string) (count int) {
	// A letter with its accents, or a kana with its mark, is no longer than this.
	const longestLetter = 6
	for at, r := range source {
		if r == '\x1b' || r >= utf8.RuneSelf && len(norm.NFKC.PropertiesString(source[at:]).Decomposition()) > longestLetter {
			count++
		}
	}
	return count
}

// LimitError says that a file is over a limit.
type LimitError struct {
	// Reason names the limit.
	Reason events.Reason
	// Number is the limit (a size is in the unit that its reason gives), or for [events.ReasonTodoLongLine] the line that is too long.
	Number int
}

func (e *LimitError) Error() string { return fmt.Sprintf("%s: %d", e.Reason, e.Number) }
