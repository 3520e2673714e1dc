package batch

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/clock/clocktest"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/verdict"
)

// The test binary is also the agent, and does what its prompt says.
func TestMain(m *testing.M) {
	result := os.Getenv("LEDGER_RESULT")
	if len(os.Args) < 2 || os.Args[1] != "agent" {
		_ = os.Unsetenv("AGENT_CLI")
		os.Exit(m.Run())
	}
	raw, _ := io.ReadAll(os.Stdin)
	says := func(word string) bool { return strings.Contains(string(raw), "do:"+word) }
	if says("503") {
		_ = os.WriteFile(events.NewID()+".call", nil, 0o600)
		fmt.Fprintln(os.Stderr, "HTTP 503 Service Unavailable")
		os.Exit(1)
	}
	// The limit is reported once, unless it is permanent.
	if _, met := os.Stat("met"); says("limit") && (met != nil || says("forever")) {
		_ = os.WriteFile("met", nil, 0o600)
		fmt.Fprintln(os.Stderr, "ERROR: You've hit your usage limit. Try again in 2 hours.")
		os.Exit(1)
	}
	if says("admin") && len(os.Args) == 2 {
		fmt.Println(`{"type":"result","is_error":true,"result":"Your usage allocation has been disabled by your admin"}`)
		os.Exit(1)
	}
	if says("cost") {
		fmt.Println(`{"type":"result","total_cost_usd":0.5}`)
	}
	if says("call") {
		fmt.Println(`{"type":"assistant","message":{"content":[{"type":"tool_use"}]}}`)
	}
	if says("stream") {
		fmt.Println(`{"type":"system","subtype":"init"}`)
	}
	_ = os.WriteFile(result, fmt.Appendf(nil, `{"completed": %v}`, !says("fail")), 0o600)
	if says("result") {
		fmt.Println(`{"type":"result","result":"done"}`)
	}
	if says("hang") {
		fmt.Println("ready")
		time.Sleep(time.Minute)
	}
}

// rig runs real children and a real log under a fake clock.
type rig struct {
	*testing.T
	clock *clocktest.Fake
	w     *workspace.Workspace
	// on is called with each event as it is recorded.
	on func(events.Data)
}

func newRig(t *testing.T, zone, now, night string) *rig {
	t.Parallel()
	self, _ := os.Executable()
	dir := home.Dir(t.TempDir())
	r := &rig{T: t, clock: clocktest.New(now), on: func(events.Data) {}}
	r.write(dir.Settings(), fmt.Sprintf("language = 'en'\ntimezone = %q\n[night]\nagents = ['test']\n%s\n[agents.test]\ncommand = [%q, 'agent']\n[agents.other]\ncommand = [%[3]q, 'agent', 'other']", zone, night, self))
	r.w = workspace.Open(dir, r.clock)
	if r.w.Broken != nil {
		t.Fatal(r.w.Broken)
	}
	t.Cleanup(r.w.Close)
	return r
}

func tokyo(t *testing.T, night string) *rig {
	return newRig(t, "Asia/Tokyo", "2026-01-01T00:30:00+09:00", night)
}

func (r *rig) write(path, content string) {
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) plan(titles ...string) (Request, Plan) {
	r.write(r.w.Config.Night.Todo, "## TODO\n- "+strings.Join(titles, "\n- "))
	request := Request{Settings: r.w.Config.Night, Began: r.w.Now()}
	plan, abort := MakePlan(r.Context(), r.w, request)
	if abort != nil {
		r.Fatal(abort)
	}
	return request, plan
}

// night runs a night, and returns its verdict and its attempts' exits.
func (r *rig) night(titles ...string) (v events.Verdict, exits []events.Exit) {
	request, plan := r.plan(titles...)
	rec := r.w.Recorder(plan.Night)
	rec.Observe = func(e events.Event, _ error) {
		if exit, ok := e.Data.(events.Exit); ok {
			exits = append(exits, exit)
			r.clock.Race(0)
		}
		r.on(e.Data)
	}
	work(r.Context(), rec, request)
	return verdict.Judge(r.w.Night(r.Context(), plan.Night), r.w.Now()), exits
}

// whenReady calls fn once the hanging child of an attempt reports that it has started.
func (r *rig) whenReady(fn func()) {
	r.on = func(data events.Data) {
		spawn, ok := data.(events.Spawn)
		if !ok || !strings.Contains(spawn.Title, "do:hang") {
			return
		}
		go func() {
			for r.Context().Err() == nil {
				if out, _ := os.ReadFile(r.w.Home.Output("2026-01-01", spawn.Attempt+".stdout")); strings.Contains(string(out), "ready") {
					fn()
					return
				}
				time.Sleep(time.Millisecond)
			}
		}()
	}
}

func (r *rig) want(got, want any) {
	r.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		r.Errorf("got %v, want %v", got, want)
	}
}

func TestAnItemKeepsItsTimeThroughASleepButTheDeadlineDoesNot(t *testing.T) {
	r := tokyo(t, `timeout = "2m"`)
	r.whenReady(func() {
		r.clock.Jump(8 * time.Hour)
		r.clock.Race(4 * time.Second)
	})
	v, exits := r.night("do:hang", "second")
	r.want([]any{exits[0].Status, exits[0].ElapsedMS, v.Counts.Unprocessed}, []any{"timeout", 120_000, 1})
	r.want(v.Evidence, []events.Note{{Topic: events.TopicSlept, Number: 8 * 3600}})
}

func TestAClockSetBackNeitherStretchesAnItemNorLosesOne(t *testing.T) {
	r := tokyo(t, `timeout = "2m"`)
	r.whenReady(func() {
		r.clock.Jump(-30 * time.Hour)
		r.clock.Race(4 * time.Second)
	})
	v, exits := r.night("do:hang", "second")
	r.want([]any{v.Code, exits[0].ElapsedMS, v.Items[0].Status, v.Items[1].Status, len(v.Evidence)}, []any{"complete", 120_000, "timeout", "success", 0})
}

func TestTheDeadlineIsLocalTimeAcrossDST(t *testing.T) {
	for now, hours := range map[string]int{"2026-03-08T00:30:00-05:00": 6, "2026-06-01T00:30:00-04:00": 7, "2026-11-01T00:30:00-04:00": 8} {
		t.Run(now[:10], func(t *testing.T) {
			r := newRig(t, "America/New_York", now, `timeout = "1h"`)
			r.on = func(data events.Data) {
				if data.Type() == events.TypeSpawn {
					r.clock.Jump(time.Hour)
				}
			}
			titles := strings.Split("a b c d e f g h i j", " ")
			_, plan := r.plan(titles...)
			v, _ := r.night(titles...)
			r.want([]any{plan.Slots, v.Code, v.Counts.Success, v.Deadline.Format("15:04")}, []any{hours, "deadline-cut", hours, "07:30"})
		})
	}
}

func TestTheLastItemGetsWhatIsLeft(t *testing.T) {
	r := newRig(t, "Asia/Tokyo", "2026-01-01T07:20:00+09:00", "")
	var timeouts []int64
	r.on = func(data events.Data) {
		if spawn, ok := data.(events.Spawn); ok {
			timeouts = append(timeouts, spawn.TimeoutMS)
			r.clock.Advance(time.Millisecond)
		}
	}
	v, _ := r.night("a", "b")
	r.want([]any{timeouts, v.Code}, []any{[]int{600_000}, "deadline-cut"})
}

func TestSilenceEndsAnAgentThatStreams(t *testing.T) {
	for title, want := range map[string]string{
		"do:hang do:stream":           "timeout stalled 60",
		"do:hang do:stream do:result": "success  10",
		"do:hang":                     "timeout  180",
	} {
		t.Run(want, func(t *testing.T) {
			r := tokyo(t, "timeout = '3m'\nstall = '1m'")
			r.whenReady(func() { r.clock.Race(time.Second) })
			_, exits := r.night(title)
			r.want(fmt.Sprintf("%s %s %d", exits[0].Status, exits[0].Reason, exits[0].ElapsedMS/10_000*10), want)
		})
	}
}

func TestATransientErrorIsTriedThreeTimes(t *testing.T) {
	r := tokyo(t, `timeout = "6h"`)
	r.clock.Race(100 * time.Millisecond)
	_, exits := r.night("do:503")
	calls, _ := filepath.Glob(filepath.Join(string(r.w.Home), "*.call"))
	r.want([]any{len(exits), exits[0].Reason, len(calls)}, []any{1, "transient", 3})
}

type faultyClock struct {
	clock.Clock
	faults *atomic.Int32
}

func (c faultyClock) After(d time.Duration) <-chan time.Time {
	if c.faults.Add(-1) == 0 {
		panic("a bug")
	}
	return c.Clock.After(d)
}

func TestAPanicCostsOneItem(t *testing.T) {
	r := tokyo(t, "")
	faulty := faultyClock{r.clock, new(atomic.Int32)}
	faulty.faults.Store(1)
	r.w.Clock = faulty
	v, _ := r.night("do:hang", "second")
	r.want([]any{v.Items[0].Status, v.Items[0].Detail, v.Items[1].Status}, []any{"failure", "a fault in ledger itself: a bug", "success"})
}

func TestAStuckItemMovesToTheBackWithOrWithoutACheckpoint(t *testing.T) {
	r := tokyo(t, "")
	first := func() string {
		_, plan := r.plan("do:fail", "done", "new")
		return fmt.Sprint(plan.Items[0].Title, len(plan.Items))
	}
	for range 3 {
		r.want(strings.HasPrefix(first(), "do:fail"), true)
		r.night("do:fail", "done")
		r.night("do:fail", "done") // A second trigger is the same night.
		r.clock.Advance(24 * time.Hour)
	}
	r.clock.Advance(10 * 24 * time.Hour)
	r.want([]string{first(), first()}, []string{"new2", "new2"})
	if _, err := os.Stat(r.w.Checkpoint("history-3")); err != nil {
		t.Fatal(err)
	}
	// A late event in a night that the checkpoint covers: a run found the file empty.
	_, plan := r.plan("x")
	r.w.Recorder("2026-01-05").Record(events.Manifest{Options: events.Options{TodoID: hash(plan.Todo)}})
	r.want(first(), "do:fail3")
}

func TestALongPlanIsRecordedWhole(t *testing.T) {
	r := tokyo(t, "")
	r.write(r.w.Home.Killswitch(), "")
	titles := make([]string, 3000)
	for i := range titles {
		titles[i] = fmt.Sprint(i, strings.Repeat("夜", 100))
	}
	v, _ := r.night(titles...)
	r.want([]any{v.Code, v.Counts.Unprocessed, v.Items[2999].Title}, []any{"stopped", 3000, "2999" + strings.Repeat("夜", 75) + "…"})
}

func TestAHurriedNightPlansFromTheNewestNights(t *testing.T) {
	r := tokyo(t, "")
	for night := range 2 {
		r.night("do:fail", "done")
		for rec, i := r.w.Recorder(r.w.Tonight()), 0; night == 0 && i < 140; i++ {
			rec.Record(events.Progress{Message: strings.Repeat(" ", 250_000)})
		}
		r.clock.Advance(24 * time.Hour)
	}
	r.clock.Advance(5 * 24 * time.Hour)
	for _, r.w.Hurried = range []bool{true, false} {
		_, plan := r.plan("do:fail", "done")
		_, err := os.Stat(r.w.Checkpoint("history-3"))
		r.want([]any{len(plan.Items), plan.Items[0].Tried, err != nil}, []any{1, 2, r.w.Hurried})
	}
}
