package agents

import "testing"

func TestAResumedRunCountsOnlyItsOwnUsage(t *testing.T) {
	earlier := &Session{ID: "s", Used: Usage{InputTokens: 100, OutputTokens: 10, CostUSD: 0.5}}
	const claude = `{"type":"result","subtype":"success","session_id":"s","usage":{"input_tokens":300,"output_tokens":30},`
	for name, c := range map[string]struct {
		output string
		usd    float64
	}{
		"Claude Code's totals":          {claude + `"total_cost_usd":1.5,"modelUsage":{"m":{"inputTokens":400,"outputTokens":40}}}`, 1},
		"Claude Code before 2.1.277":    {claude + `"total_cost_usd":1,"modelUsage":{"m":{"inputTokens":300,"outputTokens":30}}}`, 1},
		"a wrapper without modelUsage":  {claude + `"total_cost_usd":1.5}`, 1},
		"Codex's totals":                {`{"type":"thread.started","thread_id":"s"}` + "\n" + `{"type":"turn.completed","usage":{"input_tokens":400,"output_tokens":40}}`, 0},
		"Codex in a thread of its own":  {`{"type":"thread.started","thread_id":"new"}` + "\n" + `{"type":"turn.completed","usage":{"input_tokens":300,"output_tokens":30}}`, 0},
		"Gemini CLI's figures of a run": {`{"type":"init","session_id":"s"}` + "\n" + `{"type":"result","status":"success","stats":{"input_tokens":300,"output_tokens":30}}`, 0},
	} {
		var r Reader
		_, _ = r.Write([]byte(c.output))
		resumed := *earlier
		if c.usd == 0 {
			resumed.Used.CostUSD = 0
		}
		if got := r.Parsed().usageSince(&resumed); got.InputTokens != 300 || got.OutputTokens != 30 || got.CostUSD != c.usd {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestOnlyAPlainIDIsResumed(t *testing.T) {
	var none *Session
	if s := none.After(Result{Session: "--dangerously-skip-permissions"}); s != nil {
		t.Errorf("got %+v", s)
	}
	run := Result{Session: "s", Usage: Usage{InputTokens: 1}}
	if s := none.After(run).After(Result{}).After(run); s == nil || s.Used.InputTokens != 2 {
		t.Errorf("got %+v", s)
	}
}
