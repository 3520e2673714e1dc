// Package scheduler defines the interface to an operating system's scheduler. Each
// implementation has a package beside this one.
package scheduler

import (
	"context"
	"errors"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/calendar"
)

// Form2 added OOMPolicy under systemd. Under launchd it added ProcessType, and starts the
// wrapper without /bin/sh.
const Form2 = 2

// Entry is a command that a scheduler is to run. Every entry catches up after a missed
// time, and runs on battery, as far as its scheduler can.
type Entry struct {
	// Name is unique to a home and a job, and is made of lower-case letters, digits and
	// "-". The names of one home begin alike, up to the second "-".
	Name        string
	Description string
	// Wrapper is the script to run, with Args, which are plain words.
	Wrapper string
	Args    []string
	// At is the time of day, in Zone for a scheduler that [Scheduler.KnowsZones], and
	// otherwise, or if Zone is empty, in the system's.
	At   calendar.TimeOfDay
	Zone string
	// Also holds extra firing times, for the days on which a clock change skips At.
	Also []time.Time
	// Every, if set, replaces At: the entry fires all day. It divides an hour.
	Every time.Duration
	// Wake asks for the machine to be woken.
	Wake bool
	// Limit is how long it may run, so that a hung run does not block the next.
	Limit time.Duration
	// Unthrottled asks for as much CPU and I/O as a program started by hand gets.
	Unthrottled bool
	// ShowConsole lets Windows show the console window, in place of hiding it with conhost.exe.
	ShowConsole bool
	// Form is the version of the entry's text. An entry keeps the form in which it was
	// registered, so an upgrade of ledger does not make it look changed.
	Form int
}

// File is an entry as its scheduler stores it, for a person to read.
type File struct {
	Name, Text string
}

// ErrCannotFire means that a scheduler cannot start a job on demand.
var ErrCannotFire = errors.New("this scheduler cannot start a job on demand")

// Scheduler manages entries with the user's own rights. Each method touches only the named
// entry.
type Scheduler interface {
	// KnowsZones reports whether an entry can name its time zone.
	KnowsZones() bool
	// Render returns what Install would store, or why the entry is impossible. It works on
	// every system, and changes nothing.
	Render(Entry) ([]File, error)
	// Install creates or corrects the entry, and enables it. It does not fire it for a time that has
	// passed. Nor does it end a run of the entry, which may be the caller.
	Install(context.Context, Entry) error
	// Inspect compares the scheduler's entry with this one, value by value. It fills in
	// Standing and Detail, and what the scheduler knows of its runs between two times.
	// An error means that the scheduler could not be asked, never that the entry is gone.
	Inspect(ctx context.Context, e Entry, from, to time.Time) (events.Entry, error)
	// Fire starts an entry now, and does not wait for it.
	Fire(context.Context, Entry) error
	// Remove removes the named entry. A missing entry is not an error.
	Remove(ctx context.Context, name string) error
}

// MaxFile is the most bytes that are read of a unit or a property list.
const MaxFile = 1 << 20
