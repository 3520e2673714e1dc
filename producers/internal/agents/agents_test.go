package agents

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/text"
)

func read(stdout string) Reading {
	var r Reader
	for piece := range slices.Chunk([]byte(stdout), 97) {
		_, _ = r.Write(piece)
	}
	return r.Reading()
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
func TestErrorsAreToldApart(t *testing.T) {
	for line := range strings.Lines(capture(t, "claude-errors.jsonl")) {
		var c struct {
			ID, Text, TZ, Want string
			Exit               int
			Now, Until         time.Time
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		zone, _ := time.LoadLocation(c.TZ)
		got := Trouble{Reason: "none"}
		if r := read(c.Text); c.Exit != 0 || r.Error != "" {
			if got = r.Trouble(text.Plain(c.Text), "", c.Now.In(zone)); got.Reason == events.ReasonError {
				got.Reason = "none"
			}
		}
		if c.Want == "limit" && c.Until.IsZero() {
			c.Until = c.Now.Add(24 * time.Hour)
		}
		if string(got.Reason) != c.Want || !got.Until.Equal(c.Until) {
			t.Errorf("%s: got %s until %v, want %s until %v", c.ID, got.Reason, got.Until, c.Want, c.Until)
		}
	}
}

func TestPlainProseIsNoError(t *testing.T) {
	for _, stdout := range []string{
		"FAIL test_profile: expected 200, got 401 Unauthorized", "I could not finish the usage limit reached banner", "ECONNREFUSED 127.0.0.1:5432",
	} {
		if got := read(stdout).Trouble(stdout, "", time.Time{}); got.Reason != events.ReasonError || got.Text != stdout {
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

func TestCapturesOfTheRealCLI(t *testing.T) {
	now := time.Date(2026, 12, 25, 9, 34, 0, 0, time.UTC)
	for reason, names := range map[events.Reason]string{
		"":                     "success tool tool-denied warn empty background",
		events.ReasonLimit:     "429 429-json 429-text 429-week 429-nextyear 429-midrun credit",
		events.ReasonAuth:      "401 401-oauth no-auth",
		events.ReasonTransient: "429-apikey 429-rpm 500 server-down",
		events.ReasonError:     "context max-budget max-turns",
	} {
		for name := range strings.FieldsSeq(names) {
			stdout := capture(t, "claude/"+name+".stdout")
			r, got := read(stdout), events.Reason("")
			if r.Error != "" || strings.TrimSpace(capture(t, "claude/"+name+".rc")) != "0" {
				got = r.Trouble(stdout, "", now).Reason
			}
			if got != reason || r.Plain != (name == "429-text") || (len(r.Denied) > 0) != (name == "tool-denied") {
				t.Errorf("%s: reason %q, want %q; %+v", name, got, reason, r)
			}
		}
	}
}

func TestTwoResultsAddUpAndOnlyTheLastLingers(t *testing.T) {
	var r Reader
	var lingering []int
	for i, line := range slices.Collect(strings.Lines(capture(t, "claude/background.stdout"))) {
		if _, _ = r.Write([]byte(line)); r.Pulse().Lingering && strings.Contains(line, `"total_cost_usd"`) {
			lingering = append(lingering, i)
		}
	}
	if got := r.Reading(); len(lingering) != 1 || got.CostUSD != 0.0132 || got.InputTokens != 3000 || got.OutputTokens != 60 {
		t.Errorf("lingering at %v; %+v", lingering, got)
	}
}

func TestAPathInsideJSONIsUnescaped(t *testing.T) {
	got := read(`{"type":"result","result":"see C:\\work\\\u591c.result.json now"}`).Mentions
	if !slices.Equal(got, []string{`see C:\work\夜.result.json`}) {
		t.Errorf("got %q", got)
	}
}

func TestClaudesCommand(t *testing.T) {
	dir := t.TempDir()
	for _, version := range []string{"2.9.1", "2.10.0"} {
		if err := os.WriteFile(filepath.Join(dir, "claude-"+version), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("AGENT_CLI", "")
	t.Setenv(claudeKey, "a-key")
	t.Setenv("HOOK_URL", "a-url")
	agent := config.Agent{Kind: config.KindClaude, Command: []string{filepath.Join(dir, "claude-*")}, Model: "sonnet", MaxBudgetUSD: 2.5}
	for _, agent.APIBilling = range []bool{false, true} {
		argv, env, err := Command(agent, &config.Config{Private: []string{"HOOK_URL"}})
		want := filepath.Join(dir, "claude-2.10.0") + " -p --output-format stream-json --verbose --permission-mode auto --model sonnet --max-budget-usd 2.5"
		if err != nil || strings.Join(argv, " ") != want {
			t.Errorf("got %v, %v", argv, err)
		}
		if slices.Contains(env, claudeKey+"=a-key") != agent.APIBilling || slices.Contains(env, "HOOK_URL=a-url") {
			t.Errorf("with API billing %v, the wrong variables were passed on", agent.APIBilling)
		}
	}
}
