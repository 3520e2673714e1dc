package agents

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"nightledger.example/ledger/internal/config"
)

func TestWhatAnACPAgentIsGranted(t *testing.T) {
	dir, scratch := filepath.Join(t.TempDir(), "{work}"), t.TempDir()
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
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
		{plain, `"kind":"move","rawInput":{"source":"a","target":"/outside/x"}`, false},
		{plain, `"kind":"move","rawInput":{"path":"a","dst":"../x"}`, false},
		{plain, `"kind":"move","locations":[{"path":"a"}],"rawInput":{"from":"a","to":"/outside/x"}`, false},
		{plain, `"kind":"move","locations":[{"path":"a"}],"rawInput":{"old":"a","new":"/outside/x"}`, false},
		{plain, `"kind":"move","rawInput":{"from":"a","to":"b/c"}`, true},
		{plain, `"kind":"edit","locations":[{"path":"a"}],"rawInput":{"from":"a","to":"/outside/x"}`, false},
		{plain, `"kind":"edit","rawInput":{"path":"a","saveAs":"/outside/x"}`, false},
		{plain, `"kind":"edit","rawInput":{"edits":[{"path":"a"},{"path":"/outside/x"}]}`, false},
		{plain, `"kind":"edit","locations":[{"path":"a"}],"rawInput":{"changes":{"DIR/a":{"update":{"move_path":"/outside/x"}}}}`, false},
		{plain, `"kind":"edit","locations":[{"path":"a"}],"rawInput":{"changes":{"/outside/x":{"add":{"content":"x"}}}}`, false},
		{plain, `"kind":"edit","locations":[{"path":"a"}],"rawInput":{"changes":{"DIR/a":{"update":{"unified_diff":"/x","move_path":null}}}}`, true},
		{plain, `"kind":"edit","rawInput":{"file_path":"a","content":"/usr/bin/env","edits":[{"old_string":"../x","new_string":"~/x"}]}`, true},
		{plain, `"kind":"edit","rawInput":{"path":"a","from":"/api/v1","to":"/api/v2","pattern":"/api/*","link":"https://example.com/"}`, true},
		{plain, `"kind":"edit","rawInput":{"path":"a","content":{"root":"/"},"cells":[{"source":"// a note"},{"source":"/a\n/b"}]}`, true},
		{plain, `"kind":"edit","locations":[{"path":"~$a.docx"},{"path":"routes/$id/{a,b}.ts"}]`, true},
		{plain, `"kind":"edit","locations":[{"path":"file:/outside/x"}]`, false},
		{plain, `"kind":"edit","locations":[{"path":"~root/x"}]`, false},
		{plain, `"kind":"edit","locations":[{"path":"$HOME/x"}]`, false},
		{plain, `"kind":"edit","locations":[{"path":" /outside/x"}]`, false},
		{plain, `"kind":"search","rawInput":{"pattern":"/outside/**"}`, false},
		{plain, `"kind":"search","rawInput":{"glob":"../../**"}`, false},
		{plain, `"kind":"search","rawInput":{"glob":"**/../*"}`, false},
		{plain, `"kind":"search","rawInput":{"pattern":"{src,/outside}/*.go"}`, false},
		{plain, `"kind":"search","rawInput":{"pattern":"DIR/src/**/*.{go,md}"}`, true},
		{plain, `"kind":"search","rawInput":{"pattern":"/api/.*","path":"src","glob":"*.go"}`, true},
		{plain, `"kind":"search","rawInput":{"pattern":"/* TODO","query":"../x"}`, true},
		{plain, `"kind":"search","rawInput":{"pattern":"/outside/*secret*","path":"src"}`, false},
		{plain, `"kind":"search","rawInput":{"pattern":"/api/.*.json","path":"src"}`, true},
		{plain, `"kind":"search","rawInput":{"pattern":"https*://example","path":"src"}`, true},
		{plain, `"kind":"search","rawInput":{"pattern":" **kwargs","path":"src"}`, true},
		{plain, `"kind":"search","rawInput":{"pattern":"/*eslint","path":"src"}`, true},
		{plain, `"kind":"read","locations":[{"path":"DIR/a"}]`, true},
		{plain, `"kind":"edit","rawInput":{"path":"a","target":"    return 1","insert":"//TODO","anchor":"/health"}`, true},
		{plain, `"kind":"edit","rawInput":{"path":"a","target":"/outside/x"}`, false},
		{plain, `"kind":"think","rawInput":{"todos":[{"target":"/api/users"}]}`, true},
		{plain, `"kind":"execute","title":"make test","rawInput":{"command":["sh","-c","make deploy"]}`, false},
		{plain, `"kind":"execute","title":"make test","rawInput":{"cmd":"make deploy"}`, false},
		{plain, `"kind":"execute","title":"make test","rawInput":{"script":"make deploy"}`, false},
		{plain, `"kind":"execute","title":"make test","rawInput":"make deploy"`, false},
		{plain, `"kind":"execute","rawInput":{"command":"make test","args":["deploy"]}`, false},
		{plain, `"kind":"execute","rawInput":{"command":["./sh","-c","make test"]}`, false},
		{plain, `"kind":"execute","title":"make test","rawInput":{}`, true},
		{plain, `"kind":"execute","title":"Run","rawInput":{"command":["make","test"]}`, true},
		{plain, `"kind":"execute","title":"Run","rawInput":{"command":["/bin/bash","-lc","make test"],"cwd":"DIR"}`, true},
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

func TestAnACPPathThatLooksLikeAGlobIsAlsoReadAsItIs(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a link needs a privilege")
	}
	dir := t.TempDir()
	if err := os.Symlink(t.TempDir(), filepath.Join(dir, "{{name}}")); err != nil {
		t.Fatal(err)
	}
	run := acpRun{programRun: newProgramRun(config.Agent{}, nil, Request{Dir: dir, Scratch: t.TempDir()})}
	if run.judgeCall(acpToolCall{Kind: "delete", Locations: []struct{ Path string }{{"{{name}}/x"}}}) == nil {
		t.Error("a path through a link to the outside was granted")
	}
}

func TestWhichACPUpdatesAreProgress(t *testing.T) {
	turn := &acpTurn{log: acpLog{file: io.Discard}}
	turn.prompted = true
	for _, c := range []struct {
		update string
		want   int
	}{
		{`"plan","entries":[{"content":"a"}]`, 1},
		{`"plan","entries":[{"content":"b"}]`, 2},
		{`"usage_update","used":1`, 3},
		{`"usage_update","used":1`, 3},
		{`"session_info_update","updatedAt":"now"`, 3},
	} {
		_, _ = fmt.Fprintf(&acpStream{turn: turn}, `{"method":"session/update","params":{"update":{"sessionUpdate":%s}}}`+"\n", c.update)
		if turn.progress != c.want {
			t.Errorf("%s: got %d", c.update, turn.progress)
		}
	}
}

func TestLoginPrompts(t *testing.T) {
	for line, want := range map[string]bool{
		"Please log in. Enter code:": true,
		"Opening authentication page in your browser. Do you want to continue?": true,
		"Enter your API key:":        true,
		"Loaded cached credentials.": false,
		"Logged in as someone":       false,
		"Usage: agent [login|run]":   false,
	} {
		if loginPrompt().MatchString(line) != want {
			t.Errorf("%q: want %t", line, want)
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
