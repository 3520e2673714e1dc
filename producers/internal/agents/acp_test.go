package agents

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"nightledger.example/ledger/internal/config"
)

func TestWhatAnACPAgentIsGranted(t *testing.T) {
	dir, scratch := t.TempDir(), t.TempDir()
	plain, boxed := config.Agent{}, config.Agent{Mounts: map[string]string{config.WorkdirMark: "/box"}}
	for _, c := range []struct {
		agent config.Agent
		call  string
		want  bool
	}{
		{plain, `"kind":"edit","locations":[{"path":"DIR/new/a"}]`, true},
		{plain, `"kind":"edit","locations":[{"path":"SCRATCH/1.result.json"}]`, true},
		{plain, `"kind":"edit","rawInput":{"file_path":"a"}`, true},
		{plain, `"locations":[{"path":"a"}]`, true},
		{plain, `"kind":"search","rawInput":"a text"`, true},
		{plain, `"kind":"think"`, true},
		{plain, `"kind":"edit"`, false},
		{plain, `"kind":"move","locations":[{"path":"a"},{"path":"../b"}]`, false},
		{plain, `"kind":"move","locations":[{"path":"a"}],"rawInput":{"destination":"../b"}`, false},
		{plain, `"kind":"edit","locations":[{"path":"a"}],"content":[{"type":"diff","path":"../b"}]`, false},
		{plain, `"kind":"read","rawInput":{"paths":["a","../b"]}`, false},
		{plain, `"kind":"read","locations":[{"path":"~/.ssh/config"}]`, false},
		{plain, `"kind":"edit","locations":[{"path":"file:///etc/hosts"}]`, false},
		{plain, `"kind":"other","rawInput":{"path":"README.md"}`, false},
		{plain, `"kind":"fetch","rawInput":{"url":"https://example.com"}`, false},
		{plain, `"kind":"switch_mode"`, false},
		{plain, `"kind":"execute","title":"cat a","locations":[{"path":"a"}]`, false},
		{plain, `"kind":"execute","title":"make test"`, true},
		{plain, `"kind":"execute","title":"make test; make deploy"`, false},
		{plain, `"kind":"execute","title":"make test","rawInput":{"command":"make deploy"}`, false},
		{plain, `"kind":"execute","rawInput":{"command":"make test","cwd":".."}`, false},
		{config.Agent{Allow: []string{"execute"}}, `"kind":"execute","title":"make deploy"`, true},
		{config.Agent{Allow: []string{"other"}}, `"kind":"newly_invented"`, true},
		{config.Agent{Allow: []string{"read"}}, `"kind":"read","locations":[{"path":"../b"}]`, true},
		{config.Agent{Allow: []string{"read"}}, `"kind":"edit","locations":[{"path":"../b"}]`, false},
		{boxed, `"kind":"edit","locations":[{"path":"/box/sub/a"}]`, true},
		{boxed, `"kind":"edit","locations":[{"path":"/box2/a"}]`, false},
		{boxed, `"kind":"edit","locations":[{"path":"/box/../` + filepath.Base(dir) + `/a"}]`, false},
	} {
		run := acpRun{programRun: newProgramRun(c.agent, nil, Request{Dir: dir, Scratch: scratch, Checks: []string{"make lint\nmake test"}})}
		var call acpToolCall
		fields := strings.NewReplacer("DIR", filepath.ToSlash(dir), "SCRATCH", filepath.ToSlash(scratch)).Replace(c.call)
		if err := json.Unmarshal([]byte("{"+fields+"}"), &call); err != nil {
			t.Fatal(err)
		}
		if refusal := run.judgeCall(call); (refusal == nil) != c.want {
			t.Errorf("%s, with %v allowed: got the refusal %+v", c.call, c.agent.Allow, refusal)
		}
	}
}

func TestACPTokensAreCountedOnce(t *testing.T) {
	// Each has read 100 tokens, 40 of them cached, and written 30, 10 of them thinking.
	for agent, tokens := range map[string]acpTokens{
		"gemini-cli":       {InputTokens: 100, CachedReadTokens: 40, OutputTokens: 20, ThoughtTokens: 10, TotalTokens: 120},
		"Claude's adapter": {InputTokens: 60, CachedReadTokens: 30, CachedWriteTokens: 10, OutputTokens: 30, TotalTokens: 130},
		"Codex's adapter":  {InputTokens: 60, CachedReadTokens: 40, OutputTokens: 30, ThoughtTokens: 10, TotalTokens: 130},
		"all apart":        {InputTokens: 60, CachedReadTokens: 40, OutputTokens: 20, ThoughtTokens: 10, TotalTokens: 130},
	} {
		if input, output := tokens.billed(agent); input != 100 || output != 30 {
			t.Errorf("%s: got %d and %d", agent, input, output)
		}
	}
}

func TestAResumedACPRunCountsOnlyItsOwnCost(t *testing.T) {
	for name, c := range map[string]struct {
		agent         string
		before, after *float64
	}{
		"the session's total":            {after: new(1.5)},
		"a count that began anew":        {after: new(0.5)},
		"a total that was replayed":      {before: new(2.0), after: new(2.5)},
		"Claude's adapter, as it counts": {agent: claudeAdapter, after: new(0.5)},
	} {
		earlier := 1.0
		if c.agent != "" {
			earlier = 0.25
		}
		run := acpRun{turn: &acpTurn{costUSD: c.after, costBeforeUSD: c.before}}
		run.request.Session = &Session{Used: Usage{CostUSD: earlier}}
		run.outcome.resumed = true
		run.outcome.agent.AgentInfo.Name = c.agent
		if got := run.usage().CostUSD; got != 0.5 {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
