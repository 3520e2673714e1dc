package review

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"nightledger.example/ledger/events"
)

// fold plays steps such as "a1" (attempt 1 of item a), "b1<a" (which comes after a), "a2+a1" (built
// on that attempt), "accept a1" and "reject a1". The item t is a task. The state goes through JSON after each step.
func fold(t *testing.T, steps string) (r Review) {
	for step := range strings.SplitSeq(steps, ", ") {
		verb, attempt, isDecision := strings.Cut(step, " ")
		var data events.Data = events.Reviewed{Item: attempt[:min(1, len(attempt))], Attempt: attempt, Decision: events.Decision(verb + "ed")}
		if !isDecision {
			exit := events.Exit{Source: events.SourceNight, Item: step[:1], Attempt: step[:2], Status: events.StatusSuccess, Branch: &events.Branch{}, Change: &events.Change{}, Offer: &events.Offer{}}
			if _, after, found := strings.Cut(step, "<"); found {
				exit.Offer.After = []string{after}
			}
			if _, under, found := strings.Cut(step, "+"); found {
				exit.Offer.Extends = []string{under}
			}
			if exit.Item == "t" {
				exit.Source = events.SourceSchedule
			}
			data = exit
		}
		r.Apply(events.Event{Night: "2026-01-01", Data: data})
		saved, _ := json.Marshal(r)
		r = Review{}
		if err := json.Unmarshal(saved, &r); err != nil {
			t.Fatal(err)
		}
	}
	return r
}

func TestWhatWaits(t *testing.T) {
	for steps, want := range map[string]string{
		"a1, b1, accept a1":              "[b1]",
		"a1, a2":                         "[a2]",
		"a1, a2+a1":                      "[a1 a2]",
		"t1, t2":                         "[t1 t2]",
		"a1, b1<a, reject a1":            "[b1 may not land]",
		"a1, b1<a, reject a1, a2":        "[a2 b1]",
		"a1, b1<a, accept a1, reject a1": "[b1]",
		"a1, reject z9":                  "[a1]",
	} {
		r := fold(t, steps)
		var got []string
		for _, work := range r.Waiting() {
			got = append(got, work.Attempt)
			if !work.MayLand() {
				got = append(got, "may not land")
			}
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, want %s", steps, got, want)
		}
	}
}
