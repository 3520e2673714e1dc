package agents

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"

	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/text"
)

const span = `(\d+(?:\.\d+)?) ?(weeks?|days?|hours?|hrs?|minutes?|mins?|milliseconds?|ms|seconds?|secs?|[dhms])`

var (
	resetEpoch = text.Pattern(`(?:\||resets_?[aA]t\\?": ?)(\d{10})\b`)
	resetStamp = text.Pattern(`(?i)(?:resets?|again|until|access|retry)\b[^.\d]{0,12}(\d{4}-\d\d-\d\d)(?:T| at | )(\d\d:\d\d)(:\d\d)?(?:\.\d+)? ?(Z|UTC|[+-]\d\d:\d\d)?`)
	// "resets 3pm (Asia/Tokyo)", "reset at 15:30 GMT-3", "try again at Feb 23rd, 2026 9:01 PM".
	resetClock = text.Pattern(`(?i)(resets?|again)(?: at| on| after)? (?:(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? (\d\d?)(?:st|nd|rd|th)?(?:,? (\d{4}))?(?:,| at|, at)? |(mon|tue|wed|thu|fri|sat|sun|tom|tod)[a-z]*,?(?: at)? )?` +
		`(\d\d?)(?:(?::(\d\d))?(?::\d\d)? ?([ap])\.?m\b\.?|:(\d\d)\b)(?: \(([\w/+-]+)\)| (GMT|UTC|[A-Z]{3,4})\b(?:([+-]\d\d?)(?::?(\d\d))?)?)?`)
	// "try again in 2 days 3 hours", "reset after 3h12m5s", "retryDelay":"26s".
	resetSpan    = text.Pattern(`(?i)(?:(?:again|retry|resets?|available|wait)(?: in| after| for)?(?: about| approximately)? |retryDelay\W{2,6})((?:` + span + `(?:,? and |,? ?))+)`)
	resetSeconds = text.Pattern(`(?i)(?:resets_in_seconds|retry[-_]after)\W{1,4}(\d+)`)
	oneSpan      = text.Pattern(`(?i)` + span)
)

// resetTime reads when a limit ends from its message. It is zero if that is not said.
func resetTime(message string, now time.Time) time.Time {
	if m := resetEpoch().FindStringSubmatch(message); m != nil {
		return time.Unix(int64(number(m[1])), 0)
	}
	if m := resetStamp().FindStringSubmatch(message); m != nil {
		stamp := m[1] + "T" + m[2] + cmp.Or(m[3], ":00")
		at, err := time.Parse(time.RFC3339, stamp+strings.Replace(strings.ToUpper(m[4]), "UTC", "Z", 1))
		if err != nil {
			at, _ = time.ParseInLocation("2006-01-02T15:04:05", stamp, now.Location())
		}
		return at
	}
	if m := resetClock().FindStringSubmatch(message); m != nil {
		return clockTime(m, now)
	}
	if m := resetSpan().FindStringSubmatch(message); m != nil {
		return later(now, seconds(m[1]))
	}
	if m := resetSeconds().FindStringSubmatch(message); m != nil {
		return later(now, seconds(m[1]+"s"))
	}
	return time.Time{}
}

func number(s string) int { n, _ := strconv.Atoi(s); return n }

func seconds(spans string) (total float64) {
	units := map[byte]float64{'w': 7 * 86400, 'd': 86400, 'h': 3600, 'm': 60, 's': 1}
	for _, m := range oneSpan().FindAllStringSubmatch(strings.ToLower(spans), -1) {
		n, _ := strconv.ParseFloat(m[1], 64)
		if m[2] == "ms" || strings.HasPrefix(m[2], "milli") {
			total += n / 1000
		} else {
			total += n * units[m[2][0]]
		}
	}
	return total
}

// later rounds up to a second. What is too far to be believed stays so, and cannot overflow.
func later(now time.Time, seconds float64) time.Time {
	if !(seconds >= 0) {
		return time.Time{}
	}
	return now.Add(time.Duration(math.Ceil(min(seconds, 2*maxReset.Seconds()))) * time.Second)
}

// abbreviations are the zones that Node prints by name, in hours east.
var abbreviations = map[string]int{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "JST": 9, "GMT": 0, "UTC": 0}

// clockTime reads a match of resetClock.
func clockTime(m []string, now time.Time) time.Time {
	verb, monthName, day, year, dayName := m[1], m[2], number(m[3]), number(m[4]), strings.ToLower(m[5])
	hour, minute, half := number(m[6]), number(m[7]+m[9]), strings.ToLower(m[8])
	zoneName, abbreviation, offsetHours, offsetMinutes := m[10], m[11], m[12], m[13]
	if hour > 23 || minute > 59 || half != "" && hour > 12 || day > 31 {
		return time.Time{}
	}
	if half != "" {
		hour %= 12
		if half == "p" {
			hour += 12
		}
	}
	if named, err := time.LoadLocation(zoneName); zoneName != "" && err == nil {
		now = now.In(named)
	} else if hours, known := abbreviations[abbreviation]; known {
		sign := offsetHours[:min(1, len(offsetHours))]
		east := (hours+number(offsetHours))*60 + number(sign+offsetMinutes)
		now = now.In(time.FixedZone("", east*60))
	}
	month, err := time.Parse("Jan", monthName)
	// Codex says "again". It cuts off the seconds, and its bare time is always today's.
	codex := strings.EqualFold(verb, "again")
	var at time.Time
	switch {
	case err != nil && dayName == "tom":
		at = time.Date(now.Year(), now.Month(), now.Day()+1, hour, minute, 0, 0, now.Location())
	case err != nil && dayName != "tod" && (!codex || dayName != ""):
		for at = now; at.Equal(now) || !strings.HasPrefix(strings.ToLower(at.Weekday().String()), dayName); {
			at = calendar.TimeOfDay(hour*60+minute).After(at, now.Location())
		}
	case err != nil:
		at = time.Date(now.Year(), now.Month(), now.Day(), hour, minute, 0, 0, now.Location())
	default:
		if year == 0 {
			// A date months ago is next year's; one just past is stale.
			year = now.Year()
			if month.Month() < now.Month()-1 {
				year++
			}
		}
		at = time.Date(year, month.Month(), day, hour, minute, 0, 0, now.Location())
	}
	if codex {
		return at.Add(59 * time.Second)
	}
	return at
}
