//go:build outside

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"nightledger.example/ledger/events"
)

// outside returns a program that .ci/run installs. It is never looked for on PATH,
// where the user's own, logged-in copy may be.
func outside(t *testing.T, variable string) string {
	path := os.Getenv(variable)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%s must name the program: %v", variable, err)
	}
	return path
}

var (
	taskFile   = regexp.MustCompile(`Create (\w+\.txt)`)
	resultFile = regexp.MustCompile(`Write this JSON to (.+?\.result\.json)`)
)

// model plays the Messages API: it has the task's file written, then the result
// file that the prompt names, and then says that it is done.
func model(repo string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		raw, _ := io.ReadAll(r.Body)
		if r.URL.Path != "/v1/messages" {
			http.NotFound(w, r)
			return
		}
		block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":"All done."}`, "end_turn"
		task, result := taskFile.FindSubmatch(raw), resultFile.FindSubmatch(raw)
		if step := strings.Count(string(raw), `"type":"tool_result"`); task != nil && result != nil && step < 2 {
			path, content := filepath.Join(repo, string(task[1])), "made overnight\n"
			if step == 1 {
				path, content = string(result[1]), fmt.Sprintf(`{"completed": true, "summary": "wrote %s"}`, task[1])
			}
			input, _ := json.Marshal(struct {
				Path    string `json:"file_path"`
				Content string `json:"content"`
			}{path, content})
			quoted, _ := json.Marshal(string(input))
			block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":"Write","input":{}}`, step)
			delta, stop = `{"type":"input_json_delta","partial_json":`+string(quoted)+`}`, "tool_use"
		}
		var request struct{ Model string }
		_ = json.Unmarshal(raw, &request)
		w.Header().Set("Content-Type", "text/event-stream")
		for _, e := range [][2]string{
			{"message_start", fmt.Sprintf(`,"message":{"id":"msg_%s","type":"message","role":"assistant","model":%q,"content":[],"usage":{"input_tokens":1000,"output_tokens":1}}`, events.NewID(), request.Model)},
			{"content_block_start", `,"index":0,"content_block":` + block},
			{"content_block_delta", `,"index":0,"delta":` + delta},
			{"content_block_stop", `,"index":0`},
			{"message_delta", `,"delta":{"stop_reason":"` + stop + `"},"usage":{"output_tokens":20}`},
			{"message_stop", ""},
		} {
			_, _ = fmt.Fprintf(w, "event: %[1]s\ndata: {\"type\":%[1]q%[2]s}\n\n", e[0], e[1])
		}
	}
}

func claudeSite(t *testing.T, api func(repo string) http.HandlerFunc) (s *site, repo string) {
	s, repo = newSite(t, t.TempDir()), t.TempDir()
	mock := httptest.NewServer(api(repo))
	t.Cleanup(mock.Close)
	s.env = append(s.env, "AGENT_CLI=", "ANTHROPIC_BASE_URL="+mock.URL, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "TMPDIR="+t.TempDir())
	s.write("secrets.env", "CLAUDE_CODE_OAUTH_TOKEN=dummy-token")
	s.settings(fmt.Sprintf("[night]\ntimeout = '3m'\ntodo = %q\n[agents.claude]\ncommand = [%q]\nmax_budget_usd = 5",
		filepath.Join(repo, "HANDOFF.md"), outside(t, "LEDGER_TEST_CLAUDE")))
	s.must(os.WriteFile(filepath.Join(repo, "HANDOFF.md"), []byte("## 残TODO\n1. **Create one.txt**\n2. **Create two.txt**\n"), 0o600))
	s.must(exec.Command("git", "init", "-q", repo).Run())
	return s, repo
}

func TestOutsideClaudeCodeWorksThroughANight(t *testing.T) {
	s, repo := claudeSite(t, model)
	t.Log(s.ledger("run"))
	status, err := exec.Command("git", "-C", repo, "status", "--porcelain").Output()
	if string(status) != "?? HANDOFF.md\n?? one.txt\n?? two.txt\n" {
		t.Errorf("the work tree is %q: %v", status, err)
	}
	exits := bodies[events.Exit](s)
	for i, name := range []string{"one.txt", "two.txt"} {
		if e := exits[i]; e.Status != events.StatusSuccess || e.Summary != "wrote "+name || e.InputTokens != 3000 || e.OutputTokens != 60 || e.CostUSD <= 0 || e.SessionID == "" {
			t.Errorf("got %+v", e)
		}
	}
	if s.told("complete"); !strings.HasPrefix(s.hook.received()[0].Text, "✅") || !strings.Contains(s.hook.received()[0].Text, "Cost: $0.0") {
		t.Errorf("got %+v", s.hook.received())
	}
}

func TestOutsideClaudeCodeMeetsAUsageLimitOnce(t *testing.T) {
	const reset = 4102444800 // 2100-01-01, in the future on any clock
	s, _ := claudeSite(t, func(string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("anthropic-ratelimit-unified-status", "rejected")
			w.Header().Set("anthropic-ratelimit-unified-reset", fmt.Sprint(reset))
			w.Header().Set("anthropic-ratelimit-unified-representative-claim", "five_hour")
			http.Error(w, `{"type":"error","error":{"type":"rate_limit_error","message":"limit"}}`, http.StatusTooManyRequests)
		}
	})
	t.Log(s.ledger("run"))
	deferred := bodies[events.Deferred](s)
	if s.told("deferred"); len(bodies[events.Spawn](s)) != 1 || len(deferred) != 2 || deferred[1].Until.Unix() != reset {
		t.Errorf("got %+v", deferred)
	}
}

func TestOutsideAnExportOpensInJqAndDuckDB(t *testing.T) {
	const export = "testdata/v1/export.jsonl"
	for _, argv := range [][]string{
		{outside(t, "LEDGER_TEST_JQ"), "-r", `select(.type == "exit") | .data.status`, export},
		{outside(t, "LEDGER_TEST_DUCKDB"), "-list", "-noheader", "-c", "SELECT data->>'status' FROM read_json('" + export + "') WHERE type = 'exit' ORDER BY seq"},
	} {
		if out, err := exec.Command(argv[0], argv[1:]...).CombinedOutput(); string(out) != "success\nincomplete\nfailure\n" {
			t.Errorf("%s printed %q: %v", argv[0], out, err)
		}
	}
}
