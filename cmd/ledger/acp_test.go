package main

import (
	"encoding/json"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/producers/delegate"
)

// acpSite is a site whose agent is the stand-in ACP agent, at work in the folder work.
type acpSite struct {
	*site
	work string
}

// newACPSite takes more lines for [night] and for the agent's table.
func newACPSite(t *testing.T, night, agent string) acpSite {
	t.Parallel()
	s := acpSite{newSite(t, t.TempDir()), t.TempDir()}
	s.env = slices.DeleteFunc(s.env, func(pair string) bool { return strings.HasPrefix(pair, "AGENT_CLI=") })
	s.settings("[night]\nagents = ['mine']\nworkdir = " + jsonString(s.work) + "\n" + night + "\n[agents.mine]\nkind = 'acp'\ncommand = ['acp-agent']\n" + agent)
	return s
}

// night runs one item, whose lines are parted by " | ". It returns the exits.
func (s acpSite) night(lines string) []events.Exit {
	s.write("todo.md", "## TODO\n- Add a file\n  "+strings.ReplaceAll(lines, " | ", "\n  "))
	_ = s.command("run").Run()
	s.leftNoProcess()
	return bodies[events.Exit](s.site)
}

func (s acpSite) leftNoProcess() {
	lock := flock.New(filepath.Join(s.home, "acp.alive"))
	defer lock.Close()
	s.until("the end of the agent and its child", func() bool { free, _ := lock.TryLock(); return free })
}

// sent returns what ledger wrote to the agent.
func (s acpSite) sent() string {
	input, _ := os.ReadFile(filepath.Join(s.home, "acp.input"))
	return string(input)
}

func (s acpSite) has(what, got string, wanted ...string) {
	s.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			s.Errorf("%s lacks %q:\n%.3000s", what, want, got)
		}
	}
}

func (s acpSite) needsGit() {
	if _, err := exec.LookPath("git"); err != nil {
		s.Skip("git is not installed")
	}
	for _, args := range []string{"init -q -b main", "-c user.name=Someone -c user.email=someone@example.com commit -q --allow-empty -m Begin"} {
		git := exec.Command("git", strings.Fields(args)...)
		git.Dir, git.Env = s.work, s.env
		s.must(git.Run())
	}
}

func TestACPEndings(t *testing.T) {
	t.Parallel()
	const open = `do update "sessionUpdate":"tool_call","toolCallId":"x","title":"Build","status":"in_progress"`
	const stray, unread = `do print {"jsonrpc":"2.0","id":999,"result":{}}`, `do print {"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Parse error"}}`
	for name, c := range map[string]struct{ night, agent, item, want, detail string }{
		"a result file":            {item: "do result", want: "success/"},
		"no work":                  {item: "do spell Done", want: "empty/"},
		"a question":               {item: `do result {"completed": false, "question": "Which?"}`, want: "incomplete/question"},
		"max_tokens":               {item: "do result | do stop max_tokens", want: "incomplete/unfinished", detail: "max_tokens"},
		"max_turn_requests":        {item: "do result | do stop max_turn_requests", want: "incomplete/unfinished", detail: "max_turn_requests"},
		"cancelled by itself":      {item: "do result | do stop cancelled", want: "incomplete/unfinished", detail: "cancelled"},
		"a refusal":                {item: "do result | do spell No. | do stop refusal", want: "failure/error", detail: "No. (the model declined"},
		"an unknown stop reason":   {item: "do result | do stop tired", want: "failure/error", detail: `"tired"`},
		"an open tool call":        {item: "do result | " + open, want: "incomplete/unfinished", detail: "before a tool call had returned"},
		"a call without a status":  {item: `do result | do update "sessionUpdate":"tool_call","toolCallId":"x"`, want: "incomplete/unfinished"},
		"an open granted call":     {item: "do result | " + open + ` | do ask "kind":"think"`, want: "incomplete/unfinished"},
		"an open refused call":     {item: "do result | " + open + ` | do ask "kind":"fetch"`, want: "success/"},
		"a request without a call": {item: `do result | do ask "kind":"think","status":"pending"`, want: "success/"},
		"a stray answer":           {item: stray + " | do result | " + open, want: "incomplete/unfinished"},
		"a wrong ID":               {night: "timeout = '2s'", agent: "args = ['wrong-id']", want: "failure/error", detail: "the ID 999, but the request has the ID 1 (it did not answer initialize"},
		"an unread request":        {agent: "args = ['cannot-parse']", want: "failure/error", detail: "Parse error (it refused initialize"},
		"an unread message later":  {item: "do result | " + unread, want: "success/"},
		"a login's URL":            {agent: "args = ['login-url']", want: "failure/auth", detail: "to authorize the application:\"; log in to it by hand"},
		"a login on stderr":        {agent: "args = ['login-on-stderr']", want: "failure/auth", detail: "Please sign in first"},
		"no capability":            {item: "do read-through-client a.txt | do result", want: "success/"},
		"a process that lingers":   {agent: "args = ['lingers']", item: "do result", want: "success/"},
		"an error's data":          {item: `do error {"code":-32603,"message":"Internal error","data":{"details":"the index is corrupt"}}`, want: "failure/error", detail: "the index is corrupt"},
		"its own limit pattern":    {agent: "limit_pattern = 'out of juice'", item: `do error {"code":1,"message":"Out of juice"}`, want: "deferred/limit"},
		"a limit in a reply":       {agent: "limit_pattern = 'out of juice'", item: "do spell Out of juice", want: "deferred/limit"},
		"a banner":                 {agent: "args = ['banner']", item: "do result", want: "failure/error", detail: `"Welcome to the agent!" on stdout`},
		"noise in its turn":        {item: "do print npm WARN old | do result", want: "failure/error", detail: `"npm WARN old" on stdout`},
		"JSON that is no message":  {item: `do print {"type":"result"} | do result`, want: "failure/error", detail: "not a JSON-RPC message"},
		"a huge line":              {item: "do flood | do result", want: "failure/error", detail: "over 10 MiB"},
		"a death in mid-turn":      {item: "do result | do die out of memory", want: "failure/error", detail: "out of memory (it exited in the middle of its turn: exit status 3)"},
		"a death at the start":     {agent: "args = ['bad-flag']", want: "failure/error", detail: "unknown option --acp (it exited before it answered initialize"},
		"no answer at all":         {night: "timeout = '2s'", agent: "args = ['mute']", want: "failure/error", detail: "did not answer initialize"},
		"no answer to the prompt":  {night: "timeout = '5s'", item: "do hang", want: "timeout/", detail: "did not answer session/prompt"},
		"a stall":                  {night: "stall = '5s'", item: "do result | do await-cancel", want: "timeout/stalled"},
		"a login":                  {agent: "args = ['logged-out']", want: "failure/auth", detail: "Authentication required"},
		"a login on stdout":        {night: "timeout = '2s'", agent: "args = ['wants-login']", want: "failure/auth", detail: "Not logged in"},
		"another version":          {agent: "args = ['version-2']", want: "failure/error", detail: "protocol version 2"},
		"another protocol":         {agent: "args = ['not-acp']", want: "failure/error", detail: "it refused initialize; check that agents.mine.command"},
		"no session":               {agent: "args = ['no-id']", want: "failure/error", detail: "no usable sessionId"},
		"a mode that it lacks":     {agent: "args = ['one-mode']\nmode = 'yolo'", want: "failure/error", detail: "agents.mine.mode; its modes are: ask, code"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newACPSite(t, c.night, c.agent)
			exits := s.night(c.item)
			if len(exits) != 1 || string(exits[0].Status)+"/"+string(exits[0].Reason) != c.want || !strings.Contains(exits[0].Detail, c.detail) {
				t.Errorf("want %s with %q, got %+v", c.want, c.detail, exits)
			}
		})
	}
}

func TestACPUsageModelAndTranscript(t *testing.T) {
	const secret = "plum-tree-4711-orchard"
	s := newACPSite(t, "", "model = 'large'\nmode = 'code'\nenv = { MY_TOKEN = '"+secret+"' }")
	e := s.night(`do write a.txt | do result | do spell It is $MY_TOKEN. | do cost 0.25 | do usage {"inputTokens":100,"cachedReadTokens":50,"outputTokens":7,"totalTokens":157}`)[0]
	if e.Status != events.StatusSuccess || e.InputTokens != 150 || e.OutputTokens != 7 || e.CostUSD != 0.25 || e.Turns != 3 || e.SessionID != "chat/1" {
		t.Errorf("got %+v", e)
	}
	s.has("the input", s.sent(), `"clientCapabilities":{}`, `"cwd":`+jsonString(s.work)+`,"mcpServers":[]`, `"configId":"llm","value":"large"`, `"modeId":"code"`)
	s.has("the transcript", s.ledger("logs", "--transcript"), "> edit  Write a.txt\n", "\nIt is ")
	s.must(filepath.WalkDir(filepath.Join(s.home, "output"), func(path string, _ fs.DirEntry, err error) error {
		if stored, _ := os.ReadFile(path); strings.Contains(string(stored), "orchard") || strings.Contains(string(stored), `"text":"o"`) {
			t.Errorf("%s has the secret, or its pieces", path)
		}
		return err
	}))
}

func TestACPSecretInPiecesIsNeitherStoredNorShown(t *testing.T) {
	s := newACPSite(t, "", "env = { MY_TOKEN = 'plumtree-4711-orchard' }")
	s.night(`do say A plumtree-47 | do update "sessionUpdate":"agent_thought_chunk","content":{"text":"hm"} | do say 11-orchard, B plumtree-47 | do result | do say 11-orchard.`)
	s.has("the transcript", s.ledger("logs", "--transcript"), "A [masked], B [masked]\n> edit")
	if stored := s.ledger("logs", "--raw"); strings.Contains(stored, "plumtree") || strings.Contains(stored, "orchard") {
		t.Errorf("got %s", stored)
	}
}

func TestACPAbsurdUsageIsEstimated(t *testing.T) {
	s := newACPSite(t, "[budget]\nnight_usd = 5", "usd_per_million_in = 1\nusd_per_million_out = 1")
	if e := s.night(`do result | do cost 1e308 | do usage {"inputTokens":4611686018427387904}`)[0]; e.CostUSD != 0 || e.InputTokens != 0 || e.EstimatedUSD != 1 {
		t.Errorf("got %+v", e)
	}
}

func TestACPRefusalsAreEvidenceEvenAfterASuccess(t *testing.T) {
	s := newACPSite(t, "", "")
	outside := filepath.Join(filepath.Dir(s.work), "out.txt")
	e := s.night("check: `inspect has in.txt` | do write in.txt | do write ../out.txt | do run inspect has in.txt | do run make deploy | do result")[0]
	const refused = "edit ../out.txt (outside its folder), execute `make deploy`"
	if _, err := os.Stat(outside); err == nil || e.Proof != events.ProofProven || e.Refused != refused {
		t.Errorf("got %+v", e)
	}
	s.has("the verdict", s.verdict().Text(), `The agent of "Add a file" was refused `+refused)
	s.has("the transcript", s.ledger("logs", "--transcript"), "! ledger refused edit ../out.txt", "ran inspect has in.txt.")
	s.has("the input", s.sent(), `"optionId":"d"`)
}

func TestACPDelegationThatIsRefusedNamesTheSetting(t *testing.T) {
	s := newACPSite(t, "", "")
	cmd := s.command("delegate", "--json", "--agent", "mine", "Build it\ndo run make")
	cmd.Dir = s.work
	out, _ := cmd.Output()
	var result delegate.Result
	s.must(json.Unmarshal(out, &result))
	if result.Reason != events.ReasonBlocked || result.Refused != "execute `make`" || !strings.Contains(result.Detail, `add "execute" to agents.mine.allow`) {
		t.Errorf("got %+v", result)
	}
}

func TestACPLimitStartsACooldown(t *testing.T) {
	s := newACPSite(t, "", "")
	s.night(`do error {"code":429,"message":"You have exhausted your capacity on this model. Your quota will reset after 50h0m0s."}`)
	var began events.Event
	first, _, _ := strings.Cut(s.ledger("export"), "\n")
	s.must(json.Unmarshal([]byte(first), &began))
	deferred := bodies[events.Deferred](s.site)
	if len(deferred) != 1 || deferred[0].Reason != events.ReasonLimit || math.Round(deferred[0].Until.Sub(began.Time).Hours()) != 50 {
		t.Errorf("got %+v", deferred)
	}
}

func TestACPFixRounds(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		args, method string
		sessions     int
		usd          float64
	}{
		"resume":             {"'resumes'", "session/resume", 1, 0.5},
		"load":               {"'loads'", "session/load", 1, 0.5},
		"neither":            {"", "session/new", 2, 0.75},
		"a lost session":     {"'loads', 'forgets'", "session/load", 2, 0.75},
		"a death in loading": {"'loads', 'dies-loading'", "session/load", 2, 0.75},
	} {
		t.Run(name, func(t *testing.T) {
			s := newACPSite(t, "", "args = ["+c.args+"]")
			exits := s.night("check: `inspect has b.txt` | round 0 do cost 0.25 | round 1 do write b.txt | round 1 do cost 0.75 | do result")
			if len(exits) != 2 || exits[1].Proof != events.ProofProven || exits[1].CostUSD != c.usd || exits[1].Turns != 2 {
				t.Fatalf("got %+v", exits)
			}
			s.has("the input", s.sent(), c.method)
			if strings.Count(s.sent(), "session/new") != c.sessions || strings.Count(s.sent(), "Add a file") != 2 || strings.Contains(s.ledger("logs", "--raw"), "replayed") {
				t.Errorf("ledger stored the replay, or sent:\n%s", s.sent())
			}
		})
	}
}

func TestACPIsCancelledBeforeItIsKilled(t *testing.T) {
	t.Parallel()
	const inWorker = "worktree = true\nparallel = 2"
	for name, c := range map[string]struct {
		night, by string
		want      events.Status
	}{
		"a timeout":             {"timeout = '5s'", "", events.StatusTimeout},
		"a skip":                {"", "skip", events.StatusInterrupted},
		"a skip, in a worker":   {inWorker, "skip", events.StatusInterrupted},
		"a signal":              {"", "signal", events.StatusInterrupted},
		"a signal, in a worker": {inWorker, "signal", events.StatusInterrupted},
	} {
		t.Run(name, func(t *testing.T) {
			s := newACPSite(t, c.night, "")
			if c.by == "signal" && runtime.GOOS == "windows" {
				t.Skip("Windows cannot send the signal")
			}
			if c.night == inWorker {
				s.needsGit()
			}
			s.write("todo.md", "## TODO\n- Add a file\n  do await-cancel\n  do usage {\"inputTokens\":9}")
			run := s.start(nil, "run")
			s.until("the turn", s.exists("acp.waiting"))
			switch c.by {
			case "skip":
				s.ledger("skip", bodies[events.Spawn](s.site)[0].Item)
			case "signal":
				s.must(run.Process.Signal(os.Interrupt))
			}
			_ = run.Wait()
			s.leftNoProcess()
			s.has("the input", s.sent(), `"method":"session/cancel","params":{"sessionId":"chat/1"}`, `{"outcome":{"outcome":"cancelled"}}`)
			if e := bodies[events.Exit](s.site)[0]; e.Status != c.want || e.InputTokens != 9 || e.Refused != "" {
				t.Errorf("got %+v", e)
			}
		})
	}
}

func TestACPWorksInParallelAndReviews(t *testing.T) {
	s := newACPSite(t, "worktree = true\nparallel = 2\nreviewer = 'mine'", "allow = ['execute']")
	s.needsGit()
	exits := s.night("do write a.txt | do run make\n- Add another | do write b.txt")
	if len(exits) != 4 || slices.ContainsFunc(exits, func(e events.Exit) bool { return e.Status != events.StatusSuccess || e.Refused != "" || e.Flags != "" }) {
		t.Errorf("got %+v", exits)
	}
}

func TestACPRunsATask(t *testing.T) {
	s := newACPSite(t, "", "")
	s.ledger("schedule", "add", "tidy", "--freq", "daily", "--time", "01:00", "--prompt", "Tidy up\ndo run make\ndo result")
	s.env = append(s.env, "LEDGER_NOW="+firstNight[:len("2006-01-02")]+"T01:00:30+09:00")
	s.ledger("dispatch")
	if exits := bodies[events.Exit](s.site); len(exits) != 1 || exits[0].Status != events.StatusSuccess || exits[0].Refused != "execute `make`" {
		t.Errorf("got %+v", exits)
	}
	s.has("the verdict", s.verdict().Text(), `The agent of "tidy" was refused execute`)
}
