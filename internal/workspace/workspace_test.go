package workspace

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/clock/clocktest"
	"nightledger.example/ledger/internal/home"
)

const secret = "plum-tree-secret-4711"

// rig is a scratch home on a fake clock, which starts at noon on 2026-03-10.
type rig struct {
	*testing.T
	*Workspace
	fake *clocktest.Fake
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, fake: clocktest.New("2026-03-10T12:00:00Z")}
	dir := home.Dir(t.TempDir())
	r.write(dir.Settings(), "timezone = 'UTC'\nhost = 'desk'\n")
	r.write(dir.Secrets(), "MY_TOKEN="+secret+"\n")
	r.Workspace = r.open(dir, r.fake)
	return r
}

// open opens the home as another process would.
func (r *rig) open(dir home.Dir, c clock.Clock) *Workspace {
	w := Open(dir, c)
	r.must(w.Broken)
	r.Cleanup(w.Close)
	return w
}

// rehearsal opens the home under LEDGER_NOW.
func (r *rig) rehearsal() *Workspace {
	shifted, err := clock.FromEnv(func(name string) string {
		return map[string]string{"LEDGER_NOW": r.Now().Format(time.RFC3339)}[name]
	})
	r.must(err)
	return r.open(r.Home, shifted)
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) want(what string, got, want any) {
	r.Helper()
	if !reflect.DeepEqual(got, want) {
		r.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (r *rig) write(path, content string) {
	r.must(os.MkdirAll(filepath.Dir(path), 0o700))
	r.must(os.WriteFile(path, []byte(content), 0o600))
}

// record records data in the night that is some days from today, and ships it.
func (r *rig) record(days int, data events.Data) events.Event {
	e := r.Recorder(r.Day(days)).Record(data)
	r.Night(r.Context(), e.Night)
	return e
}

func (r *rig) journal(days int) string {
	return filepath.Join(string(r.Home), "journal", r.Day(days)+".desk.journal")
}

func TestRecordedTextIsMasked(t *testing.T) {
	r := newRig(t)
	said := "the key is " + secret
	items := []events.Item{{ID: "a", Title: said}}
	branch := &events.Branch{Name: said}
	for _, data := range []events.Data{
		events.Progress{Message: said},
		events.Manifest{Items: items, Options: events.Options{Todo: said}},
		events.Exit{Summary: said, Branch: branch},
		events.Probe{Dead: []string{said}},
	} {
		r.record(0, data)
	}
	stored, err := os.ReadFile(r.journal(0))
	r.must(err)
	r.want("secrets in the journal", strings.Count(string(stored), secret), 0)
	r.want("masked texts in the journal", strings.Count(string(stored), "the key is "), 6)
	r.want("the caller's own values", []string{items[0].Title, branch.Name}, []string{said, said})
}

func TestReferencesAndTypedValuesAreNotMasked(t *testing.T) {
	r := newRig(t)
	exit := events.Exit{Item: secret, Attempt: secret, Agent: secret, Reason: secret}
	r.want("the exit", r.record(0, exit).Data, exit)
}

func TestOnlyARunRecordsItsWarnings(t *testing.T) {
	for aside, recorded := range map[bool]int{false: 1, true: 0} {
		r := newRig(t)
		var shown []events.Event
		rec := r.Recorder(r.Day(0))
		rec.Aside = aside
		rec.Observe = func(e events.Event, _ error) { shown = append(shown, e) }
		rec.Warn(events.Boot{Phase: events.PhaseWarn, Detail: secret})
		r.want("recorded warnings", len(r.Night(t.Context(), r.Day(0))), recorded)
		if len(shown) != 1 || strings.Contains(shown[0].Data.(events.Boot).Detail, secret) {
			t.Errorf("the observer saw %+v", shown)
		}
	}
}

func TestTheObserverLearnsOfAFailedWrite(t *testing.T) {
	r := newRig(t)
	r.write(filepath.Dir(r.journal(0)), "a file in the folder's place")
	var failure error
	rec := r.Recorder(r.Day(0))
	rec.Observe = func(_ events.Event, err error) { failure = err }
	e := rec.Record(events.Progress{Message: "kept"})
	if all := r.Night(t.Context(), e.Night); failure == nil || len(all) == 0 || all[0].ID != e.ID {
		t.Errorf("the error is %v, and the night has %+v", failure, all)
	}
}

func TestTheLastResultSkipsWhatDoesNotCount(t *testing.T) {
	r := newRig(t)
	succeeded := func(e events.Event) bool { return e.Data.(events.Exit).Status == events.StatusSuccess }
	r.want("an empty home", r.LastResult(t.Context(), succeeded) == nil, true)
	r.record(-9, events.Exit{Status: events.StatusSuccess})
	last := r.record(-5, events.Exit{Status: events.StatusSuccess})
	r.record(-1, events.Exit{Status: events.StatusFailure})
	r.rehearsal().Recorder(r.Day(0)).Record(events.Exit{Status: events.StatusSuccess})
	r.want("the last success", r.LastResult(t.Context(), succeeded).ID, last.ID)
}

func TestARehearsalExpiresOnlyRehearsals(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{r.Day(-41), r.Day(-40), r.Day(-31), r.Day(-30), "notes"} {
		r.write(r.Home.Output(name, "a.stdout"), "")
	}
	r.record(-40, events.Progress{})
	r.record(-41, events.Unknown{Name: "future"})
	r.rehearsal().Recorder(r.Day(-31)).Record(events.Progress{})
	all := []string{r.Home.Output(r.Day(-41)), r.Home.Output(r.Day(-40)), r.Home.Output(r.Day(-31))}
	r.want("expired", r.Expired(t.Context(), r.Home.Output()), all)
	r.want("expired in a rehearsal", r.rehearsal().Expired(t.Context(), r.Home.Output()), slices.Clone(all[2:]))
}
