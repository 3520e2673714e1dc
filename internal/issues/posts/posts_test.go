package posts

import (
	"encoding/json"
	"fmt"
	"testing"

	"nightledger.example/ledger/events"
)

func TestWhatIsOwedFollowsTheEvents(t *testing.T) {
	exit := func(attempt string, status events.Status, offer *events.Offer) events.Exit {
		return events.Exit{Source: events.SourceNight, Item: "i", Attempt: attempt, Status: status, Offer: offer, Issue: &events.Issue{Number: 1, Base: "main"}}
	}
	posted := func(attempt string, post events.Post) events.Posted {
		return events.Posted{Item: "i", Attempt: attempt, Post: post, Pull: 7}
	}
	round := exit("b", events.StatusFailure, nil)
	round.Continued = true
	unstarted, loggedOut := exit("-", events.StatusFailure, nil), exit("-", events.StatusFailure, nil)
	unstarted.Reason, loggedOut.Reason = events.ReasonLaunch, events.ReasonAuth
	p := new(Posts)
	for i, step := range []struct {
		run  string
		data events.Data
		want string
	}{
		{"1", exit("-", events.StatusDeferred, nil), ""},
		{"1", unstarted, ""},
		{"1", loggedOut, ""},
		{"1", exit("a", events.StatusFailure, nil), "a:comment "},
		{"1", round, "a:comment "},
		{"1", exit("c", events.StatusSuccess, &events.Offer{}), "c:pull "},
		{"1", posted("c", events.PostPull), "c:comment "},
		{"1", posted("c", events.PostComment), "c: "},
		{"2", exit("d", events.StatusSuccess, &events.Offer{Held: true}), "c:close d:comment "},
		{"2", posted("c", events.PostClose), "c: d:comment "},
		{"3", exit("e", events.StatusSuccess, &events.Offer{}), "c: d:comment e:pull "},
		{"3", events.Reviewed{Item: "i", Attempt: "e", Decision: events.Rejected}, "c: d:comment e:comment "},
		{"3", posted("d", events.PostComment), "c: e:comment "},
		{"3", posted("e", events.PostComment), "c: "},
		{"4", events.Reviewed{Item: "i", Attempt: "c", Decision: events.Reopened, Pull: 7}, "c: "},
		{"4", events.Reviewed{Item: "i", Attempt: "c", Decision: events.Accepted, Pull: 7}, ""},
	} {
		p.Apply(events.Event{ID: events.NewID(), Night: "2026-01-01", Run: step.run, Data: step.data})
		saved, _ := json.Marshal(p)
		p = new(Posts)
		err := json.Unmarshal(saved, p)
		got := ""
		for _, o := range p.Outcomes {
			got += fmt.Sprintf("%s:%s ", o.Attempt, o.Owed())
		}
		if err != nil || got != step.want {
			t.Fatalf("step %d: got %q and %v, want %q", i, got, err, step.want)
		}
	}
}
