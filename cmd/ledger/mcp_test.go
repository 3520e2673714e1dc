package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
)

// mcpClient talks to a `ledger mcp` process.
type mcpClient struct {
	*site
	session  *mcp.ClientSession
	progress chan string
}

func (s *site) connectMCP() mcpClient {
	c := mcpClient{site: s, progress: make(chan string, 100)}
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { c.progress <- r.Params.Message },
	})
	var err error
	c.session, err = client.Connect(s.Context(), &mcp.CommandTransport{Command: s.command("mcp")}, nil)
	s.must(err)
	s.Cleanup(func() { _ = c.session.Close() })
	return c
}

// call returns a tool's result as text, after "error: " if it failed.
func (c mcpClient) call(tool, arguments string) string {
	c.Helper()
	params := &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}
	params.SetProgressToken(tool)
	result, err := c.session.CallTool(c.Context(), params)
	c.must(err)
	said := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return "error: " + said
	}
	return said
}

// mcpResult has the fields of the results that the tests read.
type mcpResult struct {
	Level, Code, Patch, Transcript string
	NextOffset                     int `json:"next_offset"`
	Items                          []struct{ ID, Kind, Title, Status, Proof string }
}

// parts calls a tool until it has no more. arguments has a %d for the offset.
func (c mcpClient) parts(tool, arguments string) (all []mcpResult) {
	c.Helper()
	for offset := 0; offset > 0 || all == nil; offset = all[len(all)-1].NextOffset {
		said := c.call(tool, fmt.Sprintf(arguments, offset))
		var part mcpResult
		if json.Unmarshal([]byte(said), &part) != nil || len(said) > 40<<10 {
			c.Fatalf("%s gave %d bytes: %.300s", tool, len(said), said)
		}
		all = append(all, part)
	}
	return all
}

func TestAnAgentReadsTheMorningOverMCP(t *testing.T) {
	t.Parallel()
	s := newRepoSite(t, "", nil)
	s.write("todo.md", reviewTodo+"- Lock it\n  do write locked x\n  do write .env.local A=1\n  do say turning the key\n  do succeed\n- Break\n  do complain out of cheese\n  do exit 3")
	c := s.connectMCP()
	listed, err := c.session.ListTools(t.Context(), nil)
	s.must(err)
	var names []string
	for _, tool := range listed.Tools {
		names = append(names, fmt.Sprint(tool.Name, ":", tool.Annotations != nil && tool.Annotations.ReadOnlyHint, ":", tool.OutputSchema != nil))
	}
	if got := strings.Join(names, " "); got != "add:false:true delegate:false:true diff:true:true logs:true:true plan:true:true review:true:true status:true:true" {
		t.Errorf("got %s", got)
	}
	s.shows(c.call("status", `{}`), `"items":[]`, "!level")
	s.shows(c.call("logs", `{}`), "error: no agent has run yet")

	s.ledger("run")
	before := s.ledger("export")
	verdict, got := printed[app.StatusReport](s, "status").Verdict, c.parts("status", `{"offset": %d}`)[0]
	if got.Level != string(verdict.Level) || got.Code != string(verdict.Code) || len(got.Items) != 6 {
		t.Fatalf("got %+v, want %+v", got, verdict)
	}
	for i, want := range verdict.Items {
		if item := got.Items[i]; item.ID != want.ID || item.Status != string(want.Status) || item.Proof != string(want.Proof) {
			t.Errorf("got %+v, want %+v", item, want)
		}
	}
	s.shows(c.call("review", `{}`), `"kind":"question"`, "Which colour?", `"text":"made a"`, `"flags":["protected","secret"]`, "!Break")
	s.shows(c.call("status", `{}`), `secret: \"Lock it\"`)
	s.shows(c.call("plan", `{}`), `"title":"Break"`, `"left_out":"question"`)
	s.shows(c.call("diff", `{"item": "add a"}`), "+alpha", "!beta")
	s.shows(c.call("diff", `{"item": "Add"}`), "error: ", "fits several items")
	s.shows(c.call("logs", `{"item": "lock"}`), "turning the key", `"status":"success"`)
	s.shows(c.call("logs", `{}`), "out of cheese", `"status":"failure"`)
	if s.ledger("export") != before {
		t.Error("reading recorded something")
	}

	s.write("ledger.toml", "[night]\nworkers = 2")
	s.shows(c.call("status", `{}`), `"broken":`, "workers")
	s.shows(c.call("add", `{"title": "x"}`), "error: ", "workers")
}

func TestMCPResultsAreMaskedAndComeInParts(t *testing.T) {
	t.Parallel()
	const secret, keyLine = "a-secret-that-came-later", "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"
	var long, todo strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&long, "行 %d\n", i)
	}
	long.WriteString(secret + "\n" + strings.Repeat("wide ", 40000) + "\n")
	s := newRepoSite(t, "", map[string]string{"old": "-----BEGIN PRIVATE KEY-----\n" + keyLine + "\n-----END PRIVATE KEY-----\n" + long.String()})
	s.write("todo.md", "- Tidy "+secret+"\n  do print old\n  do remove old\n  do succeed used "+secret)
	s.ledger("run")
	c := s.connectMCP()
	s.write("secrets.env", "LATER_TOKEN="+secret)

	var patch, transcript string
	for _, part := range c.parts("diff", `{"item": "Tidy", "offset": %d}`) {
		patch += part.Patch
	}
	for _, part := range c.parts("logs", `{"item": "Tidy", "offset": %d}`) {
		transcript += part.Transcript
	}
	lines, _, _ := strings.Cut(long.String(), secret)
	if !strings.Contains(strings.ReplaceAll(patch, "\n-", "\n"), lines) || !strings.Contains(transcript, lines) {
		t.Error("the parts do not add up to the whole")
	}
	s.shows(patch+transcript+c.call("status", `{}`)+c.call("review", `{}`)+c.call("diff", `{"item": "`+secret+`"}`), "!"+secret, "!"+keyLine)

	for i := range 400 {
		fmt.Fprintf(&todo, "- Item %d %s\n", i, strings.Repeat("long ", 30))
	}
	s.write("todo.md", todo.String())
	count := 0
	for _, part := range c.parts("plan", `{"offset": %d}`) {
		for _, item := range part.Items {
			if !strings.HasPrefix(item.Title, fmt.Sprintf("Item %d ", count)) {
				t.Fatalf("item %d is %q", count, item.Title)
			}
			count++
		}
	}
	if count != 400 {
		t.Errorf("got %d items", count)
	}
}

func TestAnAgentQueuesAndDelegatesOverMCP(t *testing.T) {
	t.Parallel()
	s := newRepoSite(t, "", nil)
	c := s.connectMCP()
	s.shows(c.call("add", `{"title": "First", "body": "do write a 1\ndo succeed", "check": "inspect has a"}`), `"proposed":false`, "next `ledger run`")
	s.shows(c.call("add", `{"title": "First", "body": "do write a 1\ndo succeed", "check": "inspect has a"}`), "queued already")
	s.shows(c.call("add", `{"title": "Second", "body": "do write b 1\ndo succeed", "after": ["First"]}`), `"proposed":false`)
	for arguments, cause := range map[string]string{
		`{}`: "title", `{"title": 3}`: "title", `{"title": " "}`: "empty", `{"title": "x", "titel": "y"}`: "titel", `{"title": "x", "workdir": "no-such"}`: "no-such",
	} {
		s.shows(c.call("add", arguments), "error: ", cause)
	}
	const token = "ghp_0123456789abcdefghijklmnopqrstuvwxyz"
	if said := c.call("plan", `{"offset": "`+token+strings.Repeat(" x", 50_000)+`"}`); len(said) > 4<<10 || strings.Contains(said, token) || !strings.Contains(said, "offset") {
		t.Errorf("got %d bytes: %.200s", len(said), said)
	}
	s.ledger("run")
	if said := c.call("add", `{"title": "First", "body": "do write a 1\ndo succeed", "check": "inspect has a"}`); !strings.Contains(said, "would not run (finished)") || strings.Contains(said, "ledger run") {
		t.Errorf("for work that waits: %s", said)
	}
	if items := s.verdict().Items; len(items) != 2 || items[0].Proof != events.ProofProven || items[1].Status != events.StatusSuccess {
		t.Errorf("got %+v", items)
	}

	folder, _ := json.Marshal(filepath.Join(s.home, "app"))
	s.shows(c.call("delegate", `{"prompt": "Make it\ndo write made 1\ndo succeed it is made", "workdir": `+string(folder)+`}`), `"status":"success"`, "it is made")
	spawns := bodies[events.Spawn](s)
	if last := spawns[len(spawns)-1]; !s.exists("app/made")() || last.Origin != events.OriginInteractive || <-c.progress == "" {
		t.Errorf("got %+v", last)
	}
	s.shows(c.call("delegate", `{"prompt": "x", "timeout": "soon"}`), "error: timeout")
	s.shows(c.call("delegate", `{"prompt": "x", "agent": "nobody"}`), "error: agent: ", "nobody")
}

// An agent such as Codex starts its MCP servers without LEDGER_ITEM.
func TestWhileAnAgentRunsMCPOnlyProposes(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.write("todo.md", "- Wait\n  do write $LEDGER_HOME/began 1\n  do await "+filepath.Join(s.home, "go")+"\n  do succeed")
	night := s.start(nil, "run")
	s.until("the agent", s.exists("began"))
	c := s.connectMCP()
	s.shows(c.call("add", `{"title": "During", "check": "touch anything"}`), `"proposed":true`)
	folder, _ := json.Marshal(t.TempDir())
	s.shows(c.call("delegate", `{"prompt": "Make it\ndo succeed", "workdir": `+string(folder)+`}`), `"status":"success"`)
	s.write("go", "")
	_ = night.Wait()
	s.shows(c.call("add", `{"title": "Afterwards"}`), `"proposed":false`)
	proposals := printed[app.ReviewList](s, "review").Proposals
	if spawns := bodies[events.Spawn](s); len(proposals) != 1 || proposals[0].Title != "During" || spawns[1].Origin != events.OriginUnattended {
		t.Errorf("got %+v and %+v", proposals, spawns)
	}
}

func TestTheMCPServerOutlivesMalformedRequestsAndEndsWithItsClient(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.write("ledger.toml", "host = 'desk'\n[[notify]]\nurl = '${NOT_SET}'\n[agents.claude]\ncommand = ['agent']")
	server := s.command("mcp")
	server.Dir = t.TempDir()
	in, err := server.StdinPipe()
	s.must(err)
	out, err := server.StdoutPipe()
	s.must(err)
	s.must(server.Start())
	replies := bufio.NewReader(out)
	type reply struct {
		JSONRPC    string
		ID, Result json.RawMessage
		Error      struct{ Code int }
	}
	send := func(line string) {
		_, err := io.WriteString(in, line+"\r\n")
		s.must(err)
	}
	exchange := func(line, wantID string, wantCode int) {
		t.Helper()
		send(line)
		raw, _ := replies.ReadBytes('\n')
		var got reply
		if json.Unmarshal(raw, &got) != nil || got.JSONRPC != "2.0" || string(got.ID) != wantID || got.Error.Code != wantCode || (got.Result == nil) != (wantCode != 0) || len(raw) > 4<<10 {
			t.Fatalf("%.80s: got %.300s", line, raw)
		}
	}
	exchange("\ufeff"+`{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}}`, "1", 0)
	send(`{"jsonrpc": "2.0", "method": "notifications/initialized"}`)
	send("")
	for _, bad := range []struct {
		line, id string
		code     int
	}{
		{"hello", "null", -32700}, {`{"jsonrpc": "2.0", "id": 2, "meth`, "null", -32700}, {"\xff\x00", "null", -32700},
		{"[]", "null", -32600}, {"null", "null", -32600}, {`{"id": 3, "method": "ping"}`, "3", -32600}, {`{"jsonrpc": "2.0", "id": "x"}`, `"x"`, -32600},
		{`{"jsonrpc": "2.0", "id": {}, "method": "ping"}`, "null", -32600}, {`{"jsonrpc": "2.0", "id": 4, "method": 5}`, "4", -32600},
		{`"` + strings.Repeat("x", 3<<20) + `"`, "null", -32600},
		{`{"jsonrpc": "2.0", "id": 5, "method": "accept"}`, "5", -32601},
		{`{"jsonrpc": "2.0", "id": 6, "method": "tools/call", "params": {"name": "accept"}}`, "6", -32602},
		{`{"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": 3}`, "7", -32602},
		{`{"jsonrpc": "2.0", "id": 1.5, "method": "ping"}`, "1.5", -32600}, {`{"jsonrpc": "2.0", "id": null, "method": "ping"}`, "null", -32600},
		{`{"jsonrpc": "2.0", "id": 9007199254740993, "method": "ping"}`, "9007199254740993", -32600},
		{`{"jsonrpc": "2.0", "id": 11, "method": "initialize", "params": {"protocolVersion": "2025-06-18"}}`, "11", -32600},
		{`{"jsonrpc": "2.0", "id": 12, "method": "initialize", "params": 3}`, "12", -32600},
		{`{"jsonrpc": "2.0", "id": 13, "method": "tools/call", "params": {"name": "` + strings.Repeat("x ", 50_000) + `"}}`, "13", -32602},
		{`{"jsonrpc": "2.0", "id": 14, "method": "` + strings.Repeat("x ", 50_000) + `"}`, "14", -32601},
	} {
		exchange(bad.line, bad.id, bad.code)
		exchange(`{"jsonrpc": "2.0", "id": 8, "method": "ping"}`, "8", 0)
	}

	send(`{"jsonrpc": "2.0", "id": 9, "method": "tools/call", "params": {"name": "delegate", "arguments": {"prompt": "Make it\ndo say noise\ndo write $LEDGER_HOME/began 1\ndo hang"}}}`)
	s.until("the agent", s.exists("began"))
	send(`{"jsonrpc": "2.0", "id": 10, "method": "tools/call", "params": {"name": "status"}}`)
	s.must(in.Close())
	rest, _ := io.ReadAll(replies)
	s.must(server.Wait())
	if exits := bodies[events.Exit](s); len(exits) != 1 || exits[0].Status != events.StatusInterrupted || !strings.Contains(string(rest), `"id":10,"result"`) ||
		slices.ContainsFunc(slices.Collect(strings.Lines(string(rest))), func(line string) bool { return !json.Valid([]byte(line)) }) {
		t.Errorf("got %+v, and %s", exits, rest)
	}
}
