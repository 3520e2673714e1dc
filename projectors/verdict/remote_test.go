package verdict

import (
	"testing"
	"time"

	"nightledger.example/ledger/events"
)

func TestFromAfar(t *testing.T) {
	start := time.Date(2026, 1, 1, 0, 30, 0, 0, time.UTC)
	at := func(minute int) time.Time { return start.Add(time.Duration(minute) * time.Minute) }
	event := func(minute int, data events.Data) events.Event {
		return events.Event{ID: events.NewID(), Time: at(minute), Host: "rack", Night: "2026-01-01", Run: "run", Data: data}
	}
	boot := event(0, events.Boot{Phase: events.PhaseStart})
	plan := event(0, events.Manifest{Options: events.Options{TimeoutMS: 35 * 60_000}, Items: []events.Item{{ID: "a"}, {ID: "b"}}, Deadline: events.At(at(420))})
	working := func(minute int) []events.Event {
		return []events.Event{boot, plan, event(minute, events.Spawn{Source: events.SourceNight, Item: "a", TimeoutMS: 35 * 60_000})}
	}
	seenAlive := []events.Event{event(10, events.Probe{Lock: &events.Lock{Held: true, Run: "run"}, After: "gone"}), event(10, events.Verdict{})}
	off := events.Times{Disabled: true, Installed: true}
	for name, c := range map[string]struct {
		all   []events.Event
		watch Watch
		now   int
		code  events.Code
		first events.Topic
	}{
		"never booted":              {nil, Watch{Due: start}, 435, events.CodeNotFired, events.TopicUnheard},
		"joined late":               {nil, Watch{Due: start, Since: at(1)}, 435, events.CodeNotDue, events.TopicJoined},
		"at work":                   {working(5), Watch{}, 60, events.CodeStillRunning, events.TopicAlive},
		"silent for two timeouts":   {working(5), Watch{}, 80, events.CodeInterrupted, events.TopicFellSilent},
		"just past its deadline":    {working(400), Watch{}, 425, events.CodeStillRunning, events.TopicAlive},
		"silent past its deadline":  {working(400), Watch{}, 435, events.CodeInterrupted, events.TopicFellSilent},
		"died after its own verify": {append(working(5), seenAlive...), Watch{}, 435, events.CodeInterrupted, events.TopicFellSilent},
		"died before its plan":      {[]events.Event{boot}, Watch{}, 435, events.CodeInterrupted, events.TopicFellSilent},
		"knows why it did not run":  {[]events.Event{event(435, events.Probe{Killswitch: "STOP"}), event(435, events.Verdict{Host: "rack"})}, Watch{}, 440, events.CodeKillswitch, events.TopicKillswitch},
		"only judged another":       {[]events.Event{event(1, events.Verdict{Host: "desk"})}, Watch{Due: start}, 435, events.CodeNotFired, events.TopicUnheard},
		"no night and no verify":    {[]events.Event{event(1, events.Progress{})}, Watch{Times: off, Due: at(430)}, 445, events.CodeNotFired, events.TopicUnheard},
		"only looks at the others":  {nil, Watch{Times: events.Times{Disabled: true}, Due: at(430)}, 445, events.CodeIdle, events.TopicDisabled},
	} {
		c.watch.Host = "rack"
		v := FromAfar(c.all, c.watch, at(c.now))
		if v.Code != c.code || v.Host != "rack" || len(v.Evidence) == 0 || v.Evidence[0].Topic != c.first || v.Counts.Running > 0 != (c.code == events.CodeStillRunning) {
			t.Errorf("%s: got %+v", name, v)
		}
	}
}
