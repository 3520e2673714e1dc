package history_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/projectors/history"
)

// onNight makes the events of a night's one run.
func onNight(night string, bodies ...events.Data) (all []events.Event) {
	for _, body := range bodies {
		all = append(all, events.Event{Night: night, Run: "run " + night, Data: body})
	}
	return all
}

func planOf(file string, ids ...string) events.Manifest {
	var m events.Manifest
	m.Options.TodoID = file
	for _, id := range ids {
		m.Items = append(m.Items, events.Item{ID: id})
	}
	return m
}

func exitOfA(status events.Status) events.Exit {
	return events.Exit{Source: events.SourceNight, Item: "a", Status: status}
}

func TestFoldRemembersOpenItems(t *testing.T) {
	type records = map[string]history.Record
	plan := planOf("todo", "a")
	failed := exitOfA(events.StatusFailure)
	succeeded := exitOfA(events.StatusSuccess)
	finished := []events.Dropped{{ID: "a", Reason: events.ReasonFinished}}
	dropsFinished := planOf("todo")
	dropsFinished.Dropped = finished
	saysTried := planOf("todo", "a")
	saysTried.Items[0].Tried = 2

	for _, c := range []struct {
		name string
		all  []events.Event
		want records
	}{
		{"planned only", onNight("1", plan), nil},
		{"a success", onNight("1", plan, succeeded), records{"a": {Finished: true}}},
		{"two failures in a night count once", onNight("1", plan, failed, failed), records{"a": {Tried: 1, Night: "1"}}},
		{
			"each night without a success counts",
			slices.Concat(onNight("1", plan, failed), onNight("2", plan, exitOfA(events.StatusTimeout)), onNight("3", plan, exitOfA(events.StatusIncomplete))),
			records{"a": {Tried: 3, Night: "3"}},
		},
		{"a deferral does not count", onNight("1", plan, exitOfA(events.StatusDeferred)), nil},
		{"a newer build's status counts", onNight("1", plan, exitOfA("paused")), records{"a": {Tried: 1, Night: "1"}}},
		{"a success resets the count", slices.Concat(onNight("1", plan, failed), onNight("2", plan, succeeded)), records{"a": {Finished: true}}},
		{"a finished item that stays in the file", slices.Concat(onNight("1", plan, succeeded), onNight("2", dropsFinished)), records{"a": {Finished: true}}},
		{
			"a finished item in a manifest's part",
			slices.Concat(onNight("1", plan, succeeded), onNight("2", events.ManifestPart{Dropped: finished}, planOf("todo"))), records{"a": {Finished: true}},
		},
		{"an item that left the file may come back", slices.Concat(onNight("1", plan, succeeded), onNight("2", planOf("todo")), onNight("3", plan)), nil},
		{"another file's plan", slices.Concat(onNight("1", plan, succeeded), onNight("2", planOf("other", "a"), failed)), records{"a": {Finished: true}}},
		{"an exit without a plan", slices.Concat(onNight("1", plan), onNight("2", succeeded)), nil},
		{"another source", onNight("1", plan, events.Exit{Source: events.SourceDelegate, Item: "a", Status: events.StatusSuccess}), nil},
		{"the first plan says what is finished", onNight("5", dropsFinished), records{"a": {Finished: true}}},
		{"the first plan says what was tried", onNight("5", saysTried, failed), records{"a": {Tried: 3, Night: "5"}}},
		{"a later plan does not override the fold", slices.Concat(onNight("1", plan, failed), onNight("2", saysTried)), records{"a": {Tried: 1, Night: "1"}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var whole, restored history.History
			for i, e := range c.all {
				if i > 0 && e.Night != c.all[i-1].Night {
					restored = throughJSON(t, restored)
				}
				whole.Apply(e)
				restored.Apply(e)
			}
			if diff := cmp.Diff(c.want, whole.Files["todo"], cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if diff := cmp.Diff(whole.Files, restored.Files); diff != "" {
				t.Errorf("a checkpoint between nights changes the result:\n%s", diff)
			}
		})
	}
}

func throughJSON(t *testing.T, h history.History) (restored history.History) {
	t.Helper()
	data, err := json.Marshal(h)
	if err == nil {
		err = json.Unmarshal(data, &restored)
	}
	if err != nil {
		t.Fatal(err)
	}
	return restored
}

func TestTriedBeforeLeavesOutTheGivenNight(t *testing.T) {
	record := history.Record{Tried: 2, Night: "2"}
	for night, want := range map[string]int{"2": 1, "3": 2} {
		if got := record.TriedBefore(night); got != want {
			t.Errorf("before night %s: got %d, want %d", night, got, want)
		}
	}
}

func TestFoldRemembersWhatAnItemLeft(t *testing.T) {
	var h history.History
	apply := func(night string, bodies ...events.Data) history.Record {
		for _, e := range onNight(night, bodies...) {
			h.Apply(e)
		}
		saved, _ := json.Marshal(h)
		h = history.History{}
		_ = json.Unmarshal(saved, &h)
		return h.Of("todo", "a")
	}
	hint := events.Answer{Item: "a", TodoID: "todo", Text: "early"}
	apply("0", hint)

	failed := events.Checked{Item: "a", Attempt: "1", Stage: events.StageNight, Result: events.CheckFailed, Detail: "red"}
	round, asked := exitOfA(events.StatusFailure), exitOfA(events.StatusIncomplete)
	round.Continued, round.Summary = true, "half"
	asked.Question, asked.Branch = "Which?", &events.Branch{Name: "work", Files: 1}
	want := history.Record{Tried: 1, Night: "1", Question: "Which?", Memory: &history.Memory{
		Summary: "half", Check: failed, CheckNight: "1", Branch: "work", Answers: []events.Answer{hint},
	}}
	if diff := cmp.Diff(want, apply("1", planOf("todo", "a"), failed, round, asked)); diff != "" {
		t.Error(diff)
	}

	if got := apply("2", hint); got.Question != "" || got.Tried != 0 || len(got.Memory.Answers) != 2 || got.Memory.Branch != "work" {
		t.Errorf("after the answer: %+v", got)
	}
	if got := apply("3", planOf("todo", "a"), exitOfA(events.StatusSuccess)); got != (history.Record{Finished: true}) {
		t.Errorf("after a success: %+v", got)
	}
}
