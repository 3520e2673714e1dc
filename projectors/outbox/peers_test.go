package outbox

import (
	"fmt"
	"testing"

	"nightledger.example/ledger/events"
)

func TestTwinsGoByLogOrder(t *testing.T) {
	dead := events.Verdict{Host: "rack", Code: events.CodeNotFired, Channels: []string{"chat"}}
	other := events.Verdict{Host: "rack", Code: events.CodeInterrupted, Channels: []string{"chat"}}
	all := []events.Event{{ID: "0", Host: "zero", Data: other}, {ID: "1", Host: "one", Data: dead}, {ID: "2", Host: "two", Data: dead}, {ID: "3", Host: "three", Data: dead}}
	check := func(want string) {
		t.Helper()
		got := ""
		for _, e := range all[1:4] {
			twins := ReadNews(all).Twins(Debt{ID: e.ID, Verdict: dead}, e.Host)
			got += fmt.Sprint(twins.Ahead, twins.Sent, " ")
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	check("0 [] 1 [] 2 [] ")
	all = append(all, events.Event{Host: "one", Data: events.Notified{Verdict: "1", Channel: "chat", Target: "a", Delivery: events.DeliveryFailed}})
	check("0 [] 0 [] 1 [] ")
	all = append(all, events.Event{Host: "two", Data: events.Notified{Verdict: "2", Channel: "chat", Target: "a", Delivery: events.DeliverySent}})
	check("0 [a] 0 [] 0 [a] ")
}
