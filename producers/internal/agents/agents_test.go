package agents

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

func read(stdout string) ParsedOutput {
	var r Reader
	for piece := range slices.Chunk([]byte(stdout), 97) {
		_, _ = r.Write(piece)
	}
	return r.Parsed()
}

func capture(t *testing.T, name string) string {
	t.Helper()
	raw, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(raw)
}

// The cases are model-labelled; each names where its wording was seen.
func TestErrorsAreClassified(t *testing.T) {
	for line := range strings.Lines(capture(t, "errors.jsonl")) {
		var c struct {
			ID, Agent, Stream, Text, TZ, Want string
			Exit, HTTP                        int
			Now, Until                        time.Time
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		zone, _ := time.LoadLocation(c.TZ)
		got := Failure{Reason: "none"}
		out := Output{Stdout: text.Plain(c.Text)}
		if c.Stream == "stderr" {
			out = Output{Stderr: out.Stdout}
		}
		if c.HTTP != 0 {
			got = *ask(t, c.Now.In(zone), c.HTTP, c.Text).Failure
		} else if r := read(out.Stdout); c.Exit != 0 || r.Error != "" {
			got = r.Failure(out, c.Now.In(zone))
		}
		if got.Reason == events.ReasonError {
			got.Reason = "none"
		}
		if c.Want != "limit" {
			c.Until = time.Time{}
		}
		if c.Want == "limit" && c.Until.IsZero() {
			c.Until = c.Now.Add(24 * time.Hour)
		}
		// Codex cuts off the seconds.
		if string(got.Reason) != c.Want || !got.Until.Equal(c.Until) && (c.Agent != "codex" || got.Until.Sub(c.Until) != 59*time.Second) {
			t.Errorf("%s: got %s until %v, want %s until %v", c.ID, got.Reason, got.Until, c.Want, c.Until)
		}
	}
}

func TestPlainProseIsNoError(t *testing.T) {
	for _, stdout := range []string{
		"FAIL test_profile: expected 200, got 401 Unauthorized", "I could not finish the usage limit reached banner", "ECONNREFUSED 127.0.0.1:5432",
		"You have a failing test: expected 'insufficient balance'",
	} {
		if got := read(stdout).Failure(Output{Stdout: stdout}, time.Time{}); got.Reason != events.ReasonError || got.Text != stdout {
			t.Errorf("%q: %+v", stdout, got)
		}
	}
}

func TestTokensAreCountedWhenNoResultComes(t *testing.T) {
	message := func(id string) string {
		return `{"type":"assistant","message":{"id":"` + id + `","usage":{"input_tokens":100,"output_tokens":7}}}` + "\n"
	}
	if got := read(message("a") + message("a") + message("b")); got.InputTokens != 200 || got.OutputTokens != 14 {
		t.Errorf("got %+v", got)
	}
}

func TestSubagentsTokensAreCounted(t *testing.T) {
	got := read(`{"type":"result","usage":{"input_tokens":100,"output_tokens":7},"modelUsage":{` +
		`"main":{"inputTokens":100,"outputTokens":7},"small":{"inputTokens":1,"cacheReadInputTokens":20,"cacheCreationInputTokens":300,"outputTokens":50}}}`)
	if got.InputTokens != 421 || got.OutputTokens != 57 {
		t.Errorf("got %+v", got)
	}
}

func TestClaudeNamesAFailureWhateverItsWords(t *testing.T) {
	for _, c := range []struct {
		name, subtype string
		want          events.Reason
	}{
		{"authentication_failed", "success", events.ReasonAuth},
		{"oauth_org_not_allowed", "success", events.ReasonAuth},
		{"billing_error", "success", events.ReasonLimit},
		{"server_error", "success", events.ReasonTransient},
		{"overloaded", "success", events.ReasonTransient},
		{"model_not_found", "success", events.ReasonError},
		{"server_error", "error_max_turns", events.ReasonError},
	} {
		r := read(fmt.Sprintf(`{"type":"assistant","error":%q}`+"\n"+`{"type":"result","subtype":%q,"is_error":true,"result":"new words"}`, c.name, c.subtype))
		if got := r.Failure(Output{}, noon).Reason; got != c.want {
			t.Errorf("%v: got %s", c, got)
		}
	}
}

func TestCapturesOfTheRealCLIs(t *testing.T) {
	now := time.Date(2026, 12, 25, 18, 34, 0, 0, time.FixedZone("", 9*3600))
	want := map[string]events.Reason{}
	for reason, names := range map[events.Reason]string{
		"":                     "success tool patch flaky warn background claude/empty codex/empty codex/tool-denied",
		events.ReasonBlocked:   "tool-denied patch-denied",
		events.ReasonLimit:     "429 429-json 429-text 429-week 429-nextyear 429-midrun 429-color 429-free 429-team 429-today 429-reset credit",
		events.ReasonAuth:      "401 401-oauth no-auth",
		events.ReasonTransient: "429-apikey 429-rpm 500 server-down",
		events.ReasonError:     "context max-budget max-turns gemini/empty blocked",
	} {
		for name := range strings.FieldsSeq(names) {
			want[name] = reason
		}
	}
	codes, _ := fs.Glob(os.DirFS("testdata"), "*/*.rc")
	for _, code := range codes {
		name := strings.TrimSuffix(code, ".rc")
		stdout, _ := os.ReadFile("testdata/" + name + ".stdout")
		stderr, _ := os.ReadFile("testdata/" + name + ".stderr")
		r, got := read(string(stdout)), events.Reason("")
		if r.Error != "" || strings.TrimSpace(capture(t, code)) != "0" {
			got = r.Failure(Output{Stdout: string(stdout), Stderr: text.Plain(string(stderr))}, now).Reason
		} else if len(r.Denied) > 0 {
			got = events.ReasonBlocked
		}
		reason, known := want[name]
		if !known {
			reason, known = want[path.Base(name)]
		}
		if !known || got != reason || r.Plain != (name == "claude/429-text") {
			t.Errorf("%s: reason %q, want %q; %+v", name, got, reason, r)
		}
	}
	if len(codes) < 50 {
		t.Errorf("only %d captures", len(codes))
	}
}

func TestWhatASessionUsed(t *testing.T) {
	for name, want := range map[string]string{
		"codex/tool":  "MOCK_OK 2000 40 1 01a2ac8d-7f0d-7ca1-8ba6-32fba91a80f9",
		"gemini/tool": "MOCK_OK 2000 40 2 5f81e5f9-991f-4826-84bd-00708b7104f8",
	} {
		r := read(capture(t, name+".stdout"))
		if got := fmt.Sprintln(r.Reply, r.InputTokens, r.OutputTokens, r.Turns, r.SessionID); got != want+"\n" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestReconnectingIsNoProgress(t *testing.T) {
	var r Reader
	var pulses []Pulse
	for line := range strings.Lines(capture(t, "codex/server-down.stdout")) {
		_, _ = r.Write([]byte(line))
		pulses = append(pulses, r.Pulse())
	}
	if len(slices.Compact(pulses)) != 2 || !strings.Contains(r.Parsed().Notice, "waiting for network") {
		t.Errorf("got %+v", pulses)
	}
}

func TestOtherJSONIsPlainText(t *testing.T) {
	for _, line := range []string{`{"type":"message","text":"done"}`, `{"answer":42}`, `{"type":"item"}`} {
		if r := read(line); r.Structured || !r.Plain {
			t.Errorf("%s: %+v", line, r)
		}
	}
}

func TestTwoResultsAddUpAndOnlyTheLastLingers(t *testing.T) {
	var r Reader
	var lingering []int
	for i, line := range slices.Collect(strings.Lines(capture(t, "claude/background.stdout"))) {
		_, _ = r.Write([]byte(line))
		if r.Pulse().Lingering && strings.Contains(line, `"total_cost_usd"`) {
			lingering = append(lingering, i)
		}
	}
	if got := r.Parsed(); len(lingering) != 1 || got.CostUSD != 0.0132 || got.InputTokens != 3000 || got.OutputTokens != 60 {
		t.Errorf("lingering at %v; %+v", lingering, got)
	}
}

func TestAPathInsideJSONIsUnescaped(t *testing.T) {
	got := read(`{"type":"result","result":"see C:\\work\\\u591c.result.json now"}`).Mentions
	if !slices.Equal(got, []string{`see C:\work\夜.result.json`}) {
		t.Errorf("got %q", got)
	}
}
