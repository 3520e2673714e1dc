package schedule

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/internal/text"
)

// oneTask returns a file whose only task, "a", has some keys.
func oneTask(keys string) []byte { return []byte(`{"tasks": [{"id": "a", ` + keys + `}]}`) }

func mustParse(t testing.TB, raw []byte) *File {
	t.Helper()
	file, err := Parse("schedule.json", raw, Checks{})
	if err != nil {
		t.Fatalf("%v\nin %s", err, raw)
	}
	return file
}

func mustRule(t testing.TB, keys string) Rule {
	t.Helper()
	return mustParse(t, oneTask(keys)).Tasks[0].Rule
}

func mustZone(t testing.TB, name string) *time.Location {
	t.Helper()
	zone, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

type calendarCase struct {
	ID, TZ string
	Now    time.Time
	Task   json.RawMessage
	Next   []string
}

func (c calendarCase) keys() string { return string(c.Task[1 : len(c.Task)-1]) }

// calendarCases are model-labelled.
func calendarCases(t *testing.T) (cases []calendarCase) {
	raw, err := os.ReadFile("testdata/calendar.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(raw) {
		var c calendarCase
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func TestCalendarCases(t *testing.T) {
	for _, c := range calendarCases(t) {
		rule, zone, at := mustRule(t, c.keys()), mustZone(t, c.TZ), c.Now
		for _, want := range c.Next {
			at = rule.Next(at, zone)
			if at.Format(time.RFC3339) != want {
				t.Errorf("%s: got %v, want %s", c.ID, at, want)
			}
		}
	}
}

// randomRule returns a task's keys, and a plain reading of them: whether a wall clock,
// given in UTC, shows a time at which the task is due.
func randomRule(random *rand.Rand) (string, func(wall time.Time) bool) {
	var minutes []int
	var typed []string
	for range 1 + random.IntN(4) {
		// Clocks change in the hours around midnight.
		m := []int{0, 5 * random.IntN(48), 23*60 + 5*random.IntN(12), 5 * random.IntN(288)}[random.IntN(4)]
		minutes = append(minutes, m)
		typed = append(typed, fmt.Sprintf(`"%d:%02d"`, m/60, m%60))
	}
	keys := `"time": [` + strings.Join(typed, ",") + `], "freq": `
	atTime := func(wall time.Time) bool { return slices.Contains(minutes, wall.Hour()*60+wall.Minute()) }
	switch random.IntN(5) {
	case 0:
		day := time.Weekday(random.IntN(7))
		return keys + fmt.Sprintf(`"weekly", "weekday": ["sun", "%s"]`, day), func(wall time.Time) bool {
			return atTime(wall) && (wall.Weekday() == day || wall.Weekday() == time.Sunday)
		}
	case 1:
		anchor := time.Date(1990, 1, 1+random.IntN(20000), 0, 0, 0, 0, time.UTC)
		return keys + `"biweekly", "anchor": "` + anchor.Format(time.DateOnly) + `"`, func(wall time.Time) bool {
			return atTime(wall) && wall.Truncate(24*time.Hour).Sub(anchor)%(14*24*time.Hour) == 0
		}
	case 2:
		day, month := 1+(25+random.IntN(12))%31, time.Month(1+random.IntN(12))
		return keys + fmt.Sprintf(`"monthly", "day": %d, "months": [2, %d]`, day, month), func(wall time.Time) bool {
			return atTime(wall) && (wall.Month() == month || wall.Month() == time.February) &&
				(wall.Day() == day || wall.Day() < day && wall.AddDate(0, 0, 1).Day() == 1)
		}
	case 3:
		every := 30 + 5*random.IntN(60)
		return fmt.Sprintf(`"freq": "interval", "time": %s, "every_minutes": %d`, typed[0], every), func(wall time.Time) bool {
			since := wall.Hour()*60 + wall.Minute() - minutes[0]
			return since >= 0 && since%every == 0
		}
	}
	return keys + `"daily"`, atTime
}

const step = 5 * time.Minute

// wallTimes reads a zone's wall clock at each step of a year.
func wallTimes(from time.Time, zone *time.Location) (walls []time.Time) {
	for at, end := from, from.AddDate(1, 0, 2); at.Before(end); at = at.Add(step) {
		_, offset := at.In(zone).Zone()
		walls = append(walls, at.Add(time.Duration(offset)*time.Second))
	}
	return walls
}

// dueInstants finds the instants at which the clock reaches or jumps over a due time that it
// had not reached before.
func dueInstants(from time.Time, walls []time.Time, due func(time.Time) bool) (found []time.Time) {
	reached := walls[0]
	for i, wall := range walls {
		hit := false
		for reached.Before(wall) {
			reached = reached.Add(step)
			hit = hit || due(reached)
		}
		if hit {
			found = append(found, from.Add(time.Duration(i)*step))
		}
	}
	return found
}

func TestEveryOccurrenceComesExactlyOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		zone string
		year int // one with something odd in it
	}{
		{"UTC", 2000}, {"Asia/Tokyo", 2100}, {"America/New_York", 2040}, {"Europe/London", 2026}, {"Europe/Dublin", 2028},
		{"Australia/Lord_Howe", 2026}, {"America/Sao_Paulo", 2017}, {"Pacific/Apia", 2011}, {"Pacific/Kiritimati", 1994},
		{"Pacific/Kwajalein", 1993}, {"America/Havana", 2026}, {"America/Santiago", 2044}, {"Antarctica/Troll", 2026},
		{"Africa/Casablanca", 2026}, {"Asia/Kathmandu", 1985}, {"Pacific/Chatham", 2048}, {"Asia/Pyongyang", 2018},
		{"America/Nuuk", 2024}, {"Antarctica/Casey", 2010}, {"Asia/Tehran", 2021},
	} {
		zone := mustZone(t, c.zone)
		for _, year := range []int{c.year, 2012 + random.IntN(60)} {
			from := time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)
			walls := wallTimes(from, zone)
			for round := range 3 {
				keys, due := randomRule(random)
				if round == 0 && year == c.year {
					keys = `"freq": "daily", "time": "0:00,0:30,1:30,2:00,2:15,3:00,23:30"`
					due = func(wall time.Time) bool {
						return slices.Contains([]int{0, 30, 90, 120, 135, 180, 1410}, wall.Hour()*60+wall.Minute())
					}
				}
				checkOccurrences(t, random, mustRule(t, keys), zone, from, dueInstants(from, walls, due))
			}
		}
	}
}

func checkOccurrences(t *testing.T, random *rand.Rand, rule Rule, zone *time.Location, from time.Time, all []time.Time) {
	if len(all) == 0 {
		t.Errorf("%s, %s: nothing is due in the year from %v", zone, rule, from)
	}
	check := func(method string, got, want time.Time) {
		if !got.Equal(want) || got.Location() != zone {
			t.Fatalf("%s, %s: %s is %v, want %v", zone, rule, method, got, want.In(zone))
		}
	}
	before := from
	for i, want := range all {
		check("Next of the one before", rule.Next(before, zone), want)
		check("Last at the instant", rule.Last(want, zone), want)
		between := want.Add(-1)
		if i%2 == 0 {
			between = before.Add(time.Duration(random.Int64N(int64(want.Sub(before)))))
		}
		check("Next from between", rule.Next(between, zone), want)
		if i > 0 {
			check("Last from between", rule.Last(between, zone), before)
		}
		before = want
	}
}

func TestAStoredRuleComesBackTheSame(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		keys, _ := randomRule(random)
		if rule := mustRule(t, keys); StoredRule(rule.Stored()).String() != rule.String() {
			t.Errorf("%s came back from %q as %s", rule, rule.Stored(), StoredRule(rule.Stored()))
		}
	}
	if rule := StoredRule("freq=[masked]"); rule.String() != "never" {
		t.Errorf("words that are no rule give %s", rule)
	}
}

func TestTheZeroRuleIsNeverDue(t *testing.T) {
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	if r := (Rule{}); !r.Next(now, time.UTC).IsZero() || !r.Last(now, time.UTC).IsZero() || r.String() != "never" {
		t.Error("it is due")
	}
}

func TestStringIsEqualForRulesThatMeanTheSame(t *testing.T) {
	const three = `"time": "3:00", "freq": `
	for want, spellings := range map[string][]string{
		"daily at 03:00": {
			three + `"Daily"`, `"time": ["03:00", "３：００", "3時", "3 AM"], "freq": "毎日"`,
			three + `"weekly", "weekday": "月,火,水,木,金,土,日"`, three + `"interval", "every_minutes": 1440`,
		},
		"daily at 00:00-18:00/360":     {`"freq": "interval", "every_minutes": "３６０"`, `"freq": "daily", "time": ["18:00", "0:00", "12:00", "6:00"]`},
		"weekly mon,sun at 03:00":      {three + `"weekly", "weekday": ["SUNDAY", "Mon."]`, three + `"毎週", "weekday": "月曜日・日曜"`},
		"biweekly 2001-01-14 at 03:00": {three + `"biweekly", "anchor": "2026-03-08"`, three + `"bi-weekly", "anchor": "2000/12/31"`, three + `"隔週", "anchor": "2026年3月22日"`, three + `"biweekly", "anchor": "8 Mar 2026"`},
		"monthly last at 03:00":        {three + `"monthly", "day": 31`, three + `"monthly", "day": "月末"`, three + `"monthly", "day": "Last", "months": "1,2,3,4,5,6,7,8,9,10,11,12"`},
		"monthly last in 2,4 at 03:00": {three + `"monthly", "day": 30, "months": [4, 2]`, three + `"monthly", "day": "last", "months": ["Feb", "4月"]`},
		"monthly 28 in 2 at 03:00":     {three + `"monthly", "day": "28日", "months": 2`},
	} {
		for _, keys := range spellings {
			if got := mustRule(t, keys).String(); got != want {
				t.Errorf("%s: got %q, want %q", keys, got, want)
			}
		}
	}
}

func TestWords(t *testing.T) {
	const nine = `"time": "9:00", "freq": `
	for _, c := range [][3]string{
		{`"freq": "daily", "time": "9:00,13:00,17:00"`, "every day at 09:00, 13:00 and 17:00", "毎日 09:00、13:00、17:00"},
		{nine + `"weekly", "weekday": "fri,mon"`, "every Monday and Friday at 09:00", "毎週月・金曜 09:00"},
		{nine + `"weekly", "weekday": "mon,tue,wed,thu,fri"`, "Monday to Friday at 09:00", "毎週月〜金曜 09:00"},
		{nine + `"biweekly", "anchor": "2026-03-01"`, "every other Sunday at 09:00", "隔週日曜 09:00"},
		{nine + `"monthly", "day": "last"`, "the last day of every month at 09:00", "毎月末 09:00"},
		{nine + `"monthly", "day": 15`, "day 15 of every month at 09:00", "毎月15日 09:00"},
		{nine + `"monthly", "day": 1, "months": [1, 7]`, "day 1 of January and July at 09:00", "1月・7月の1日 09:00"},
		{nine + `"interval", "every_minutes": 120`, "every 2 hours from 09:00 to 23:00", "毎日 09:00〜23:00 の2時間ごと"},
		{`"freq": "interval", "every_minutes": 30`, "every 30 minutes from 00:00 to 23:30", "毎日 00:00〜23:30 の30分ごと"},
	} {
		rule := mustRule(t, c[0])
		if en, ja := rule.Words(text.English), rule.Words(text.Japanese); en != c[1] || ja != c[2] {
			t.Errorf("%s: got %q and %q", c[0], en, ja)
		}
	}
}
