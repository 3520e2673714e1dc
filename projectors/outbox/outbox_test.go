package outbox

import (
	"testing"

	"nightledger.example/ledger/events"
)

func TestGoodNewsOnceAndBadNewsAlways(t *testing.T) {
	good := events.Verdict{Level: events.LevelOK, Code: events.CodeComplete, Counts: events.Counts{Planned: 1, Success: 1}}
	better, bad := good, events.Verdict{Level: events.LevelAlarm, Code: events.CodeNotFired}
	better.Counts.Success++
	var box Outbox
	for i, step := range []struct {
		verdict events.Verdict
		target  string
		want    events.Reason
	}{
		{good, "a", events.ReasonFirst}, {good, "a", events.ReasonUnchanged}, {better, "a", events.ReasonChanged},
		{bad, "a", events.ReasonNotOK}, {bad, "a", events.ReasonNotOK}, {better, "a", events.ReasonChanged},
		{better, "b", events.ReasonFirst},
	} {
		step.verdict.Channels = []string{"hook"}
		box.Apply(events.Event{ID: events.NewID(), Data: step.verdict})
		decision := box.Decide(box.Owed[0], step.target)
		failed := decision
		failed.Delivery = events.DeliveryFailed
		failed.Error = "HTTP 503"
		box.Apply(events.Event{Data: failed})
		if len(box.Owed) != 1 || box.Decide(box.Owed[0], step.target) != decision {
			t.Fatalf("step %d: a failed delivery changed what is owed", i)
		}
		box.Apply(events.Event{Data: decision})
		if decision.Reason != step.want || len(box.Owed) > 0 {
			t.Errorf("step %d: %s, want %s; %d owed", i, decision.Reason, step.want, len(box.Owed))
		}
	}
}

func TestTheLastMessageIsTheOneSentLastWhateverItsNight(t *testing.T) {
	var box Outbox
	for turn, code := range map[int]events.Code{2: events.CodeNotFired, 1: events.CodeComplete} {
		box.Apply(events.Event{ID: string(code), Data: events.Verdict{Code: code, Channels: []string{"hook"}}})
		box.Apply(events.Event{Data: events.Notified{Verdict: string(code), Channel: "hook", Delivery: events.DeliverySent, Turn: turn}})
	}
	if got := box.Last["hook"].Code; got != events.CodeNotFired {
		t.Errorf("got %s", got)
	}
}
