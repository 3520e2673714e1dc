package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"nightledger.example/ledger/internal/sys/git/gittest"
)

// The README's block that has `ledger init` is all that a new user types. Only the agent's orders are added.
func TestTheReadmeLeadsToAnAcceptedItemInFiveCommands(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the project's test runner is a shell script")
	}
	t.Parallel()
	for _, c := range []struct{ readme, lang, at string }{
		{"README.md", "en", "14:00"}, {"README.md", "en", "07:25"}, {"README.md", "en", "07:44"}, {"README.ja.md", "ja", "00:30"},
	} {
		t.Run(c.lang+" at "+c.at, func(t *testing.T) {
			t.Parallel()
			blocks := readDocPage(t, c.readme).blocks
			at := slices.IndexFunc(blocks, func(b docBlock) bool { return strings.Contains(b.text, "ledger init") })
			if at < 0 || strings.Count(blocks[at].text, "\n") > 5 {
				t.Fatal("no block of at most five commands has ledger init")
			}
			// The user has work in progress, and git does not know their name.
			repo, user, tools := gittest.New(t), t.TempDir(), t.TempDir()
			repo.Sh("touch Cargo.toml; commit; echo mine > notes")
			writeDocFile(t, filepath.Join(tools, "cargo"), "#!/bin/sh\ntest -f Cargo.toml\n")
			var printed []byte
			for _, args := range callsIn(t, blocks[at].text) {
				hint := regexp.MustCompile("`ledger (run --deadline .+)`").FindSubmatch(printed)
				switch {
				case args[0] == "add":
					args = append(args, "--body", "do write feature done\ndo succeed")
				case hint != nil:
					args = strings.Fields(string(hint[1]))
				}
				cmd := exec.CommandContext(t.Context(), "ledger", args...)
				cmd.Dir, cmd.Env = repo.Path, []string{
					"HOME=" + user, "PATH=" + tools + ":" + os.Getenv("PATH"), "AGENT_CLI=agent", "GIT_CONFIG_NOSYSTEM=1", "GORACE=" + os.Getenv("GORACE"),
					"TZ=UTC", "LEDGER_NOW=2026-01-01T" + c.at + ":00Z", "LEDGER_LANG=" + c.lang,
				}
				var err error
				printed, err = cmd.CombinedOutput()
				if err != nil || args[0] == "run" && !regexp.MustCompile(`(?s)✅ .* 1/1 .*(\(checked\)|チェック合格)`).Match(printed) {
					t.Fatalf("ledger %q: %v\n%s", args, err, printed)
				}
			}
			if got := repo.Sh("git rev-list --count main; git ls-files; git status --porcelain"); got != "2\nCargo.toml\nfeature\n?? notes" {
				t.Errorf("the repository has %q after:\n%s", got, printed)
			}
		})
	}
}
