package wording

import (
	"strings"
	"testing"

	"nightledger.example/ledger/events"
)

func TestItemsCutFromAVerdictAreStillCounted(t *testing.T) {
	v := events.Verdict{
		Counts: events.Counts{Planned: 61, Failure: 10, Deferred: 20, Unprocessed: 30, Running: 1},
		Items:  []events.Outcome{{Title: "a", Status: events.StatusFailure}, {Title: "b", Status: events.StatusDeferred}},
	}
	got := Words{}.Report("desk", "2026-01-01", v).Text()
	for _, want := range []string{"… and 9 more", "deferred: 19 more", "left: 30 more", "running: 1 more"} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
}
