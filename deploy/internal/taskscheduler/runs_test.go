package taskscheduler

import (
	"fmt"
	"testing"
	"time"
)

func shown[T any](p *T) string {
	if p == nil {
		return "none"
	}
	return fmt.Sprint(*p)
}

func TestLastRun(t *testing.T) {
	const halfPastMidnight, november1999 = 46023 + 1.0/48, 36494
	const ran = "2026-01-01 00:30:00 +0900 JST "
	for _, c := range []struct {
		date   float64
		result *uint32
		want   string
	}{
		{halfPastMidnight, new(uint32(0)), ran + "0"},
		{halfPastMidnight, new(uint32(0x800710E0)), ran + "2147946720"},
		{halfPastMidnight, nil, ran + "none"},
		{november1999, new(uint32(0x41303)), "none none"},
		{halfPastMidnight, new(uint32(0x41303)), "none none"},
		{0, new(uint32(1)), "none none"},
		{0, new(uint32(0x80070002)), "none 2147942402"},
	} {
		f := stored(t)
		f.lastRun = c.date
		f.lastResult = c.result
		if found := f.inspect(t, night); shown(found.LastRun)+" "+shown(found.LastResult) != c.want {
			t.Errorf("got %s %s, want %s", shown(found.LastRun), shown(found.LastResult), c.want)
		}
	}
}

// logged is a record as EvtRender spells one.
func logged(id int, ago time.Duration, task string) string {
	return fmt.Sprintf(`<Event xmlns='http://schemas.microsoft.com/win/2004/08/events/event'><System>`+
		`<Provider Name='Microsoft-Windows-TaskScheduler'/><EventID>%d</EventID><TimeCreated SystemTime='%s'/></System>`+
		`<EventData Name='TaskEvent'><Data Name='UserContext'>机\山田</Data><Data Name='TaskName'>\%s</Data></EventData></Event>`,
		id, morning.Add(-ago).UTC().Format("2006-01-02T15:04:05.0000000Z"), task)
}

func TestHistory(t *testing.T) {
	yesterday := logged(100, 30*time.Hour, night.Name)
	ours := func(id int) string { return logged(id, time.Hour, night.Name) }
	for name, c := range map[string]struct {
		log  []string
		want string
	}{
		"off":              {nil, "none []"},
		"cleared":          {[]string{}, "none []"},
		"switched on late": {[]string{ours(332)}, "none [332]"},
		"garbled":          {[]string{yesterday, "<Event"}, "none []"},
		"quiet":            {[]string{yesterday, logged(100, time.Hour, night.Name+"-2"), logged(100, -time.Hour, night.Name)}, "0 []"},
		"started twice":    {[]string{ours(107), ours(100), ours(129), ours(200), ours(201), ours(102), ours(110), ours(100)}, "2 []"},
		"hindered":         {[]string{yesterday, ours(322), ours(326), ours(322), logged(332, time.Hour, "other")}, "0 [322 326]"},
	} {
		f := stored(t)
		f.log = c.log
		if found := f.inspect(t, night); fmt.Sprint(shown(found.Starts), " ", found.Hindrances) != c.want {
			t.Errorf("%s: got %s %v, want %s", name, shown(found.Starts), found.Hindrances, c.want)
		}
	}
}
