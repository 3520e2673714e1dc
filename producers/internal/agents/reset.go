package agents

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"nightledger.example/ledger/internal/calendar"
)

var (
	resetEpoch = regexp.MustCompile(`\|(\d{10})\b`)
	resetUTC   = regexp.MustCompile(`(\d{4}-\d\d-\d\d at \d\d:\d\d) UTC`)
	// "resets 3pm (Asia/Tokyo)", "reset at 1:50am", "resets Jan 3, 2027, 7pm".
	resetClock = regexp.MustCompile(`(?i)resets?(?: at)? (?:([a-z]{3})[a-z]* (\d\d?)(?:, (\d{4}))?(?:,| at)? )?(\d\d?)(?::(\d\d))? ?([ap])m(?: \(([\w/+-]+)\))?`)
)

// resetTime reads when a limit ends from its message. It is zero if that is not said.
func resetTime(message string, now time.Time) time.Time {
	number := func(s string) int { n, _ := strconv.Atoi(s); return n }
	if m := resetEpoch.FindStringSubmatch(message); m != nil {
		return time.Unix(int64(number(m[1])), 0)
	}
	if m := resetUTC.FindStringSubmatch(message); m != nil {
		at, _ := time.Parse("2006-01-02 at 15:04", m[1])
		return at
	}
	m := resetClock.FindStringSubmatch(message)
	if m == nil {
		return time.Time{}
	}
	zone := now.Location()
	if named, err := time.LoadLocation(m[7]); m[7] != "" && err == nil {
		zone = named
	}
	hour, minute := number(m[4])%12, number(m[5])
	if strings.EqualFold(m[6], "p") {
		hour += 12
	}
	month, err := time.Parse("Jan", m[1])
	if err != nil {
		return calendar.TimeOfDay(hour*60+minute).After(now, zone)
	}
	year := number(m[3])
	if year == 0 {
		// A date months ago is next year's; one just past is stale.
		if year = now.Year(); month.Month() < now.Month()-1 {
			year++
		}
	}
	return time.Date(year, month.Month(), number(m[2]), hour, minute, 0, 0, zone)
}
