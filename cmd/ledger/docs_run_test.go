package main

// Every call of ledger in a code block is parsed. The sh blocks are also run, a page's in order,
// by a shell in this process, and must exit 0. Each page gets a scratch home with one night in
// it, and that night's export as january.jsonl.
//
//   - ledger is real, and so is `go run ./cmd/ledger`.
//   - Every agent is a stand-in that succeeds, the channel is on loopback, and the scheduler is
//     a crontab that is only a file. The programs in absentTools fail.
//   - The programs in otherTools print a line and succeed. Any other but mkdir fails the test.
//   - The calls that notRun names are skipped. So is docs/cluster.md, which needs a cluster,
//     and every page on a system other than Linux, which would use its real scheduler.

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

var (
	absentTools = []string{"systemctl", "systemd-inhibit", "loginctl"}
	otherTools  = []string{"go", "git", "python", "jq", "duckdb"}
	ledgerLine  = regexp.MustCompile(`(?m)^ledger .*`)
)

func notRun(args []string) (reason string) {
	switch {
	case slices.Contains(args, "--self-test"):
		return "it needs a scheduler that fires"
	case len(args) > 0 && args[0] == "demo":
		return "it needs the real git, with which demo_test.go runs it"
	case len(args) > 0 && (args[0] == "web" || args[0] == "tail"), slices.Contains(args, "--follow"):
		return "it never ends"
	}
	return ""
}

// docShell runs the commands that a page shows.
type docShell struct {
	t      *testing.T
	runner *interp.Runner
	// output is a file, since both ends of a pipe write to it.
	output *os.File
}

func newDocShell(t *testing.T) *docShell {
	user, tools := t.TempDir(), t.TempDir()
	for _, name := range absentTools {
		writeDocFile(t, filepath.Join(tools, name), "#!/bin/sh\nexit 1\n")
	}
	for _, name := range otherTools {
		writeDocFile(t, filepath.Join(tools, name), "#!/bin/sh\necho \"${0##*/} ran\"\n")
	}
	writeDocFile(t, filepath.Join(tools, "succeeds"), "#!/bin/sh\ncat >/dev/null\necho do succeed done | agent\n")
	ledger, err := exec.LookPath("ledger")
	if err != nil {
		t.Fatal(err)
	}
	h := newHook()
	t.Cleanup(h.Close)
	dir := filepath.Join(user, ".nightledger")
	for _, folder := range []string{dir, filepath.Join(user, "src", "app")} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	writeDocFile(t, filepath.Join(dir, "ledger.toml"), fmt.Sprintf("timezone = 'UTC'\nhost = 'desk'\n[[notify]]\nurl = %q\n", h.URL))
	writeDocFile(t, filepath.Join(dir, "todo.md"), "- one\n- two\n")
	s := &docShell{t: t}
	s.output, err = os.Create(filepath.Join(tools, "output"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.output.Close() })
	s.runner, err = interp.New(interp.Dir(user), interp.Params("-e", "-o", "pipefail"), interp.StdIO(nil, s.output, s.output), interp.ExecHandlers(s.exec),
		interp.Env(expand.ListEnviron("HOME="+user, "TMPDIR="+t.TempDir(), "TZ=UTC", "LANG=C.UTF-8", "AGENT_CLI=succeeds", "LEDGER_NOW=2026-01-31T00:30:00Z",
			"PATH="+strings.Join([]string{tools, filepath.Dir(ledger), "/usr/bin", "/bin"}, ":"))))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *docShell) exec(run interp.ExecHandlerFunc) interp.ExecHandlerFunc {
	return func(ctx context.Context, argv []string) error {
		if len(argv) > 2 && strings.Join(argv[:3], " ") == "go run ./cmd/ledger" {
			argv = append([]string{"ledger"}, argv[3:]...)
		}
		if reason := notRun(argv[1:]); argv[0] == "ledger" && reason != "" {
			s.t.Logf("not run, as %s: %s", reason, strings.Join(argv, " "))
			return nil
		} else if argv[0] != "ledger" && argv[0] != "mkdir" && !slices.Contains(otherTools, argv[0]) {
			return fmt.Errorf("%s has no stand-in; add it to otherTools", argv[0])
		}
		return run(ctx, argv)
	}
}

func (s *docShell) run(at, script string) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), 2*time.Minute)
	defer cancel()
	file, err := syntax.NewParser().Parse(strings.NewReader(script), at)
	if err == nil {
		err = s.runner.Run(ctx, file)
	}
	if err != nil {
		output, _ := os.ReadFile(s.output.Name())
		s.t.Fatalf("%s: %v\n%s\nThe page has printed:\n%s", at, err, script, output)
	}
}

func TestDocsCommandsRun(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the pages' deploy install would use this system's real scheduler")
	}
	for _, page := range docPages(t) {
		if page.name == "docs/cluster.md" || !slices.ContainsFunc(page.blocks, func(b docBlock) bool { return b.lang == "sh" }) {
			continue
		}
		t.Run(page.name, func(t *testing.T) {
			t.Parallel()
			s := newDocShell(t)
			s.run("the first night", "ledger run --max 1\nledger export > january.jsonl\nexport LEDGER_NOW=2026-01-31T20:00:00Z")
			for _, block := range page.blocks {
				if block.lang == "sh" {
					s.run(block.at, block.text)
				}
			}
		})
	}
}

func TestDocsCommandsParse(t *testing.T) {
	for _, page := range docPages(t) {
		for _, block := range page.blocks {
			script := block.text
			if block.lang != "sh" {
				script = strings.Join(ledgerLine.FindAllString(script, -1), "\n")
			}
			for _, args := range callsIn(t, script) {
				if _, err := parse(args); err != nil {
					t.Errorf("%s: ledger %q: %v", block.at, args, err)
				}
			}
		}
	}
}
