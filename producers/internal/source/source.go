// Package source says where a night's items come from. A [Source] lists them, and
// gives each an ID. The plan then orders them by their history.
package source

import (
	"context"
	"fmt"
	"time"

	"nightledger.example/ledger/events"
)

// Source is a place that lists work.
type Source interface {
	// ID identifies the source in the history. It is the same every night.
	ID() string
	// Items reads the source. It returns an [*Error] for a cause that the user can fix.
	Items(ctx context.Context) (Listing, error)
}

// Listing is what a source holds now.
type Listing struct {
	// Items are in the source's order, the dropped ones included.
	Items []Item
	// Background goes into every prompt.
	Background string
	// Unread are the lists that gave no item.
	Unread []events.Unread
	// Empty is true if the source has no text at all.
	Empty bool
}

// Item is a piece of work.
type Item struct {
	// ID stays the same while the item is unchanged. It is empty for an item that is
	// no longer open, so that the history forgets it.
	ID string
	// Title is masked. Text is the prompt, and is not.
	Title, Text string
	Line        int
	// Key stays the same when the item is ticked off or blocked. Other items may have the same.
	Key string
	// Project is the one that the source puts it in, if any.
	Project string
	// From is where it comes from. The plan sets it.
	From Origin
	// Version is as in [events.Item]. URL is an issue's page, and Line then its number.
	Version, URL string
	// Updated is when an issue last changed in any way.
	Updated time.Time
	// Literal means that no line of Text is a setting, since it is from outside or from an agent.
	Literal bool
	// Check, Workdir and After are settings that the source gives apart from the text.
	Check, Workdir string
	After          []events.Item
	// Lacks holds the IDs of those in After that were dropped. Unclear holds the `after:` lines that are not obeyed in full.
	Lacks, Unclear []string
	// Dropped says why the source rules the item out. It is empty for an item to run.
	Dropped events.Reason
}

// Origin describes the source of an item.
type Origin struct {
	// TodoID is the source's ID. Name stands for it in messages.
	TodoID, Name string
	// File is set for a TODO file, and Main for that of night.todo.
	File string
	Main bool
	// Workdir and Project are for the items that name neither.
	Workdir, Project string
	// Background goes into the prompt of each item.
	Background string
}

// Error says why a source cannot be read. If it is the only one, the night aborts with its reason.
type Error struct {
	Reason events.Reason
	Detail string
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s", e.Reason, e.Detail) }
