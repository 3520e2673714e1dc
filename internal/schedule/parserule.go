package schedule

import (
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/jsonedit"
	"nightledger.example/ledger/internal/text"
)

// rule reads the keys that say when a task is due. It checks each value even when the
// freq is unknown, so that the user sees all errors at once.
func (r *reader) rule(task *jsonedit.Node, m members) Rule {
	rule := Rule{freq: r.freq(task, m["freq"]), times: r.times(m["time"]), months: allMonths}
	if m["time"] == nil && rule.freq != interval && m["every_minutes"] == nil {
		r.fail(task, text.F(`it has no "time"; add one, such as "time": %s`,
			`"time" がありません。"time": %s のように追加してください`, example("time")))
	}
	for _, key := range freqKeys {
		switch n, user := m[key], freqOf(key); {
		case n == nil && user == rule.freq && key != "months":
			r.fail(task, text.F("freq %q needs %q; add it, such as %q: %s",
				"freq %q には %q が必要です。%q: %s のように追加してください", user, key, key, example(key)))
		case n != nil && user != rule.freq && rule.freq != "":
			r.fail(n, text.F("freq %q cannot use %q; remove it, or set freq to %q",
				"freq %q では %q を使えません。削除するか、freq を %q にしてください", rule.freq, key, user))
		case n != nil:
			r.ruleKey(n, &rule)
		}
	}
	if rule.freq == interval {
		start := calendar.TimeOfDay(0)
		if len(rule.times) > 1 {
			r.fail(m["time"], text.F(`freq "interval" starts from one "time"; keep one, or set freq to "daily"`,
				`freq "interval" の起点にできる "time" は1つです。1つだけ残すか、freq を "daily" にしてください`))
		} else if len(rule.times) == 1 {
			start = rule.times[0]
		}
		rule.times = nil
		for t := start; t < minutesPerDay && rule.every >= int(everyRange.least); t += calendar.TimeOfDay(rule.every) {
			rule.times = append(rule.times, t)
		}
	}
	return rule
}

func (r *reader) ruleKey(n *jsonedit.Node, rule *Rule) {
	switch n.Key {
	case "weekday":
		r.eachWord(n, func(at *jsonedit.Node, word string) { rule.weekdays |= r.weekday(at, word) })
	case "anchor":
		rule.anchor = r.date(n)
	case "day":
		rule.day = r.day(n)
	case "months":
		rule.months = 0
		r.eachWord(n, func(at *jsonedit.Node, word string) { rule.months |= r.month(at, word) })
	case "every_minutes":
		rule.every = int(min(r.number(n, everyRange), everyRange.most))
	}
}

// parseFreq returns "" for an unknown word.
func parseFreq(typed string) string {
	word := fold(typed)
	if i := slices.Index([]string{"毎日", "毎週", "隔週", "毎月", "間隔"}, word); i >= 0 {
		return freqs[i]
	}
	word = strings.ReplaceAll(word, "-", "")
	if slices.Contains(freqs, word) {
		return word
	}
	return ""
}

func (r *reader) freq(task, n *jsonedit.Node) string {
	if n == nil {
		r.fail(task, text.F(`it has no "freq"; add one of %s`, `"freq" がありません。%s のどれかを追加してください`, strings.Join(freqs, ", ")))
		return ""
	}
	isText := r.checkKind(n, jsonedit.String)
	if !isText {
		return ""
	}
	freq := parseFreq(n.Text)
	if freq != "" {
		return freq
	}
	fix := text.Suggest(text.Head(n.Text, 64), freqs)
	switch fold(n.Text) {
	case "hourly":
		fix = text.F(`; use "interval" with "every_minutes": 60`,
			`。"interval" にして、"every_minutes": 60 を指定してください`)
	case "weekdays":
		fix = text.F(`; use "weekly" with "weekday": ["mon", "tue", "wed", "thu", "fri"]`,
			`。"weekly" にして、"weekday": ["mon", "tue", "wed", "thu", "fri"] を指定してください`)
	case "quarterly", "yearly":
		fix = text.F(`; use "monthly" with a list of "months"`, `。"monthly" にして、"months" に月を並べてください`)
	}
	r.fail(n, text.F("unknown freq %s%s", "%s という freq はありません%s", describe(n), fix))
	return ""
}

func (r *reader) times(n *jsonedit.Node) (times []calendar.TimeOfDay) {
	if n == nil {
		return nil
	}
	r.eachWord(n, func(at *jsonedit.Node, word string) {
		if t, err := parseTime(word); err != nil {
			r.fail(at, text.F(`%s is not a time of day; write HH:MM, such as "07:30"`,
				`%s は時刻ではありません。"07:30" のように HH:MM の形で書いてください`, quote(at.Text)))
		} else if i, seen := slices.BinarySearch(times, t); !seen {
			times = slices.Insert(times, i, t)
		}
	})
	return times
}

// parseTime reads the same times as the settings, and also "9時", "9時30分" and "9:30 PM".
func parseTime(word string) (calendar.TimeOfDay, error) {
	t, err := calendar.ParseTimeOfDay(word)
	if err == nil {
		return t, nil
	}
	bare := strings.ReplaceAll(fold(word), " ", "")
	for _, layout := range []string{"15時", "15時4分", "3:04pm", "3pm"} {
		if clock, failed := time.Parse(layout, bare); failed == nil {
			return calendar.TimeOfDay(clock.Hour()*60 + clock.Minute()), nil
		}
	}
	return 0, err
}

// abbreviates reports whether a folded word is a name, or three or more letters of it.
func abbreviates(word, name string) bool {
	word = strings.TrimSuffix(word, ".")
	return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
}

func (r *reader) weekday(at *jsonedit.Node, word string) set {
	folded := fold(word)
	if day, err := calendar.ParseWeekday(folded); err == nil {
		return set(day)
	}
	names := Rule{weekdays: allWeekdays}.weekdayNames(func(d int) string { return strings.ToLower(time.Weekday(d).String()) })
	fix := text.Suggest(text.Head(word, 64), names)
	if strings.ContainsAny(folded, "-~〜 ") {
		fix = text.F("; list each day, as in %s", "。%s のように、曜日を1つずつ並べてください", example("weekday"))
	}
	r.fail(at, text.F("unknown weekday %s%s", "%s は曜日ではありません%s", quote(at.Text), fix))
	return 0
}

func (r *reader) month(at *jsonedit.Node, word string) set {
	folded := fold(word)
	if m, ok := monthRange.read(strings.TrimSuffix(folded, "月")); ok {
		return 1 << int(m)
	}
	for m := time.January; m <= time.December; m++ {
		if abbreviates(folded, m.String()) {
			return 1 << m
		}
	}
	r.fail(at, text.F("%s is not a month; write numbers from 1 to 12", "%s は月ではありません。1 から 12 の数を書いてください", quote(at.Text)))
	return 0
}

func (r *reader) day(n *jsonedit.Node) int {
	word := fold(n.Text)
	if slices.Contains([]string{"last", "末", "末日", "月末"}, word) {
		return lastDay
	}
	day, ok := dayRange.read(strings.TrimSuffix(word, "日"))
	if !ok {
		r.fail(n, text.F(`"day" cannot be %s; write one number from 1 to 31, or "last"`,
			`"day" の値を %s にはできません。1 から 31 の数を1つか、"last" と書いてください`, describe(n)))
	}
	return int(day)
}

// date reads a date. It refuses numbers that end with the year, since 01/02/2026 could be two dates.
func (r *reader) date(n *jsonedit.Node) time.Time {
	word := fold(n.Text)
	for _, layout := range []string{"2006-1-2", "2006/1/2", "2006.1.2", "2006年1月2日", "20060102", "2 Jan 2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006"} {
		if date, err := time.Parse(layout, word); err == nil {
			return date
		}
	}
	r.fail(n, text.F(`"anchor" cannot be %s; write a date on which the task is due, year first, such as %s`,
		`"anchor" の値を %s にはできません。タスクを実行する日付を、%s のように年から書いてください`, describe(n), example("anchor")))
	return time.Time{}
}
