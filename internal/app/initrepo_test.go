package app

import (
	"os"
	"path/filepath"
	"testing"

	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/git/gittest"
	"nightledger.example/ledger/internal/workspace"
)

func TestInitInARepositorySetsUpLandingWithItsCheck(t *testing.T) {
	const script = `echo '{"scripts": {"test": "jest"}}' > package.json`
	for files, want := range map[string][2]string{
		"touch go.mod":                                         {"go test ./..."},
		script + "; touch package-lock.json":                   {"npm test", "npm ci"},
		"touch pyproject.toml":                                 {"pytest"},
		"touch Cargo.toml":                                     {"cargo test"},
		"echo 'all:' > Makefile":                               {},
		"echo {} > package.json; echo 'check: all' > Makefile": {"make check"},
	} {
		for _, lang := range []string{"en", "ja"} {
			t.Setenv("LEDGER_LANG", lang)
			repo, dir := gittest.New(t), home.Dir(t.TempDir())
			repo.Sh(files + "; mkdir docs; commit")
			w := workspace.Open(dir, clock.System{})
			_, err := Init(t.Context(), w, InitOptions{Samples: os.DirFS("../../cmd/ledger"), Dir: filepath.Join(repo.Path, "docs")})
			w.Close()
			settings, broken := config.Load(dir)
			if n := settings.Night; err != nil || broken != nil || !n.Land || n.Workdir != repo.Path || n.Base != "main" || [2]string{n.Check, n.WorktreeSetup} != want {
				t.Errorf("%s in %s: got %+v, %v, %v", files, lang, n, err, broken)
			}
		}
	}
}
