package notifier

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/verdict"
)

func TestAShortMessageDropsResumeLinesFirstAndKeepsTheCost(t *testing.T) {
	resume := "cd " + strings.Repeat("/folder", 30) + " && claude --resume END"
	v := events.Verdict{
		Level: events.LevelWarn, Code: events.CodeDeadlineCut, Spent: events.Spent{CostUSD: 12.5},
		Counts: events.Counts{Planned: 11, Failure: 10, Unprocessed: 1},
		Items:  []events.Outcome{{Title: "last", Status: events.StatusUnprocessed}},
	}
	for i := range 10 {
		v.Items = append(v.Items, events.Outcome{
			Title: fmt.Sprint("item ", i), Status: events.StatusFailure, Detail: fmt.Sprint(i, strings.Repeat(" error", 30)),
			Resume: resume, Branch: &events.Branch{Name: fmt.Sprint("night/", i), Repo: "repo"},
		})
	}
	m := message{wording.In(text.English).Report("desk", "2026-01-01", v), text.English}
	for limit := desktopUnits; limit < len(m.Text()); limit += 37 {
		got := m.within(limit, byteCount, noEscape)
		resumes := strings.Count(got, "• resume")
		switch {
		case !strings.Contains(got, "$12.50") || !strings.Contains(got, `• left: "last"`) || !strings.Contains(got, `"item 0" — 0 error`):
			t.Fatalf("at %d the cost, the count or the first failure is lost:\n%s", limit, got)
		case limit >= discordCodePoints && strings.Count(got, "• branch") != 10:
			t.Fatalf("at %d a branch is lost:\n%s", limit, got)
		case resumes != strings.Count(got, resume) || resumes > 0 && strings.Count(got, "• failure") != 10:
			t.Fatalf("at %d a resume line is shortened, or replaces a failure:\n%s", limit, got)
		}
	}
}

func TestTheMessageOfACutVerdictIsWhole(t *testing.T) {
	s := newServer(t)
	r := newFixture(t, table("webhook", s.URL))
	rec := r.w.Recorder("2026-01-01")
	const count = 4000
	var items []events.Item
	for i := range count {
		items = append(items, events.Item{ID: fmt.Sprint("id-", i), Title: fmt.Sprint("Fix the page number ", i, " of the site")})
	}
	for part := range slices.Chunk(items, 500) {
		rec.Record(events.ManifestPart{Items: part})
	}
	rec.Record(events.Manifest{Count: count, Deadline: events.At(r.w.Now())})
	last := items[count-1].ID
	rec.Record(events.Spawn{Item: last, Attempt: "a", Source: events.SourceNight})
	rec.Record(events.Exit{Source: events.SourceNight, Item: last, Attempt: "a", Status: events.StatusFailure, Detail: "the last one broke"})
	rec.Record(events.BatchEnd{})
	v := verdict.Judge(r.w.Night(t.Context(), "2026-01-01"), r.w.Now())
	v.Channels = Channels(r.w)
	rec.Record(v)
	if owed := Owed(t.Context(), r.w); len(owed[0].Verdict.Items) == count {
		t.Fatal("the event was not cut")
	}
	Flush(t.Context(), r.w, rec.Run)
	if got := s.requests()[0].shown(); !strings.Contains(got, "the last one broke") || !strings.Contains(got, "ほか3996件") {
		t.Errorf("got %s", got)
	}
}
