// Package calendar turns times of day into instants and instants into nights.
package calendar

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zone files.

	"nightledger.example/ledger/internal/text"
)

// Early is how long before its time a scheduler may fire a command.
const Early = 5 * time.Minute

// TimeOfDay is minutes since midnight.
type TimeOfDay int

// ParseTimeOfDay reads "07:30", "7:30" or the same in full-width characters.
func ParseTimeOfDay(s string) (TimeOfDay, error) {
	folded := strings.TrimSpace(text.Fold(s))
	for _, layout := range []string{"15:04", "15:04:05"} {
		if t, err := time.Parse(layout, folded); err == nil && t.Second() == 0 {
			return TimeOfDay(t.Hour()*60 + t.Minute()), nil
		}
	}
	return 0, text.F(`%q is not a time of day; write HH:MM, such as "07:30"`,
		`%q は時刻ではありません。"07:30" のように HH:MM の形で書いてください`, text.Head(s, 40))
}

func (t TimeOfDay) String() string { return fmt.Sprintf("%02d:%02d", int(t)/60, int(t)%60) }

// on returns the instant of t on a date, which is given as a UTC midnight. A time
// that DST skips is when the gap ends; one that it repeats is the first.
func (t TimeOfDay) on(date time.Time, zone *time.Location) time.Time {
	wanted := date.Add(time.Duration(t) * time.Minute)
	// Walk the zone's periods, from well before, to the first whose clock gets there.
	for at := wanted.Add(-26 * time.Hour).In(zone); ; {
		_, offset := at.Zone()
		_, end := at.ZoneBounds()
		instant := wanted.Add(-time.Duration(offset) * time.Second).In(zone)
		switch {
		case instant.Before(at):
			return at
		case end.IsZero() || instant.Before(end) || !end.After(at):
			return instant
		}
		at = end
	}
}

// On returns the instant of t in zone on the date that date shows. A later time or
// date never gives an earlier instant, though around a DST gap it may give the same.
func (t TimeOfDay) On(date time.Time, zone *time.Location) time.Time {
	return t.on(dateOf(date), zone)
}

func dateOf(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
}

// next returns the date on which t first comes after now.
func (t TimeOfDay) next(now time.Time, zone *time.Location) time.Time {
	date := dateOf(now.In(zone)).AddDate(0, 0, -1)
	for !t.on(date, zone).After(now) {
		date = date.AddDate(0, 0, 1)
	}
	return date
}

// After returns the first instant after now at which it is t.
func (t TimeOfDay) After(now time.Time, zone *time.Location) time.Time {
	return t.on(t.next(now, zone), zone)
}

// Nights divides time into nights. A night is the day that ends at a Verify time,
// and is named by the date of the Start inside it.
type Nights struct {
	Zone          *time.Location
	Start, Verify TimeOfDay
}

// Night is one night. It holds the instants from Begin up to, but not, End.
type Night struct {
	Name              string
	Begin, Start, End time.Time
}

func (n Nights) starting(date time.Time) Night {
	last := date
	if n.Verify <= n.Start {
		last = date.AddDate(0, 0, 1)
	}
	return Night{
		Name:  date.Format(time.DateOnly),
		Begin: n.Verify.on(last.AddDate(0, 0, -1), n.Zone),
		Start: n.Start.on(date, n.Zone),
		End:   n.Verify.on(last, n.Zone),
	}
}

// Named returns the night with a name such as "2026-01-31".
func (n Nights) Named(name string) (Night, error) {
	date, err := time.Parse(time.DateOnly, strings.TrimSpace(text.Fold(name)))
	if err != nil {
		return Night{}, text.F("%q is not a night; write a date such as 2026-01-31",
			"%q は夜の日付ではありません。2026-01-31 のように書いてください", text.Head(name, 40))
	}
	return n.starting(date), nil
}

// Of returns the night that holds t.
func (n Nights) Of(t time.Time) Night {
	date := n.Verify.next(t, n.Zone)
	if n.Verify <= n.Start {
		date = date.AddDate(0, 0, -1)
	}
	return n.starting(date)
}

// Started returns the latest night whose Start is not after t.
func (n Nights) Started(t time.Time) Night {
	return n.starting(n.Start.next(t, n.Zone).AddDate(0, 0, -1))
}

// Ended returns the latest night whose End is not after t.
func (n Nights) Ended(t time.Time) Night { return n.Of(n.Of(t).Begin.Add(-time.Nanosecond)) }
