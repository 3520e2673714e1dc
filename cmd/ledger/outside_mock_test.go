//go:build outside

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// Every answer of a mock API uses this many tokens.
const tokensIn, tokensOut = 1000, 20

// realCLI is an agent's program, and how its API is mocked.
type realCLI struct {
	// agent is its name in the settings, and variable holds its path.
	agent, variable string
	// connect points it at the mock, and returns more of its settings.
	connect func(b *bench, url string) string
	// refusing are arguments under which it may not write.
	refusing []string

	// route is a glob for where it asks the model. toolResult occurs there once for each finished call.
	route, toolResult string
	answer            func(http.ResponseWriter, question, move)
	limit             func(w http.ResponseWriter, reset time.Time)
	// asides are its other requests that need an answer.
	asides map[string]http.HandlerFunc
}

// question is what a request to the model holds.
type question struct {
	model string
	// file is what the task asks for, and result the result file that the prompt names.
	file, result string
	// step counts the tool calls so far.
	step int
	// raw is the whole request.
	raw string
}

// move is what the model does: it writes a file, runs a command, or else says its text.
// With a reset it does nothing, since the usage limit is reached until then.
type move struct {
	path, content string
	shell         string
	// tool is another of the CLI's tools, with its arguments as JSON.
	tool, arguments string
	text            string
	reset           time.Time
}

// play is the model's side of a conversation.
type play func(question) move

// inTurn makes the call that is due, and after the last says that it is done.
func (q question) inTurn(calls ...move) move {
	if q.file == "" || q.step >= len(calls) {
		return move{text: "All done."}
	}
	return calls[q.step]
}

const madeOvernight = "made overnight\n"

func (q question) work() move { return move{path: q.file, content: madeOvernight} }

// report has a summary that the model never says, so only the file can be its source.
func (q question) report() move {
	return move{path: q.result, content: fmt.Sprintf(`{"completed": true, "summary": "wrote %s"}`+"\n", q.file)}
}

func diligent(q question) move { return q.inTurn(q.work(), q.report()) }

// bench is a site with a git repository, where one real CLI talks to a mock.
type bench struct {
	*site
	cli realCLI
	// user is the CLI's own home folder, and path its PATH.
	user, repo, path string
	// table is the agent's settings, and asked counts the requests to its API.
	table string
	asked atomic.Int64
}

func newBench(t *testing.T, cli realCLI, model play) *bench {
	// A sandbox may allow all of /tmp, so a test in there would prove nothing.
	root, err := os.MkdirTemp("/var/tmp", "nightledger-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	b := &bench{site: newSite(t, filepath.Join(root, "ledger")), cli: cli, user: filepath.Join(root, "user"), repo: filepath.Join(root, "repo")}
	b.must(os.Mkdir(b.user, 0o700))
	ledger, err := exec.LookPath("ledger")
	b.must(err)
	b.path = filepath.Dir(ledger) + ":" + filepath.Dir(outside(t, "LEDGER_TEST_NODE")) + ":/usr/bin:/bin"

	proxy := b.serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("%s tried to leave the machine: %s %s", cli.agent, r.Method, r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	// No LEDGER_NOW: the CLIs report the end of a limit by the real clock.
	b.env = []string{
		"LEDGER_HOME=" + b.home, "LEDGER_LANG=en", "HOME=" + b.user, "PATH=" + b.path, "TMPDIR=" + t.TempDir(), "GOCOVERDIR=" + os.Getenv("GOCOVERDIR"),
	}
	for name, value := range map[string]string{"HTTP_PROXY": proxy, "HTTPS_PROXY": proxy, "ALL_PROXY": proxy, "NO_PROXY": "127.0.0.1"} {
		b.env = append(b.env, name+"="+value, strings.ToLower(name)+"="+value)
	}
	b.table = fmt.Sprintf("[agents.%s]\ncommand = [%q]\n%s\n", cli.agent, outside(t, cli.variable), cli.connect(b, b.serve(b.api(model))))
	b.configure("")

	b.put(filepath.Join(b.repo, "HANDOFF.md"), "## 残TODO\n1. **Create one.txt**\n2. **Create two.txt**\n")
	b.put(filepath.Join(b.user, ".gitconfig"), "[user]\nname = Someone\nemail = someone@example.com\n")
	b.git("init", "-q", "-b", "main")
	b.git("add", ".")
	b.git("commit", "-q", "-m", "Begin")
	return b
}

// configure writes the settings, with more lines for the night. The deadline is far from
// now, whenever that is. The zone is not the machine's, and Codex prints times in it unnamed.
func (b *bench) configure(night string) {
	zone, name := time.FixedZone("", 14*60*60), "Pacific/Kiritimati"
	at := func(hours time.Duration) string { return time.Now().Add(hours * time.Hour).In(zone).Format("15:04") }
	b.write("ledger.toml", fmt.Sprintf(
		"timezone = %q\n[[notify]]\nurl = %q\n[night]\nstart = %q\ndeadline = %q\nverify = %q\ntimeout = '2m'\ntodo = %q\nagents = [%q]\n%s\n%s",
		name, b.hook.URL, at(-1), at(2), at(3), filepath.Join(b.repo, "HANDOFF.md"), b.cli.agent, night, b.table))
}

func (b *bench) serve(handler http.Handler) (url string) {
	server := httptest.NewServer(handler)
	b.Cleanup(server.Close)
	return server.URL
}

var (
	taskFile   = regexp.MustCompile(`Create (\w+\.txt)`)
	resultFile = regexp.MustCompile(`Write this JSON to (.+?\.result\.json)`)
)

func (b *bench) api(model play) http.Handler {
	routes := map[string]http.HandlerFunc{}
	maps.Copy(routes, b.cli.asides)
	routes[b.cli.route] = func(w http.ResponseWriter, r *http.Request) {
		raw, _ := io.ReadAll(r.Body)
		var request struct{ Model string }
		if err := json.Unmarshal(raw, &request); err != nil {
			b.Errorf("%s sent %.100q: %v", b.cli.agent, raw, err)
		}
		q := question{model: request.Model, step: strings.Count(string(raw), b.cli.toolResult), raw: string(raw)}
		if task, result := taskFile.FindSubmatch(raw), resultFile.FindAllSubmatch(raw, -1); task != nil && result != nil {
			q.file, q.result = string(task[1]), string(result[len(result)-1][1])
		}
		if m := model(q); m.reset.IsZero() {
			b.cli.answer(w, q, m)
		} else {
			b.cli.limit(w, m.reset)
		}
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		b.asked.Add(1)
		for route, handler := range routes {
			if fits, _ := path.Match(route, r.Method+" "+r.URL.Path); fits {
				handler(w, r)
				return
			}
		}
		http.NotFound(w, r)
	})
}

func (b *bench) put(path, content string) {
	b.must(os.MkdirAll(filepath.Dir(path), 0o700))
	b.must(os.WriteFile(path, []byte(content), 0o600))
}

func (b *bench) git(args ...string) string {
	b.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = b.repo, b.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		b.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func asJSON(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

// stream sends a server-sent event for each value.
func stream[T any](w http.ResponseWriter, all ...T) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range all {
		var head struct{ Type string }
		_ = json.Unmarshal([]byte(asJSON(event)), &head)
		if head.Type != "" {
			_, _ = fmt.Fprintf(w, "event: %s\n", head.Type)
		}
		_, _ = fmt.Fprintf(w, "data: %s\n\n", asJSON(event))
	}
}

func respond(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}
