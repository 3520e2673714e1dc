package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/history"
)

// These tests open a home and an export that the first release wrote. The README in
// releasedFiles describes them.
const (
	releasedFiles   = "testdata/released"
	releasedPath    = "/home/user/.nightledger"
	releasedKey     = "GFLQICFQWUQ3EO2TLQUXPB7YQW"
	releasedRequest = "01MAVMNQCYFHRWWQTGQ9F0T54C"
)

// releasedHome is a scratch copy of that home.
type releasedHome struct {
	t        *testing.T
	dir      string
	now, key string
}

func copyReleasedHome(t *testing.T, without ...string) *releasedHome {
	t.Helper()
	t.Parallel()
	scratch, err := filepath.EvalSymlinks(t.TempDir())
	h := &releasedHome{t: t, dir: filepath.Join(scratch, "home"), now: "2026-01-04T09:30"}
	err = errors.Join(err, os.CopyFS(h.dir, os.DirFS(releasedFiles+"/home")))
	for _, name := range without {
		err = errors.Join(err, os.RemoveAll(filepath.Join(h.dir, name)))
	}
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// run runs ledger, checks its exit code, and returns its standard output.
func (h *releasedHome) run(code int, args ...string) string {
	h.t.Helper()
	cmd := exec.Command("ledger", args...)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "HOME=" + filepath.Dir(h.dir), "TMP=" + os.TempDir(),
		"LEDGER_HOME=" + h.dir, "LEDGER_NOW=" + h.now + ":00+09:00", "LEDGER_SCHEDULE_KEY=" + h.key,
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != code {
		h.t.Fatalf("ledger %q: %v, want exit code %d\n%s%s", args, err, code, stdout, &stderr)
	}
	return string(stdout)
}

func (h *releasedHome) wantOutput(want string, args ...string) {
	h.t.Helper()
	if got := h.run(0, args...); !strings.Contains(got, want) {
		h.t.Errorf("ledger %q does not print %q:\n%s", args, want, got)
	}
}

func (h *releasedHome) read(path string) string {
	h.t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		h.t.Fatal(err)
	}
	return string(data)
}

func (h *releasedHome) write(path, content string) {
	h.t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		h.t.Fatal(err)
	}
}

// count returns how many events of a type the log holds.
func (h *releasedHome) count(kind events.Type) int {
	h.t.Helper()
	return strings.Count(h.run(0, "export"), fmt.Sprintf(`"type":%q`, kind))
}

// releasedVerdict leaves out a verdict's sentences, which may be reworded.
type releasedVerdict struct {
	Night, Host, Level, Code string
	Counts                   events.Counts
	Items                    []struct{ ID, Title, Status, Reason, Agent, Detail string }
	Spent                    events.Spent
}

func (h *releasedHome) verdict(printed string) (v releasedVerdict) {
	h.t.Helper()
	if err := json.Unmarshal([]byte(printed), &v); err != nil {
		h.t.Fatal(err)
	}
	return v
}

func (h *releasedHome) wantReleasedVerdicts(flags ...string) {
	h.t.Helper()
	for _, night := range []string{"2026-01-01", "2026-01-02", "2026-01-03", "2026-01-04"} {
		want := h.verdict(h.read(releasedFiles + "/verdicts/" + night + ".json"))
		got := h.verdict(h.run(0, append([]string{"replay", night, "--json"}, flags...)...))
		if diff := cmp.Diff(want, got); diff != "" {
			h.t.Errorf("verdict of %s (-released +now):\n%s", night, diff)
		}
	}
}

func TestReleasedHomeOpensWhole(t *testing.T) {
	for name, without := range map[string][]string{"whole": nil, "store alone": {"journal"}, "journal alone": {"log"}, "no state": {"state"}} {
		t.Run(name, func(t *testing.T) {
			h := copyReleasedHome(t, without...)
			if diff := cmp.Diff(h.read(releasedFiles+"/export.jsonl"), h.run(0, "export")); diff != "" {
				t.Errorf("export (-released +now):\n%s", diff)
			}
			h.wantReleasedVerdicts()
			h.wantOutput("spare until 2026-01-08 10:00", "budget")
		})
	}
}

func TestReleasedExportReplaysAndImports(t *testing.T) {
	const export = releasedFiles + "/export.jsonl"
	h := copyReleasedHome(t, "journal", "log", "state")
	h.run(0, "audit", export)
	h.wantReleasedVerdicts("--from", export)
	h.run(0, "import", export)
	h.wantReleasedVerdicts()
	if diff := cmp.Diff(h.read(export), h.run(0, "export")); diff != "" {
		t.Errorf("export (-released +now):\n%s", diff)
	}
}

func TestReleasedHomeRunsANewNight(t *testing.T) {
	h := copyReleasedHome(t)
	h.wantOutput("Both copies are whole", "audit")
	h.now = "2026-01-05T00:30"
	h.write(filepath.Join(h.dir, "todo.md"), "- Add a footer\n  do succeed added\n")
	got := h.verdict(h.run(0, "run", "--json"))
	if got.Night != "2026-01-05" || got.Counts != (events.Counts{Planned: 1, Success: 1}) {
		t.Errorf("the new night's verdict is %+v", got)
	}
	h.wantOutput("Both copies are whole", "audit")
	h.wantReleasedVerdicts()
	// A message that was sent again would add an event to its night.
	if !strings.HasPrefix(h.run(0, "export"), h.read(releasedFiles+"/export.jsonl")) {
		t.Error("the new night changed the released events")
	}
}

func TestReleasedCooldownHolds(t *testing.T) {
	h := copyReleasedHome(t)
	spawns := h.count(events.TypeSpawn)
	h.now = "2026-01-08T09:59"
	h.run(75, "delegate", "--agent", "spare", "do succeed")
	if h.count(events.TypeSpawn) != spawns {
		t.Error("the agent was started during its cooldown")
	}
	h.now = "2026-01-08T10:01"
	h.run(0, "delegate", "--agent", "spare", "do succeed")
}

// An item's ID is a hash of the TODO file's absolute path and the item's text, and the copy
// has another path. So this test imports the released events with the IDs that the released
// formula gives for that path.
func TestReleasedFinishedItemsStayFinished(t *testing.T) {
	h := copyReleasedHome(t, "journal", "log", "state")
	export := h.read(releasedFiles + "/export.jsonl")
	id := func(s string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(s))) }
	for _, item := range []string{"", "\x00Write the greeting\n  do succeed greeted", "\x00Fix the parser\n  do exit 1", "\x00挨拶を訳す\n  do succeed translated"} {
		old := id(releasedPath + "/todo.md" + item)
		if !strings.Contains(export, old) {
			t.Fatalf("the export has no ID for %q", item)
		}
		export = strings.ReplaceAll(export, old, id(filepath.Join(h.dir, "todo.md")+item))
	}
	moved := filepath.Join(h.dir, "moved.jsonl")
	h.write(moved, export)
	h.run(0, "import", moved)

	type item struct {
		Title, Reason string
		Tried         int
	}
	type plan struct{ Items, Dropped []item }
	var got plan
	if err := json.Unmarshal([]byte(h.run(0, "plan", "--json")), &got); err != nil {
		t.Fatal(err)
	}
	want := plan{
		Items:   []item{{Title: "Fix the parser", Tried: 3}},
		Dropped: []item{{Title: "Write the greeting", Reason: "finished"}, {Title: "挨拶を訳す", Reason: "finished"}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("plan (-want +got):\n%s", diff)
	}
}

func TestReleasedHistoryKeepsFinishedItems(t *testing.T) {
	h := copyReleasedHome(t)
	shifted, err := clock.FromEnv(func(name string) string {
		return map[string]string{"LEDGER_NOW": "2026-01-05T00:30:00+09:00"}[name]
	})
	if err != nil {
		t.Fatal(err)
	}
	w := workspace.Open(home.Dir(h.dir), shifted)
	defer w.Close()
	want := map[string]history.Record{
		"c01b8d35c935f3db": {Finished: true}, "af225d2f93cf56d4": {Finished: true}, "7425f70e666c2eb7": {Tried: 3, Night: "2026-01-04", Memory: &history.Memory{Failure: "exit status 1"}},
	}
	if diff := cmp.Diff(want, w.History(t.Context()).Files["31973b2b05027fe5"]); diff != "" {
		t.Errorf("history (-want +got):\n%s", diff)
	}
}

func TestReleasedScheduleKeepsItsKeyAndRequests(t *testing.T) {
	h := copyReleasedHome(t)
	path := filepath.Join(h.dir, "schedule.json")
	h.wantOutput("Review", "schedule", "list")
	requests := h.run(0, "schedule", "requests")
	if strings.Count(requests, "set review") != 1 || !strings.Contains(requests, releasedRequest) {
		t.Errorf("want only the pending request:\n%s", requests)
	}
	if got := h.run(0, "dispatch"); got != "" {
		t.Errorf("the occurrence of 09:00 ran again: %s", got)
	}

	approved := h.read(path)
	h.write(path, strings.Replace(approved, "09:00", "11:00", 1))
	h.key = "wrong"
	h.run(1, "schedule", "approve", releasedRequest)
	h.key = releasedKey
	h.run(0, "schedule", "reject", "--file")
	if got := h.read(path); got != approved {
		t.Errorf("the approved version was not restored:\n%s", got)
	}
	h.run(0, "schedule", "approve", releasedRequest)
	if got := h.read(path); !strings.Contains(got, `"retries": 2`) || !strings.Contains(got, "// Weekly chores.") {
		t.Errorf("after the approval:\n%s", got)
	}
	h.now = "2026-01-05T09:00"
	h.wantOutput("review: success", "dispatch")
}

func TestReleasedDeployDescriptionLoads(t *testing.T) {
	h := copyReleasedHome(t)
	// A description counts only in the home that it names.
	path := filepath.Join(h.dir, "state", "installed.json")
	quoted, _ := json.Marshal(h.dir)
	h.write(path, strings.ReplaceAll(h.read(path), `"`+releasedPath+`"`, string(quoted)))
	d, err := deploy.Load(home.Dir(h.dir))
	if err != nil || d == nil {
		t.Fatalf("got %v, %v", d, err)
	}
	var jobs []string
	for _, job := range d.Jobs {
		jobs = append(jobs, job.Name)
	}
	if got := fmt.Sprint(d.Scheduler, " ", d.Binary, " ", jobs); got != "cron /home/user/bin/ledger [night verify dispatch]" {
		t.Errorf("got %s", got)
	}
}
