package schedule

import (
	"sort"
	"strings"
	"time"

	"nightledger.example/ledger/internal/calendar"
)

// The values of "freq".
const (
	daily    = "daily"
	weekly   = "weekly"
	biweekly = "biweekly"
	monthly  = "monthly"
	interval = "interval"
)

var freqs = []string{daily, weekly, biweekly, monthly, interval}

const (
	lastDay       = 31 // a shorter month ends sooner, so day 31 is always the last
	minutesPerDay = 24 * 60
	// searchDays is longer than any gap between two occurrences of a rule.
	searchDays = 400
)

// set holds small numbers, such as weekdays or months.
type set uint16

const (
	allWeekdays set = 1<<7 - 1
	allMonths   set = 1<<13 - 2
)

func (s set) has(n int) bool { return s&(1<<n) != 0 }

// Rule says when a task is due: at some times of day, on some dates. A time that DST
// skips is due when the gap ends, and one that it repeats is due the first time.
// Times that fall on one instant are one occurrence. The zero Rule is never due.
type Rule struct {
	freq     string
	times    []calendar.TimeOfDay // ascending; an interval's are all spelled out
	weekdays set                  // weekly
	anchor   time.Time            // biweekly; a UTC midnight, like every date here
	day      int                  // monthly
	months   set                  // monthly
	every    int                  // interval, in minutes
}

// Next returns the first occurrence strictly after a time, in zone.
func (r Rule) Next(after time.Time, zone *time.Location) time.Time {
	date := dateOf(after.In(zone))
	for range searchDays {
		if r.dueOn(date) {
			if i := r.countUpTo(date, after, zone); i < len(r.times) {
				return r.times[i].On(date, zone)
			}
		}
		date = date.Add(24 * time.Hour)
	}
	return time.Time{}
}

// Last returns the latest occurrence at or before a time, in zone.
func (r Rule) Last(upTo time.Time, zone *time.Location) time.Time {
	// A clock that was set back over midnight has already shown tomorrow's date.
	date := dateOf(upTo.In(zone)).Add(24 * time.Hour)
	for range searchDays {
		if r.dueOn(date) {
			if i := r.countUpTo(date, upTo, zone); i > 0 {
				return r.times[i-1].On(date, zone)
			}
		}
		date = date.Add(-24 * time.Hour)
	}
	return time.Time{}
}

// countUpTo counts the times on a date that are not after now.
func (r Rule) countUpTo(date, now time.Time, zone *time.Location) int {
	return sort.Search(len(r.times), func(i int) bool { return r.times[i].On(date, zone).After(now) })
}

func (r Rule) dueOn(date time.Time) bool {
	switch r.freq {
	case weekly:
		return r.weekdays.has(int(date.Weekday()))
	case biweekly:
		return daysBetween(r.anchor, date)%14 == 0
	case monthly:
		year, month, day := date.Date()
		return r.months.has(int(month)) && day == min(r.day, daysIn(year, month))
	}
	return true
}

func dateOf(t time.Time) time.Time {
	year, month, day := t.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// daysBetween counts days. It avoids Time.Sub, which overflows at 292 years.
func daysBetween(from, to time.Time) int {
	return int((to.Unix() - from.Unix()) / (minutesPerDay * 60))
}

func daysIn(year int, month time.Month) int {
	return time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day()
}

// Stored returns the rule as KEY=VALUE words, from which [StoredRule] makes it again.
func (r Rule) Stored() string {
	var words []string
	for _, s := range r.settings() {
		if s.value != "" {
			words = append(words, s.key+"="+s.value)
		}
	}
	return strings.Join(words, " ")
}

// StoredRule parses the result of [Rule.Stored]. It returns the zero Rule for invalid words.
func StoredRule(words string) Rule {
	raw, _ := Add(nil, "task", strings.Fields(words))
	if file, err := Parse("", raw, Checks{}); err == nil && len(file.Tasks) == 1 {
		return file.Tasks[0].Rule
	}
	return Rule{}
}
