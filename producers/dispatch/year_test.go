package dispatch

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store"
	"nightledger.example/ledger/internal/clock/clocktest"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/timetable"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/verdict"
)

var days = flag.Int("days", 6, "how many days of ticks to simulate")

// The test binary is also every task's command. It notes that it ran, and exits as told.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "task" {
		os.Exit(m.Run())
	}
	if ran, err := os.OpenFile("ran", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		_, _ = ran.WriteString("x")
	}
	if os.Args[2] == "fail" {
		os.Exit(1)
	}
}

func thirtyTasks(random *rand.Rand) string {
	self, _ := os.Executable()
	rules := []string{
		`"freq": "daily"`, `"freq": "weekly", "weekday": ["sun", "wed"]`, `"freq": "biweekly", "anchor": "2026-03-08"`,
		`"freq": "monthly", "day": 31`, `"freq": "weekly", "weekday": "sun"`, `"freq": "interval", "every_minutes": 600`,
	}
	var tasks []string
	for i := range 30 {
		// The first six are at times that the clocks skip or repeat.
		at := fmt.Sprintf("%02d:%02d", 1+i%2, 30)
		if i >= len(rules) {
			at = fmt.Sprintf("%02d:%02d", random.IntN(24), random.IntN(60))
		}
		tasks = append(tasks, fmt.Sprintf(`{"id": "t%d", "time": %q, %s, "retries": %d, "command": [%q, "task", %q]}`,
			i, at, rules[i%len(rules)], i/28, self, []string{"fail", "ok", "ok", "ok"}[i%4]))
	}
	return `{"tasks": [` + strings.Join(tasks, ",\n") + `]}`
}

type killed struct{}

// This runs real processes and a real log under a fake clock. A kill is a panic just after an
// event is written, which looks the same to the next dispatch.
func TestNothingRunsTwiceOrIsLostUnreported(t *testing.T) {
	random, dir, fake := rand.New(rand.NewPCG(6, 30)), home.Dir(t.TempDir()), clocktest.New("2026-03-06T00:00:07-05:00")
	for path, content := range map[string]string{dir.Settings(): "timezone = 'America/New_York'\nhost = 'desk'", dir.Schedule(): thirtyTasks(random)} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	w := workspace.Open(dir, fake)
	defer w.Close()
	kills, steps := 0, 0
	dispatch := func(killable bool) {
		defer func() {
			if fault := recover(); fault == (killed{}) {
				kills++
			} else if fault != nil {
				panic(fault)
			}
		}()
		rec := w.Recorder(w.Tonight())
		rec.Aside, rec.Observe = true, func(events.Event, error) {
			if killable && random.IntN(25) == 0 {
				panic(killed{})
			}
		}
		Run(t.Context(), rec, func() {})
	}
	began := w.Now().Truncate(time.Hour)
	latest := began
	dispatch(false)
	for latest.Before(began.AddDate(0, 0, *days)) {
		fake.Advance(tick)
		switch random.IntN(150) {
		case 0, 1:
			fake.Jump(time.Duration(random.IntN(14*60)) * time.Minute)
			steps++
		case 2:
			fake.Jump(-time.Duration(random.IntN(30*60)) * time.Minute)
			steps++
		case 3:
			_ = os.Remove(w.Checkpoint(timetable.Checkpoint))
		}
		latest = slices.MaxFunc([]time.Time{latest, w.Now()}, time.Time.Compare)
		dispatch(true)
	}
	dispatch(false)

	// What each night's verdict names is what counts as reported.
	nights, open := map[string][]events.Event{}, map[string]bool{}
	err := w.Log.Scan(t.Context(), store.Filter{}, func(e events.Event) error { nights[e.Night] = append(nights[e.Night], e); return nil })
	if err != nil {
		t.Fatal(err)
	}
	spawns, successes, missed, started := map[string]int{}, map[string]int{}, map[string][]events.Missed{}, 0
	key := func(id string, at time.Time) string { return id + at.UTC().Format(" 2006-01-02 15:04") }
	for night, all := range nights {
		recorded := verdict.Judge(all, w.Now()).Evidence
		reported := func(id string, topic events.Topic) bool {
			return slices.ContainsFunc(recorded, func(n events.Note) bool { return n.Topic == topic && n.Subject == id })
		}
		for _, e := range all {
			switch data := e.Data.(type) {
			case events.Spawn:
				spawns[key(data.Item, data.Slot.At.Time)]++
				open[data.Attempt] = !open[data.Attempt]
			case events.Exit:
				open[data.Attempt] = !open[data.Attempt]
				if data.Status != events.StatusInterrupted {
					started++
				}
				if data.Status == events.StatusSuccess {
					successes[key(data.Item, data.Slot.At.Time)]++
				} else if data.Item != "t29" && !reported(data.Item, events.TopicJobFailed) { // A retry may make up for t29's.
					t.Errorf("%s does not report %+v", night, data)
				}
			case events.Missed:
				missed[data.Item] = append(missed[data.Item], data)
				if !reported(data.Item, events.TopicJobMissed) {
					t.Errorf("%s does not report %+v", night, data)
				}
			}
		}
	}
	occurrences, skipped := 0, 0
	for _, task := range timetable.Load(t.Context(), w).File.Tasks {
		for at := task.Rule.Next(began.Add(-time.Second), w.Config.Zone); !at.After(latest); at = task.Rule.Next(at, w.Config.Zone) {
			k := key(task.ID, at)
			misses := len(slices.DeleteFunc(slices.Clone(missed[task.ID]), func(m events.Missed) bool { return at.Before(m.First.Time) || at.After(m.Last.Time) }))
			if spawns[k] > 1+task.Retries || successes[k] > 1 || min(1, spawns[k])+misses != 1 {
				t.Errorf("%s: %d spawns, %d successes, missed %d times", k, spawns[k], successes[k], misses)
			}
			delete(spawns, k)
			occurrences++
			skipped += misses
		}
	}
	ran, _ := os.ReadFile(string(dir) + "/ran")
	for attempt, unpaired := range open {
		if unpaired {
			t.Errorf("the attempt %s has no exit, or two", attempt)
		}
	}
	if len(spawns) > 0 || len(ran) != started || kills == 0 || steps == 0 || skipped == 0 {
		t.Errorf("%d processes ran and %d are recorded; at no occurrence: %v", len(ran), started, spawns)
	}
	t.Logf("%d days, %d kills, %d sleeps and steps: %d occurrences, %d of them missed", *days, kills, steps, occurrences, skipped)
}
