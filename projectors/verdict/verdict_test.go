package verdict

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"nightledger.example/ledger/events"
)

var start = time.Date(2026, 1, 1, 0, 30, 0, 0, time.UTC)

type eventList struct {
	all     []events.Event
	run     string
	shifted bool
}

func (s *eventList) add(data events.Data) {
	n := len(s.all)
	s.all = append(s.all, events.Event{ID: fmt.Sprint(n), Time: start.Add(time.Duration(n) * time.Minute), Run: s.run, Shifted: s.shifted, Data: data})
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// randomNight has up to three runs, which die at random, among jobs and probes.
func randomNight(random *rand.Rand) []events.Event {
	var s eventList
	for run := range 1 + random.IntN(3) {
		s.run = fmt.Sprint("run", run)
		s.add(events.Boot{Phase: events.PhaseStart})
		var items []events.Item
		for _, id := range random.Perm(8)[:random.IntN(8)] {
			items = append(items, events.Item{ID: fmt.Sprint(id)})
		}
		split := random.IntN(len(items) + 1)
		if random.IntN(8) > 0 {
			s.add(events.ManifestPart{Items: items[split:]})
			s.add(events.Manifest{Items: items[:split], Late: random.IntN(10) == 0})
		}
		for _, item := range items[:random.IntN(len(items)+1)] {
			switch random.IntN(6) {
			case 0:
				s.add(events.Deferred{Source: events.SourceNight, Item: item.ID})
			case 1:
				s.add(events.Spawn{Source: pick(random, events.SourceExec, events.SourceDelegate, events.SourceSchedule), Item: "job"})
			case 2:
				s.add(events.Probe{After: s.all[len(s.all)-1].ID, Lock: &events.Lock{Run: s.run, Held: random.IntN(2) == 0}})
			}
			s.add(events.Spawn{Source: events.SourceNight, Item: item.ID})
			if random.IntN(10) > 0 {
				s.add(events.Exit{Source: events.SourceNight, Item: item.ID, Status: pick(random, events.StatusSuccess, events.StatusIncomplete,
					events.StatusEmpty, events.StatusFailure, events.StatusTimeout, events.StatusDeferred, events.StatusInterrupted, "newer")})
			}
		}
		if random.IntN(4) > 0 {
			s.add(events.BatchEnd{Reason: pick(random, "", events.ReasonDeadline, events.ReasonKillswitch, events.ReasonSignal)})
		}
	}
	return s.all
}

func TestCountsAddUpForEveryPrefix(t *testing.T) {
	for seed := range uint64(500) {
		all := randomNight(rand.New(rand.NewPCG(seed, 0)))
		planned, parts := map[string]bool{}, []events.Item(nil)
		for n, e := range all {
			switch data := e.Data.(type) {
			case events.ManifestPart:
				parts = data.Items
			case events.Manifest:
				for _, item := range append(parts, data.Items...) {
					planned[item.ID] = true
				}
			case events.Spawn:
				if data.Source == events.SourceNight {
					planned[data.Item] = true
				}
			case events.Deferred:
				planned[data.Item] = true
			}
			v := Judge(all[:n+1], e.Time)
			c := v.Counts
			sum := c.Success + c.Incomplete + c.Empty + c.Failure + c.Timeout + c.Deferred + c.Interrupted + c.Running + c.Unprocessed
			if sum != c.Planned || c.Planned != len(planned) || len(v.Items) != c.Planned {
				t.Fatalf("seed %d, %d events: %+v, with %d planned", seed, n+1, c, len(planned))
			}
			if v.Level == events.LevelOK && (c.Unprocessed+c.Running+c.Deferred > 0 || c.Planned > 0 && c.Success+c.Incomplete == 0) {
				t.Fatalf("seed %d, %d events: %s for %+v", seed, n+1, v.Code, c)
			}
		}
	}
}

func TestAReplayGivesTheRecordedVerdictWhateverCameAfter(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		s := eventList{all: randomNight(random), run: "verify"}
		s.add(events.Probe{After: s.all[len(s.all)-1].ID})
		then := Judge(s.all, start)
		s.add(events.Spawn{Source: events.SourceNight, Item: "between the judging and the record"})
		s.add(then)
		s.add(events.Manifest{Items: []events.Item{{ID: "later"}}})
		s.shifted = true
		s.add(events.Verdict{Code: "a rehearsal's"})
		again, recorded, _ := Replay(s.all, start.AddDate(1, 0, 0))
		if diff := cmp.Diff(then, again); diff != "" || recorded.Code != then.Code {
			t.Fatalf("seed %d: %s", seed, diff)
		}
	}
}
