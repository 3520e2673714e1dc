package main

import (
	"fmt"
	"html"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/producers/batch"
)

// eachSeed runs a test for some seeds at once, or with -short for one.
func eachSeed(t *testing.T, seeds uint64, test func(*testing.T, uint64)) {
	t.Parallel()
	if testing.Short() {
		seeds = 1
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { test(t, seed) })
	}
}

// part returns the first match of a pattern in a page.
func (s *site) part(page, pattern string) string {
	s.Helper()
	found := regexp.MustCompile("(?s)" + pattern).FindString(page)
	if found == "" {
		s.Fatalf("nothing matches %s in:\n%s", pattern, page)
	}
	return found
}

const shownTime = "2006-01-02 15:04"

func TestTheSchedulePageEqualsItsCommandsAfterRandomDispatches(t *testing.T) {
	eachSeed(t, 3, func(t *testing.T, seed uint64) {
		t.Parallel()
		s, r := newSite(t, t.TempDir()), rand.New(rand.NewPCG(seed, 18))
		var tasks []string
		for n := range 5 {
			tasks = append(tasks, fmt.Sprintf(`{"id": "task%d", "time": "%02d:%02d", %s, "retries": %d, "enabled": %t, "command": ["inspect", "has", %q]}`,
				n, r.IntN(24), r.IntN(60), pick(r, `"freq": "daily"`, `"freq": "interval", "every_minutes": 240`), r.IntN(2), r.IntN(5) > 0, pick(r, "schedule.json", "no-such-file")))
		}
		s.write("schedule.json", `{"tasks": [`+strings.Join(tasks, ",")+"]}")
		now := time.Date(2026, 1, 1, 0, 30, 0, 0, time.UTC)
		for range 5 {
			s.ledger("dispatch")
			now = now.Add(time.Duration(1+r.IntN(pick(r, 4, 60))) * 30 * time.Minute)
			s.setClock(now.Format(shownTime))
		}
		page := s.html(s.serve() + "schedule")
		s.shows(page, "Next night "+printed[app.StatusReport](s, "status").NextStart.Format(shownTime))
		listed := printed[[]app.Task](s, "schedule", "list")
		if len(listed) != len(tasks) || strings.Count(page, `id="task-`) != len(tasks) {
			t.Fatalf("the list has %d tasks, and the page:\n%s", len(listed), page)
		}
		for _, task := range listed {
			row := s.part(page, `<tr id="task-`+task.ID+`">.*?</tr>`)
			s.shows(row, task.Rule)
			if task.NextRun != nil {
				s.shows(s.part(row, `data-label="Next".*`), task.NextRun.Format(shownTime))
			}
			if task.State != "" && !strings.Contains(row, `class="badge `+string(task.State)+`"`) || (task.Missed > 0) != strings.Contains(row, "It missed") ||
				(task.LastRun != nil) != strings.Contains(row, "Output of its last run") {
				t.Errorf("the list says %+v, and the page %s", task, row)
			}
		}
	})
}

func TestTheQueuePageEqualsThePlanAfterRandomAddsAndRuns(t *testing.T) {
	eachSeed(t, 3, func(t *testing.T, seed uint64) {
		t.Parallel()
		s, r := newSite(t, t.TempDir()), rand.New(rand.NewPCG(seed, 19))
		s.settings("")
		planned := func() (ids []string) {
			for _, item := range printed[batch.Plan](s, "plan").Items {
				ids = append(ids, item.ID)
			}
			return ids
		}
		for day := range 3 {
			s.setClock(fmt.Sprintf("2026-01-%02d 00:30", day+1))
			for n := range 3 {
				s.ledger("add", fmt.Sprintf("Item %d of day %d", n, day), "--body", pick(r, "do succeed", "do exit 3"))
			}
			s.ledger("drop", pick(r, planned()...))
			if day < 2 {
				s.ledger("run", "--count", fmt.Sprint(1+r.IntN(3)))
			}
		}
		var shown []string
		for _, match := range regexp.MustCompile(`id="added-(.*?)"`).FindAllStringSubmatch(s.html(s.serve()+"queue"), -1) {
			shown = append(shown, match[1])
		}
		if want := planned(); !slices.Equal(slices.Sorted(slices.Values(shown)), slices.Sorted(slices.Values(want))) {
			t.Errorf("the page has %v, and the plan %v", shown, want)
		}
	})
}

func TestTheHostsPageEqualsItsCommandOnGeneratedLogs(t *testing.T) {
	eachSeed(t, 2, func(t *testing.T, seed uint64) {
		h, r := newHub(t), rand.New(rand.NewPCG(seed, 20))
		first := time.Date(2026, 1, 1, 0, 30, 0, 0, time.FixedZone("", 9*3600))
		names := []string{"desk", "laptop", "tower", "mini"}
		var s *site
		for _, name := range names {
			s = h.host(name, "")
			s.at("2025-12-31T12:00:00+09:00").ledger("dispatch")
			m := &madeLog{Rand: r, host: name}
			for day := range 3 {
				m.addNight(first.AddDate(0, 0, day))
			}
			s.setClock("2026-01-03 09:10")
			s.importEvents(m.all)
		}
		hosts := printed[[]app.HostStatus](s, "hosts")
		address := s.serve()
		page := s.html(address + "hosts")
		if len(hosts) != len(names) {
			t.Fatalf("the command lists %+v", hosts)
		}
		for _, host := range hosts {
			want := verdictOf(host.Verdict)
			link := regexp.MustCompile(`href="/(\S*night/.*?)">(.*?)</a>`).FindStringSubmatch(s.part(page, `/">`+host.Host+`</a></th>.*?</tr>`))
			if got := verdictOn(s.html(address + link[1])); html.UnescapeString(link[2]) != want.Heading || got != want {
				t.Errorf("the command says %+v, the list %q, and the night's page %+v", want, link[2], got)
			}
		}
	})
}
