package batch

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/notifier/wording"
)

func (r *rig) message(v events.Verdict) string {
	return wording.In(r.w.Config.Lang).Report("desk", "2026-01-01", v).Text()
}

func TestAResultFileOutranksAMissingFinalEventButNoOpenCall(t *testing.T) {
	r := tokyo(t, "")
	v, _ := r.night("do:stream", "do:call")
	r.want([]any{v.Items[0].Status, v.Items[1].Status, v.Items[1].Reason}, "[success incomplete unfinished]")
	_, plan := r.plan("do:stream", "do:call")
	r.want(len(plan.Items), 1)
}

func TestAnAllowanceThatIsOffIsTriedAndReportedOnce(t *testing.T) {
	for agents, want := range map[string]string{"test": "deferred 0 1 1", "test other": "attention 3 4 1"} {
		t.Run(agents, func(t *testing.T) {
			r := tokyo(t, "")
			r.w.Config.Night.Agents = strings.Fields(agents)
			v, exits := r.night("do:admin a", "do:admin b", "do:admin c")
			r.want(fmt.Sprint(v.Code, " ", v.Counts.Success, len(exits), strings.Count(r.message(v), "disabled by your admin")), want)
		})
	}
}

func TestAnUnknownCostCountsByAnEstimateInLaterRunsToo(t *testing.T) {
	r := tokyo(t, "timeout = '2m'\n[budget]\nnight_usd = 0.9")
	r.whenReady(func() { r.clock.Race(4 * time.Second) })
	for _, attempts := range []int{2, 0} {
		v, exits := r.night("do:cost", "do:hang", "third")
		r.want([]any{len(exits), v.Code, v.Spent.CostUSD, v.Spent.EstimatedUSD}, []any{attempts, "stopped", 0.5, 0.5})
		r.want(strings.Contains(r.message(v), "an estimate of $0.50"), true)
	}
}

func TestAnAttemptWithoutAnExitCountsByItsEstimate(t *testing.T) {
	r := tokyo(t, "[budget]\nnight_usd = 1")
	r.w.Recorder("2026-01-01").Record(events.Spawn{Source: events.SourceNight, Item: "killed", EstimatedUSD: 1})
	_, exits := r.night("a")
	r.want(len(exits), 0)
}

func TestAVanishedWorkdirIsNamed(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "app")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	r := tokyo(t, fmt.Sprintf("workdir = %q", dir))
	r.on = func(data events.Data) {
		if data.Type() == events.TypeExit {
			_ = os.RemoveAll(dir)
		}
	}
	v, _ := r.night("a", "b")
	r.want(strings.HasPrefix(v.Items[1].Detail, "the working folder "+dir+" is gone"), true)
}

func TestAnAPIIsAskedAgainAfterItsDelayAndItsFilterIsReported(t *testing.T) {
	var r *rig
	var asked []time.Time
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked = append(asked, r.w.Now())
		if len(asked) == 1 {
			r.clock.Race(time.Second)
			w.Header().Set("Retry-After", "20")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		_, _ = io.WriteString(w, `{"choices":[{"message":{"content":"Half"},"finish_reason":"content_filter: RECITATION"}]}`)
	}))
	defer server.Close()
	r = tokyo(t, fmt.Sprintf("[agents.cheap]\nbase_url = %q\nkey = 'k'", server.URL))
	_, exits := r.night("a\n  agent: cheap")
	r.want([]any{len(asked), asked[len(asked)-1].Sub(asked[0]) >= 20*time.Second, strings.Contains(exits[0].Detail, "filter")}, "[2 true true]")
}
