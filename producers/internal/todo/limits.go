package todo

import (
	"fmt"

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
	// maxTitle is the most bytes in a heading or in the first line of an item.
	maxTitle = 64 << 10
	// maxTitles is the most bytes in all of those lines together.
	maxTitles = 3 << 20
)

// LimitError says that a file is over a limit.
type LimitError struct {
	// Reason names the limit.
	Reason events.Reason
	// Number is the limit (in MiB if it is a size), or for [events.ReasonTodoLongLine] the line that is too long.
	Number int
}

func (e *LimitError) Error() string { return fmt.Sprintf("%s: %d", e.Reason, e.Number) }
