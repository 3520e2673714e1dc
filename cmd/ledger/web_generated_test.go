package main

import (
	"bytes"
	"fmt"
	"html"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/verdict"
)

// madeLog writes a random history, one night after another.
type madeLog struct {
	*rand.Rand
	at               time.Time
	host, night, run string
	all              []events.Event
	offered          []events.Exit
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (m *madeLog) add(data events.Data) {
	m.at = m.at.Add(time.Duration(1+m.IntN(200)) * time.Second)
	m.all = append(m.all, events.Event{ID: events.NewID(), Time: m.at, Host: m.host, Night: m.night, Run: m.run, Shifted: true, Data: data})
}

// attempt records a spawn, and unless the process is killed, an exit.
func (m *madeLog) attempt(source events.Source, item string, killed bool) {
	exit := events.Exit{
		Source: source, Item: item, Attempt: events.NewID(), Agent: pick(m.Rand, "claude", "codex"), Kind: events.KindImplement, CostUSD: float64(m.IntN(300)) / 100, ElapsedMS: 1000,
		Status: pick(m.Rand, events.StatusSuccess, events.StatusSuccess, events.StatusSuccess, events.StatusFailure, events.StatusTimeout, events.StatusEmpty, events.StatusIncomplete),
	}
	m.add(events.Spawn{Source: source, Item: item, Title: item, Attempt: exit.Attempt, Agent: exit.Agent, Kind: exit.Kind, TimeoutMS: time.Hour.Milliseconds()})
	if killed {
		return
	}
	if source == events.SourceNight && exit.Status == events.StatusSuccess && m.IntN(2) == 0 {
		exit.Proof, exit.Repo, exit.Change, exit.Branch = events.ProofChecked, "/gone", &events.Change{From: "aa", To: "bb"}, &events.Branch{Name: item, Repo: "/gone", Files: 1}
		exit.Offer = &events.Offer{Title: item, Branch: item, Parent: "aa", Commit: "bb"}
		m.offered = append(m.offered, exit)
	}
	m.add(exit)
}

func (m *madeLog) launch(killed bool) {
	m.run = events.NewID()
	m.add(events.Boot{Phase: events.PhaseStart, PID: 1})
	manifest := events.Manifest{Deadline: events.At(m.at.Add(7 * time.Hour)), Options: events.Options{Graded: true, TimeoutMS: time.Hour.Milliseconds()}}
	for range 1 + m.IntN(6) {
		id := fmt.Sprintf("item-%x", m.Uint32())
		manifest.Items = append(manifest.Items, events.Item{ID: id, Title: id})
	}
	m.add(manifest)
	for i, item := range manifest.Items {
		m.attempt(events.SourceNight, item.ID, killed && i == len(manifest.Items)-1)
	}
	if !killed {
		m.add(events.BatchEnd{})
		m.add(events.Boot{Phase: events.PhaseExit, Code: new(0)})
	}
}

func (m *madeLog) addNight(start time.Time) {
	m.at, m.night, m.run = start, start.Format(time.DateOnly), events.NewID()
	first := len(m.all)
	for len(m.offered) > 0 && m.IntN(3) > 0 {
		work := m.offered[0]
		m.offered = m.offered[1:]
		m.add(events.Reviewed{Source: work.Source, Item: work.Item, Attempt: work.Attempt, Agent: work.Agent, Kind: work.Kind, Decision: pick(m.Rand, events.Accepted, events.Accepted, events.Rejected)})
	}
	if m.IntN(3) == 0 {
		m.attempt(events.SourceDelegate, "delegated", m.IntN(3) == 0)
	}
	switch story := m.IntN(7); story {
	case 0: // It is missed.
	case 1:
		m.launch(true)
	default:
		m.launch(false)
		m.add(events.Probe{Start: events.At(start), After: m.all[len(m.all)-1].ID})
		m.add(verdict.Judge(m.all[first:], m.at))
		if story == 2 {
			m.launch(true)
		}
		if story == 3 {
			m.run = events.NewID()
			m.attempt(events.SourceExec, "backup", false)
		}
	}
}

func (s *site) importEvents(all []events.Event) {
	var export bytes.Buffer
	lines := events.NewWriter(&export)
	for _, e := range all {
		s.must(lines.Write(e))
	}
	s.write("made.jsonl", export.String())
	s.ledger("import", filepath.Join(s.home, "made.jsonl"))
}

func TestEachPageEqualsItsCommandOnGeneratedLogs(t *testing.T) {
	eachSeed(t, 8, func(t *testing.T, seed uint64) {
		t.Parallel()
		const nights = 8
		s, m := newSite(t, t.TempDir()), &madeLog{Rand: rand.New(rand.NewPCG(seed, 18)), host: "desk"}
		first := time.Date(2026, 1, 1, 0, 30, 0, 0, time.FixedZone("", 9*3600))
		for day := range nights {
			m.addNight(first.AddDate(0, 0, day))
		}
		s.settings("[night]\nworktree = true")
		// Before the verify time, after it, in the evening, or after one more night that is missed.
		s.setClock([]string{"2026-01-08 04:10", "2026-01-08 09:10", "2026-01-08 23:10", "2026-01-09 09:10"}[seed%4])
		s.importEvents(m.all)
		address := s.serve()
		if m.IntN(4) == 0 {
			s.write("ledger.toml", "[night\n")
		}
		status := printed[app.StatusReport](s, "status")
		s.agreesWithStatus(address, status.Verdict.Code)
		for day := range nights {
			night := first.AddDate(0, 0, day).Format(time.DateOnly)
			s.nightAgrees(address, night, night != status.Verdict.Night)
		}
		for _, days := range []int{1 + m.IntN(nights), app.DefaultStatsNights} {
			s.figuresAgree(address, days, len(status.Waiting))
		}
		if got, want := strings.Count(s.html(address+"review"), `id="work-`), len(printed[app.ReviewList](s, "review").Items); got != min(want, 20) || want != len(status.Waiting) {
			t.Errorf("the review page has %d items, review %d and status %d", got, want, len(status.Waiting))
		}
	})
}

// nightAgrees compares a night's page with its day in the calendar, with report, and with replay.
func (s *site) nightAgrees(address, night string, withReplay bool) {
	s.Helper()
	cell := regexp.MustCompile(`href="/night/` + night + `" title="(.*?)"`).FindStringSubmatch(s.html(address))
	code, _, page := s.fetch("GET", address+"night/"+night)
	report, err := s.command("report", night, "-o", "-").Output()
	if found := code == http.StatusOK; found != (err == nil) || found != (cell != nil) {
		s.Fatalf("%s: the page is %d, the calendar has %v, and report ends with %v", night, code, cell, err)
	}
	got := verdictOn(page)
	if cell != nil && (html.UnescapeString(cell[1]) != got.Heading || verdictOn(string(report)) != got) {
		s.Errorf("the page says %+v, the calendar %q, and report %+v", got, cell[1], verdictOn(string(report)))
	}
	if got.Level != "" && withReplay {
		// Replay stops at the recorded verdict, and warns if more follows.
		both, _ := s.command("replay", night).CombinedOutput()
		if want := verdictOf(new(printed[wording.Report](s, "replay", night))); got != want && !bytes.Contains(both, []byte("follows this verdict")) {
			s.Errorf("the page says %+v, and replay %+v", got, want)
		}
	}
}

// figuresAgree compares the trends, and for the usual range the metrics, with stats.
func (s *site) figuresAgree(address string, days, waiting int) {
	s.Helper()
	page := s.html(address + "trends?days=" + strconv.Itoa(days))
	want := printed[app.StatsReport](s, "stats", "--days", strconv.Itoa(days))
	if want.Attempts > 0 {
		s.shows(page, "From the night of "+want.Since, fmt.Sprintf("Attempts %d Failure rate %.0f%% Zero output %d Cost %s", want.Attempts, 100*want.FailureRate, want.ZeroOutput, wording.Dollars(want.CostUSD)))
	}
	for _, agent := range want.ByAgent {
		if agent.Attempts > 0 {
			s.shows(page, fmt.Sprintf("%s %d %d %.0f%%", agent.Name, agent.Attempts, agent.Success, 100*agent.FailureRate), "!Failed")
		}
	}
	if want.Accepted > 0 {
		s.shows(page, fmt.Sprintf("Accepted %d Rejected %d Waiting now %d Cost for each accepted %s", want.Accepted, want.Rejected, waiting, wording.Dollars(want.CostPerAcceptedUSD)))
	}
	if days == app.DefaultStatsNights {
		metrics := s.html(address + "metrics")
		for series, value := range map[string]float64{
			`review_waiting_items{host="desk"}`: float64(waiting), `cost_per_accepted_usd{host="desk"}`: want.CostPerAcceptedUSD,
			`review_decided_items{host="desk",decision="accepted"}`: float64(want.Accepted), `review_decided_items{host="desk",decision="rejected"}`: float64(want.Rejected),
		} {
			// With nothing accepted, there is no cost for each.
			present := want.Accepted > 0 || !strings.HasPrefix(series, "cost")
			if strings.Contains(metrics, fmt.Sprintf("\nledger_%s %v\n", series, value)) != present {
				s.Errorf("want %s %v (%t) in:\n%s", series, value, present, metrics)
			}
		}
	}
}
