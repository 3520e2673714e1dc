package notifier

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/events"
)

func hangUp(w http.ResponseWriter, _ *http.Request) {
	conn, _, _ := http.NewResponseController(w).Hijack()
	_ = conn.Close()
}

// offlineFor drops every connection until the fixture's clock has run for d.
func offlineFor(r **fixture, d time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		if (*r).clock.Awake() < d {
			hangUp(w, request)
		}
	}
}

// morning records an alarm and sends it, as a verify does.
func (r *fixture) morning(waitForNetwork bool) (*Session, error) {
	r.w.Recorder("2026-01-01").Record(events.Verdict{Level: events.LevelAlarm, Code: events.CodeNotFired, Channels: Channels(r.w)})
	s := &Session{Workspace: r.w, Run: events.NewID(), WaitForNetwork: waitForNetwork}
	s.Flush(r.Context())
	return s, s.Finish(r.Context(), true)
}

func TestAScheduledVerifyWaitsForTheNetwork(t *testing.T) {
	var r *fixture
	late := newServer(t, offlineFor(&r, 2*time.Minute))
	monitor := newServer(t, offlineFor(&r, 160*time.Second))
	broken := newServer(t, answer(503, ""))
	healthy := newServer(t, func(http.ResponseWriter, *http.Request) {
		if len(late.requests()) > maxTries {
			t.Error("the healthy channel waited behind the retries")
		}
	})
	r = newFixture(t, fmt.Sprintf("heartbeat = %q\n", monitor.URL)+table("slack", late.URL)+table("teams", broken.URL)+table("webhook", healthy.URL)).racing()
	s, err := r.morning(true)
	r.must(err)
	if owed := Owed(t.Context(), r.w); len(owed) != 1 || owed[0].Channel != "teams" {
		t.Errorf("owed: %+v", owed)
	}
	if len(broken.requests()) != maxTries || len(healthy.requests()) != 1 || len(s.Decisions) != 3 {
		t.Errorf("%d requests after a 503, %d to the healthy channel, and the decisions %+v", len(broken.requests()), len(healthy.requests()), s.Decisions)
	}
}

func TestOnlyANetworkFaultIsRetriedForMinutes(t *testing.T) {
	garbage := func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = fmt.Fprint(conn, "220 mail\r\n\r\n")
		_ = conn.Close()
	}
	for name, row := range map[string]struct {
		handler          http.HandlerFunc
		scheduled, waits bool
	}{
		"dropped":          {hangUp, true, true},
		"dropped, by hand": {hangUp, false, false},
		"500":              {answer(500, ""), true, false},
		"404":              {answer(404, ""), true, false},
		"not HTTP":         {garbage, true, false},
	} {
		t.Run(name, func(t *testing.T) {
			s := newServer(t, row.handler)
			r := newFixture(t, fmt.Sprintf("heartbeat = %q\n", s.URL)+table("webhook", s.URL)).racing()
			_, err := r.morning(row.scheduled)
			spent := r.clock.Awake()
			if err == nil || (spent > 2*time.Minute) != row.waits || spent > networkWait+sendTimeout+pingTimeout {
				t.Errorf("after %s: %v", spent, err)
			}
			if got := s.requests(); got[len(got)-1].uri != "/fail" {
				t.Errorf("the last request was for %s", got[len(got)-1].uri)
			}
		})
	}
}

func TestAServerThatIsSlowToAnswerIsNoNetworkFault(t *testing.T) {
	s := newServer(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	_, err := endpoint{url: s.URL}.postJSON(ctx, nil)
	if err == nil || isNetworkFault(err) {
		t.Errorf("got %#v", err)
	}
}

func TestAFlushThatMissedAVerdictDoesNotMarkAllAsSent(t *testing.T) {
	var r *fixture
	s := newServer(t, func(http.ResponseWriter, *http.Request) { Expect(r.w) }, answer(200, ""))
	r = newFixture(t, table("webhook", s.URL))
	for _, want := range []bool{true, false} {
		r.recordAndFlush()
		if MayOwe(r.w) != want {
			t.Errorf("MayOwe is not %v", want)
		}
	}
}

func TestAHeartbeatFailureLastsUntilAPingArrivesOrTheURLChanges(t *testing.T) {
	s := newServer(t, answer(404, ""), answer(200, ""), answer(200, ""), answer(404, ""))
	r := newFixture(t, fmt.Sprintf("heartbeat = %q", s.URL))
	var failed []bool
	for range 4 {
		_ = Beat(t.Context(), r.w, true)
		r.clock.Advance(72 * time.Hour)
		failed = append(failed, strings.Contains(HeartbeatError(t.Context(), r.w), "HTTP 404"))
	}
	r.w.Config.Heartbeat += "/corrected"
	failed = append(failed, HeartbeatError(t.Context(), r.w) != "")
	if !slices.Equal(failed, []bool{true, false, false, true, false}) {
		t.Errorf("got %v", failed)
	}
}
