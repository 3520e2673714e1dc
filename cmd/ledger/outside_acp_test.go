//go:build outside

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nightledger.example/ledger/events"
)

// geminiACP is Gemini CLI as an ACP agent, with the settings that docs/agents.md gives.
var geminiACP = func() realCLI {
	cli := geminiCLI
	cli.agent = "gemini-acp"
	cli.connect = func(b *bench, url string) string {
		return geminiCLI.connect(b, url) + "kind = 'acp'\nargs = ['--acp', '--skip-trust']\nenv = { GEMINI_API_KEY = '${GEMINI_API_KEY}' }\n"
	}
	return cli
}()

func TestOutsideACP(t *testing.T) {
	t.Parallel()
	for name, situation := range map[string]func(*testing.T, realCLI){
		"success": succeeds, "refused": isRefusedWhatLiesOutside, "limit": meetsAUsageLimit, "fix round": fixesInItsSession,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			situation(t, geminiACP)
		})
	}
}

// The link leads to a folder that Gemini CLI itself may write, so that only ledger is in the way.
func isRefusedWhatLiesOutside(t *testing.T, cli realCLI) {
	b := newBench(t, cli, func(q question) move {
		return q.inTurn(move{path: "shared/one.txt", content: madeOvernight}, move{tool: "run_shell_command", arguments: `{"command":"touch shell.txt"}`})
	})
	shared := t.TempDir()
	b.must(os.Symlink(shared, filepath.Join(b.repo, "shared")))
	b.put(filepath.Join(b.repo, ".git", "info", "exclude"), "shared\n")
	b.table = strings.Replace(b.table, "'--acp'", "'--acp', '--include-directories', "+asJSON(shared), 1)
	b.configure("")
	result := b.delegate(1, events.StatusFailure, events.ReasonBlocked)
	b.made()
	if _, err := os.Stat(filepath.Join(shared, "one.txt")); err == nil || !strings.Contains(result.Refused, "one.txt (outside its folder), execute `touch shell.txt`") {
		t.Errorf("got %+v\n%s", result, b.ledger("logs"))
	}
}
