package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// The test binary is on PATH as ledger, as a stand-in agent, and in front of the real crontab.
func TestMain(m *testing.M) {
	// Under -race, each of thousands of processes would otherwise sleep for a second as it exits.
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
	testscript.Main(m, map[string]func(){"ledger": main, "agent": agent, "acp-agent": acpAgent, "inspect": inspect, "crontab": crontab})
}

// agent does what each "do VERB ARGUMENT" line of its prompt says.
func agent() {
	prompt, _ := io.ReadAll(os.Stdin)
	// With "--orders FILE", it is a program that takes no prompt.
	if len(os.Args) == 3 && os.Args[1] == "--orders" {
		prompt, _ = os.ReadFile(os.Args[2])
	}
	_, round, _ := strings.Cut(string(prompt), "# Fix round ")
	for line := range strings.Lines(string(prompt)) {
		// "round N do …" is for that fix round, or with 0 for the attempt before them. "if FILE do …" needs that file.
		line = strings.TrimPrefix(strings.TrimSpace(line), "round "+(round + "0")[:1]+" ")
		if words := strings.SplitN(line, " ", 3); len(words) == 3 && words[0] == "if" {
			if _, err := os.Stat(words[1]); err == nil {
				line = words[2]
			}
		}
		// "as NAME do …" is for the agent whose first argument is NAME.
		order, ok := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(line), "as "+strings.Join(os.Args[1:min(2, len(os.Args))], "")+" "), "do ")
		verb, arg, _ := strings.Cut(order, " ")
		if !ok {
			continue
		}
		switch verb {
		case "succeed":
			_ = os.WriteFile(os.Getenv("LEDGER_RESULT"), fmt.Appendf(nil, `{"completed": true, "summary": %q}`, arg), 0o600)
		case "result":
			_ = os.WriteFile(os.Getenv("LEDGER_RESULT"), []byte(arg), 0o600)
		case "say":
			fmt.Println(os.ExpandEnv(arg))
		case "print":
			content, _ := os.ReadFile(arg)
			_, _ = os.Stdout.Write(content)
		case "complain":
			fmt.Fprintln(os.Stderr, os.ExpandEnv(arg))
		case "write":
			name, content, _ := strings.Cut(arg, " ")
			_ = os.MkdirAll(filepath.Dir(os.ExpandEnv(name)), 0o700)
			_ = os.WriteFile(os.ExpandEnv(name), []byte(content), 0o600)
		case "remove":
			_ = os.RemoveAll(arg)
		case "record":
			_ = os.WriteFile(os.ExpandEnv(arg), []byte(strings.Join(append(os.Environ(), strings.Join(os.Args[1:], " "), string(prompt)), "\n")), 0o600)
		case "emit":
			_ = exec.Command("ledger", "emit", arg).Run()
		case "add":
			_ = exec.Command("ledger", "add", arg, "--body", "agent: nobody").Run()
		case "delegate":
			_ = exec.Command("ledger", "delegate", "do succeed").Run()
		case "fail-with":
			if content, err := os.ReadFile(arg); err == nil {
				_, _ = os.Stderr.Write(content)
				os.Exit(1)
			}
		case "git":
			_ = exec.Command("git", strings.Fields(arg)...).Run()
		case "await":
			for _, err := os.Stat(arg); err != nil; _, err = os.Stat(arg) {
				time.Sleep(10 * time.Millisecond)
			}
		case "hang":
			time.Sleep(2 * time.Minute)
		case "exit":
			code, _ := strconv.Atoi(arg)
			os.Exit(code)
		}
	}
}

// inspect is a check. `inspect has FILE` fails without that file, and `inspect lacks FILE` with it,
// as a test runner would. It counts its runs in the home.
func inspect() {
	runs, _ := os.OpenFile(filepath.Join(os.Getenv("LEDGER_HOME"), "inspections"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	_, _ = fmt.Fprintln(runs, os.Args[1:])
	if os.Args[1] == "hangs" {
		fmt.Println("waiting for the database")
		time.Sleep(2 * time.Minute)
	}
	content, err := os.ReadFile(os.Args[2])
	if (err == nil) != (os.Args[1] == "has") {
		fmt.Printf("--- FAIL: TestPage\n    page_test.go:12: %s %s\n%s", os.Args[2], content, strings.Repeat("ok  \tanother/package\n", 30)+"--------\n")
		os.Exit(1)
	}
}

// crontab keeps its table in a file beside the test's home. Nothing fires the entries.
func crontab() {
	path := filepath.Join(os.Getenv("HOME"), "table")
	if refusal, err := os.ReadFile(path + ".refusal"); err == nil {
		fmt.Fprint(os.Stderr, string(refusal))
		os.Exit(1)
	}
	if os.Args[1] == "-" {
		table, _ := io.ReadAll(os.Stdin)
		_ = os.WriteFile(path, table, 0o600)
	} else if table, err := os.ReadFile(path); err == nil {
		_, _ = os.Stdout.Write(table)
	} else {
		fmt.Fprintln(os.Stderr, "no crontab for you")
		os.Exit(1)
	}
}

// message is what a webhook gets.
type message struct{ Text, Headline, Level, Code, Night, Host string }

// hook is a server that acts as a webhook and a heartbeat monitor.
type hook struct {
	*httptest.Server
	mu       sync.Mutex
	status   int
	messages []message
	pings    []string
	// dir holds the replies of the API models that it also mocks.
	dir string
}

// model answers with the status and the body in NAME.reply, and adds the request to NAME.got.
func (h *hook) model(w http.ResponseWriter, r *http.Request, name string) {
	got, _ := os.ReadFile(name + ".got")
	request, _ := io.ReadAll(r.Body)
	_ = os.WriteFile(name+".got", append(append(got, request...), '\n'), 0o600)
	reply, _ := os.ReadFile(name + ".reply")
	status, body, _ := strings.Cut(string(reply), " ")
	code, _ := strconv.Atoi(status)
	w.WriteHeader(code)
	_, _ = io.WriteString(w, body)
}

func newHook() *hook {
	h := &hook{status: http.StatusOK}
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		defer h.mu.Unlock()
		var m message
		if name, ok := strings.CutSuffix(r.URL.Path, "/chat/completions"); ok {
			h.model(w, r, filepath.Join(h.dir, name))
			return
		}
		if r.Method == http.MethodGet {
			h.pings = append(h.pings, r.URL.Path)
			return
		}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(h.status)
		if h.status != http.StatusOK {
			return
		}
		if err := json.NewDecoder(r.Body).Decode(&m); err == nil {
			h.messages = append(h.messages, m)
		}
	}))
	return h
}

func (h *hook) answer(status int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.status = status
}

func (h *hook) received() []message {
	h.mu.Lock()
	defer h.mu.Unlock()
	return append([]message(nil), h.messages...)
}

// command is "hook status CODE", or "hook", which prints and clears what the server received.
func (h *hook) command(ts *testscript.TestScript, args []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(args) == 2 {
		h.status, _ = strconv.Atoi(args[1])
		return
	}
	out := ts.Stdout()
	for _, m := range h.messages {
		_, _ = fmt.Fprintf(out, "POST %s %s %s\n%s\n", m.Night, m.Level, m.Code, m.Text)
	}
	for _, path := range h.pings {
		_, _ = fmt.Fprintln(out, "GET", path)
	}
	h.messages, h.pings = nil, nil
}

const firstNight = "2026-01-01T00:30:00+09:00"

func TestScripts(t *testing.T) {
	fixtures, _ := filepath.Abs("testdata")
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			h := newHook()
			env.Defer(h.Close)
			env.Values["hook"] = h
			h.dir = env.WorkDir
			for name, value := range map[string]string{
				"LEDGER_HOME": env.WorkDir, "LEDGER_LANG": "en", "LEDGER_NOW": firstNight, "AGENT_CLI": "agent", "HOOK": h.URL + "/hook",
				"GIT_CONFIG_NOSYSTEM": "1", "API": h.URL,
			} {
				env.Setenv(name, value)
			}
			if err := os.CopyFS(filepath.Join(env.WorkDir, "v1"), os.DirFS(filepath.Join(fixtures, "v1"))); err != nil {
				return err
			}
			// A script's own ledger.toml is added to these.
			path := filepath.Join(env.WorkDir, "ledger.toml")
			own, _ := os.ReadFile(path)
			return os.WriteFile(path, fmt.Appendf(nil, "timezone = 'Asia/Tokyo'\nhost = 'desk'\n%s\n[[notify]]\nurl = '${HOOK}'\n", own), 0o600)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"hook": func(ts *testscript.TestScript, _ bool, args []string) { ts.Value("hook").(*hook).command(ts, args) },
			// exits CODE PROGRAM ARGUMENTS…
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if err := ts.Exec(args[1], args[2:]...); fmt.Sprint(err) != "exit status "+args[0] {
					ts.Fatalf("got %v, want exit status %s", err, args[0])
				}
			},
			// replace FILE OLD NEW, and grow FILE BYTES
			"replace": func(ts *testscript.TestScript, _ bool, args []string) {
				if !strings.Contains(ts.ReadFile(args[0]), args[1]) {
					ts.Fatalf("%s has no %q", args[0], args[1])
				}
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(ts.ReadFile(args[0]), args[1], args[2], 1)), 0o600))
			},
			// keep NAME puts what the last command printed in a variable.
			"keep": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
			},
			"grow": func(ts *testscript.TestScript, _ bool, args []string) {
				size, _ := strconv.ParseInt(args[1], 10, 64)
				ts.Check(os.Truncate(ts.MkAbs(args[0]), size))
			},
		},
	})
}
