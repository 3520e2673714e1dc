// Package events defines what Nightledger records: one envelope, and one struct
// for each type of event.
//
// An event is stored as a msgpack map with named fields ([Encode], [Decode]) and
// exported as a line of JSON ([Writer], [Reader]). A projector switches on the
// type of [Event.Data]:
//
//	if exit, ok := event.Data.(events.Exit); ok {
//		cost += exit.CostUSD
//	}
package events

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/oklog/ulid/v2"
)

// Version is the format of the envelope that this build writes and reads.
const Version = 1

// Event is one recorded fact.
type Event struct {
	// Seq is the event's place in the log, or 0 while it is only in the journal.
	// A rebuilt store may number anew, so keep the ID and never the Seq.
	Seq  uint64
	ID   string
	Time time.Time
	Host string
	// Night is the date, as 2006-01-02, of the night that the event belongs to.
	Night string
	// Run is shared by all the events of one command.
	Run string
	// Shifted marks an event that was recorded under LEDGER_NOW.
	Shifted bool
	// Cut marks an event whose texts or lists were shortened to fit [MaxSize].
	Cut  bool
	Data Data

	// stored is Data as it was read. It is written back in place of Data, so that
	// fields which this build does not know survive an export and an import.
	stored []byte
}

// Type names a kind of event, and is the last token of its subject.
type Type string

// Data is the body of an event: a struct of this package, by value.
type Data interface {
	Type() Type
}

// Unknown is the body of an event that this build cannot read. It is kept and exported whole, and folds
// skip it.
type Unknown struct{ Name Type }

// Type returns the name under which the event was recorded.
func (u Unknown) Type() Type { return u.Name }

// NewID returns a fresh ULID for an event, a run or an attempt.
func NewID() string { return ulid.Make().String() }

// Real returns the events that were recorded on the real clock.
//
//go:noinline
func Real(all []Event) []Event {
	kept := make([]Event, 0, len(all))
	for _, e := range all {
		if !e.Shifted {
			kept = append(kept, e)
		}
	}
	return kept
}

// ValidName reports whether a host or a type can be a subject token and a file
// name: 1 to 64 bytes of letters, digits, '-' and '_'.
func ValidName(name string) bool {
	return name != "" && len(name) <= 64 && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
	})
}

// ValidNight reports whether name is a date such as 2026-01-31.
func ValidNight(name string) bool {
	_, err := time.Parse(time.DateOnly, name)
	return err == nil
}

func (e *envelope) check() error {
	if e.V != Version {
		return fmt.Errorf(`"v" is %d, and this build reads format %d`, e.V, Version)
	}
	if _, err := ulid.ParseStrict(e.ID); err != nil {
		return fmt.Errorf(`"id" is %.40q, which is not a ULID`, e.ID)
	}
	const day = 24 * 60 * 60
	switch _, offset := e.Time.Zone(); {
	case max(offset, -offset) >= day:
		return fmt.Errorf(`"time" of event %s has an offset of a day or more`, e.ID)
	case !ValidName(string(e.Type)):
		return fmt.Errorf(`"type" is %.80q, which is not a plain name`, e.Type)
	case !ValidName(e.Host):
		return fmt.Errorf(`"host" is %.80q, which is not a plain name`, e.Host)
	case !ValidNight(e.Night):
		return fmt.Errorf(`"night" is %.40q, which is not a date such as 2026-01-31`, e.Night)
	case e.Run != "" && (len(e.Run) > ulid.EncodedSize || !ValidName(e.Run)):
		return fmt.Errorf(`"run" is %.40q, which is not a ULID`, e.Run)
	case e.Time.IsZero():
		return fmt.Errorf(`"time" is missing from event %s`, e.ID)
	}
	return nil
}
