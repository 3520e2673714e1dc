package wording

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/projectors/verdict"
)

var update = flag.Bool("update", false, "rewrite the scenarios' messages")

// A scenario is a "# title", a line for each event, and under "----" the verdict's
// code and its message in both languages. An event is "HH:MM run type data"; a
// probe has seen every event above it.
func TestScenarios(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txt")
	seen := map[events.Code]bool{}
	for _, path := range paths {
		want, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for scenario := range strings.SplitSeq(strings.TrimSpace(string(want)), "\n\n") {
			given, _, _ := strings.Cut(scenario, "\n----")
			all := parseEvents(t, given)
			v := verdict.Judge(all, all[len(all)-1].Time)
			seen[v.Code] = true
			earlier := events.Note{Topic: events.TopicUntold, Subject: "2025-12-31", Reason: events.Reason(v.Code)}
			if line := In(text.Japanese).Note(earlier); v.Level != events.LevelOK && strings.Contains(line, string(v.Code)) {
				t.Errorf("the notice about an earlier night shows the raw code: %s", line)
			}
			got = append(got, fmt.Sprintf("%s\n---- %s %s\n%s\n%s", given, v.Level, v.Code,
				In(text.English).Report("desk", "2026-01-01", v).Text(), In(text.Japanese).Report("desk", "2026-01-01", v).Text()))
		}
		if all := strings.Join(got, "\n\n") + "\n"; *update {
			if err := os.WriteFile(path, []byte(all), 0o600); err != nil {
				t.Fatal(err)
			}
		} else if diff := cmp.Diff(string(want), all); diff != "" {
			t.Errorf("%s:\n%s", path, diff)
		}
	}
	const codes = 22
	if len(seen) != codes {
		t.Errorf("the scenarios reach %d codes of %d: %v", len(seen), codes, seen)
	}
}

func parseEvents(t *testing.T, given string) (all []events.Event) {
	for line := range strings.Lines(given) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := append(strings.SplitN(strings.TrimSpace(line), " ", 4), "{}")
		// Defaults come first, so that the line's own keys win.
		defaults := map[string]string{
			"manifest": `"deadline":"2026-01-01T07:30:00+09:00","options":{"todo":"todo.md","timeout_ms":2100000}`,
			"spawn":    `"source":"night","agent":"claude"`, "exit": `"source":"night","agent":"claude"`, "deferred": `"source":"night","agent":"claude"`,
			"probe": `"start":"2026-01-01T00:30:00+09:00"`,
		}[fields[2]]
		if fields[2] == "probe" && len(all) > 0 {
			defaults += fmt.Sprintf(`,"after":%q`, all[len(all)-1].ID)
		}
		data := strings.NewReplacer("{,", "{", ",}", "}").Replace("{" + defaults + "," + fields[3][1:])
		var e events.Event
		err := json.Unmarshal(fmt.Appendf(nil, `{"v":1,"id":%q,"time":"2026-01-01T%s:00+09:00","type":%q,"host":"desk","night":"2026-01-01","run":%q,"data":%s}`,
			events.NewID(), fields[0], fields[2], fields[1], data), &e)
		if _, unknown := e.Data.(events.Unknown); err != nil || unknown && fields[2] != "comet" {
			t.Fatalf("%s: %v", line, err)
		}
		all = append(all, e)
	}
	return all
}

func TestAHugeNightStillMakesAShortMessage(t *testing.T) {
	v := events.Verdict{Code: events.CodeNoResults, Counts: events.Counts{Planned: 1000, Failure: 1000}}
	for i := range 600 {
		v.Items = append(v.Items, events.Outcome{Title: "item", Status: events.StatusFailure, Detail: time.Duration(i).String()})
	}
	if lines := In(text.English).Report("desk", "2026-01-01", v).Evidence; len(lines) != 12 || !strings.Contains(lines[10], "990 more") {
		t.Errorf("got %q", lines)
	}
}
