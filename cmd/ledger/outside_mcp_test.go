//go:build outside

package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"nightledger.example/ledger/events"
)

// byDay runs the bench's CLI as its user would, and not under ledger.
func (b *bench) byDay(args ...string) {
	b.Helper()
	secrets, err := os.ReadFile(b.home + "/secrets.env")
	b.must(err)
	cmd := exec.CommandContext(b.Context(), outside(b.T, b.cli.variable), args...)
	cmd.Dir, cmd.Env = b.repo, append(b.env, string(secrets), "GEMINI_CLI_TRUST_WORKSPACE=true")
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v: %v\n%s", args, err, out)
	}
}

// registerMCP runs the manual's line for a program.
func (b *bench) registerMCP(program string, more ...string) {
	manual, err := os.ReadFile("../../docs/mcp.md")
	b.must(err)
	line := regexp.MustCompile("`" + program + " (mcp add [^`]+)`").FindSubmatch(manual)[1]
	b.byDay(append(strings.Fields(string(line)), more...)...)
}

func TestOutsideClaudeCodeQueuesAnItemOverMCP(t *testing.T) {
	t.Parallel()
	var told atomic.Bool
	b := newBench(t, claudeCode, func(q question) move {
		if q.step == 0 {
			return move{tool: "mcp__ledger__add", arguments: `{"title": "Page the results", "check": "make test"}`}
		}
		if strings.Contains(q.raw, "It will run in") {
			told.Store(true)
		}
		return move{text: "It is queued."}
	})
	b.registerMCP("claude")
	b.byDay("-p", "Leave this for tonight", "--allowedTools", "mcp__ledger__add")
	if added := only[events.Added](b); added.Title != "Page the results" || added.Check != "make test" || added.ProposedBy != "" || !told.Load() {
		t.Errorf("got %+v; the model got the result: %v", added, told.Load())
	}
	b.shows(b.ledger("plan"), "Page the results")
}

func TestOutsideCodexAndGeminiOfferTheMCPTools(t *testing.T) {
	t.Parallel()
	for program, c := range map[string]struct {
		cli realCLI
		ask []string
	}{"codex": {codexCLI, []string{"exec", "Hello"}}, "gemini": {geminiCLI, []string{"--approval-mode", "yolo", "-p", "Hello"}}} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			var offered atomic.Bool
			b := newBench(t, c.cli, func(q question) move {
				if strings.Contains(q.raw, "Nightledger runs coding agents overnight") || strings.Contains(q.raw, "Queue a piece of work for tonight") {
					offered.Store(true)
				}
				return move{text: "Hello."}
			})
			b.registerMCP(program, "--home", b.home)
			b.byDay(c.ask...)
			if !offered.Load() {
				t.Error("the model was not told of the server")
			}
		})
	}
}
