package schedule

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"nightledger.example/ledger/internal/text"
)

var japaneseWeekdays = [7]string{"日", "月", "火", "水", "木", "金", "土"}

// String returns a form that is equal for rules that mean the same, however they were
// typed. It is stored and compared, so it must not change between releases.
func (r Rule) String() string {
	dates := daily
	switch {
	case len(r.times) == 0:
		return "never"
	case r.freq == weekly && r.weekdays != allWeekdays:
		dates = "weekly " + strings.Join(r.weekdayNames(weekdayKey), ",")
	case r.freq == biweekly:
		base := time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC)
		dates = "biweekly " + base.AddDate(0, 0, (daysBetween(base, r.anchor)%14+14)%14).Format(time.DateOnly)
	case r.freq == monthly:
		dates = "monthly " + r.dayKey()
		if r.months != allMonths {
			dates += " in " + strings.Join(r.monthNames(strconv.Itoa), ",")
		}
	}
	if step := r.step(); step > 0 {
		return fmt.Sprintf("%s at %s-%s/%d", dates, r.times[0], r.times[len(r.times)-1], step)
	}
	return dates + " at " + strings.Join(r.timeNames(), ",")
}

// Words describes the rule in a sentence.
func (r Rule) Words(lang text.Lang) string {
	if len(r.times) == 0 {
		return lang.F("never", "なし")
	}
	if r.freq == interval && len(r.times) > 1 {
		every := lang.F("%d minutes", "%d分", r.every)
		if r.every == 60 {
			every = lang.F("hour", "1時間")
		} else if r.every%60 == 0 {
			every = lang.F("%d hours", "%d時間", r.every/60)
		}
		return lang.F("every %s from %s to %s", "毎日 %[2]s〜%[3]s の%[1]sごと", every, r.times[0], r.times[len(r.times)-1])
	}
	return lang.F("%s at %s", "%s %s", r.dateWords(lang), join(r.timeNames(), lang.F(" and ", "、"), lang.F(", ", "、")))
}

func (r Rule) dateWords(lang text.Lang) string {
	weekday := func(d int) string {
		if lang == text.Japanese {
			return japaneseWeekdays[d]
		}
		return time.Weekday(d).String()
	}
	month := func(m int) string {
		if lang == text.Japanese {
			return strconv.Itoa(m) + "月"
		}
		return time.Month(m).String()
	}
	and, comma := lang.F(" and ", "・"), lang.F(", ", "・")
	const mondayToFriday = allWeekdays &^ (1<<time.Saturday | 1<<time.Sunday)
	switch {
	case r.freq == weekly && r.weekdays == mondayToFriday:
		return lang.F("Monday to Friday", "毎週月〜金曜")
	case r.freq == weekly && r.weekdays != allWeekdays:
		return lang.F("every %s", "毎週%s曜", join(r.weekdayNames(weekday), and, comma))
	case r.freq == biweekly:
		return lang.F("every other %s", "隔週%s曜", weekday(int(r.anchor.Weekday())))
	case r.freq == monthly:
		months := lang.F("every month", "毎月")
		if r.months != allMonths {
			months = join(r.monthNames(month), and, comma)
		}
		if r.atMonthEnd() {
			return lang.F("the last day of %s", "%s末", months)
		}
		if r.months != allMonths {
			months = lang.F("%s", "%sの", months)
		}
		return lang.F("day %d of %s", "%[2]s%[1]d日", r.day, months)
	}
	return lang.F("every day", "毎日")
}

// join lists words, with its own separator before the last.
func join(words []string, last, others string) string {
	if n := len(words) - 1; n > 0 {
		return strings.Join(words[:n], others) + last + words[n]
	}
	return strings.Join(words, "")
}

// step returns the minutes between times, if there are many and they are evenly spaced.
func (r Rule) step() int {
	if len(r.times) < 4 {
		return 0
	}
	step := r.times[1] - r.times[0]
	for i, t := range r.times[1:] {
		if t-r.times[i] != step {
			return 0
		}
	}
	return int(step)
}

// atMonthEnd reports whether the day is the last of each of the rule's months, even in
// a leap year.
func (r Rule) atMonthEnd() bool {
	for m := 1; m <= 12; m++ {
		if r.months.has(m) && r.day < daysIn(2000, time.Month(m)) {
			return false
		}
	}
	return true
}

func (r Rule) dayKey() string {
	if r.atMonthEnd() {
		return "last"
	}
	return strconv.Itoa(r.day)
}

func weekdayKey(d int) string { return strings.ToLower(time.Weekday(d).String()[:3]) }

func (r Rule) timeNames() (names []string) {
	for _, t := range r.times {
		names = append(names, t.String())
	}
	return names
}

// weekdayNames starts the week on Monday.
func (r Rule) weekdayNames(name func(int) string) (names []string) {
	for d := 1; d <= 7; d++ {
		if r.weekdays.has(d % 7) {
			names = append(names, name(d%7))
		}
	}
	return names
}

func (r Rule) monthNames(name func(int) string) (names []string) {
	for m := 1; m <= 12; m++ {
		if r.months.has(m) {
			names = append(names, name(m))
		}
	}
	return names
}
