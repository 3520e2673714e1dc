package app

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/git/gittest"
	"nightledger.example/ledger/internal/workspace"
)

// initWith runs Init in a folder, on a machine that has only git and some programs.
func initWith(t *testing.T, dir home.Dir, folder string, programs ...string) (Initialized, config.Night) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("its programs are links and empty files")
	}
	bin := t.TempDir()
	git, _ := exec.LookPath("git")
	err := os.Symlink(git, filepath.Join(bin, "git"))
	for _, name := range programs {
		err = errors.Join(err, os.WriteFile(filepath.Join(bin, name), nil, 0o700))
	}
	defer t.Setenv("PATH", os.Getenv("PATH"))
	for name, value := range map[string]string{"PATH": bin, "HOME": t.TempDir(), "AGENT_CLI": "", "NVM_DIR": "", "VOLTA_HOME": ""} {
		t.Setenv(name, value)
	}
	w := workspace.Open(dir, clock.System{})
	defer w.Close()
	result, initErr := Init(t.Context(), w, InitOptions{Samples: os.DirFS("../../cmd/ledger"), Dir: folder})
	settings, broken := config.Load(dir)
	if err := errors.Join(err, initErr, broken); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(settings.Delegate.Agents, []string{"codex", "claude"}) {
		t.Errorf("delegate.agents became %q", settings.Delegate.Agents)
	}
	return result, settings.Night
}

func TestInitInARepositorySetsUpLandingWithItsCheck(t *testing.T) {
	const script = `echo '{"scripts": {"test": "jest"}}' > package.json`
	for files, want := range map[string][2]string{
		"touch go.mod":                       {"go test ./..."},
		script + "; touch package-lock.json": {"npm test", "npm ci"},
		script + "; touch package-lock.json; echo '*-lock.json' > .gitignore": {"npm test", "npm install --no-package-lock"},
		"touch pyproject.toml":   {"pytest"},
		"touch Cargo.toml":       {"cargo test"},
		"echo 'all:' > Makefile": {},
		"echo {} > package.json; echo 'check: all' > Makefile": {"make check"},
	} {
		for _, lang := range []string{"en", "ja"} {
			t.Setenv("LEDGER_LANG", lang)
			repo := gittest.New(t)
			repo.Sh(files + "; mkdir docs; commit")
			result, n := initWith(t, home.Dir(t.TempDir()), filepath.Join(repo.Path, "docs"), "claude", "go", "npm", "pytest", "cargo", "make")
			if !n.Land || n.Workdir != repo.Path || n.Base != "main" || [2]string{n.Check, n.WorktreeSetup} != want || len(result.Warnings) > 0 {
				t.Errorf("%s in %s: got %+v, %q", files, lang, n, result.Warnings)
			}
		}
	}
}

func TestInitFitsTheMachineAndNamesWhatIsMissing(t *testing.T) {
	t.Setenv("LEDGER_LANG", "en")
	for _, c := range []struct{ files, programs, agent, warning string }{
		{"commit", "claude codex", "claude", ""},
		{"commit", "codex gemini", "codex", ""},
		{"commit", "gemini", "gemini-cli", ""},
		{"commit", "", "claude", "no agent was found"},
		{"true", "claude", "claude", "has no commit"},
		{"touch pyproject.toml poetry.lock; commit", "claude", "claude", "poetry is not on PATH"},
	} {
		repo := gittest.New(t)
		repo.Sh(c.files)
		result, n := initWith(t, home.Dir(t.TempDir()), repo.Path, strings.Fields(c.programs)...)
		warnings := strings.Join(result.Warnings, "\n")
		if !slices.Equal(n.Agents, []string{c.agent}) || n.Check+n.WorktreeSetup != "" || !strings.Contains(warnings, c.warning) || (warnings == "") != (c.warning == "") {
			t.Errorf("%+v: got %+v, %q", c, n, warnings)
		}
	}
}

func TestInitSaysSoIfTheSettingsAreForAnotherRepository(t *testing.T) {
	t.Setenv("LEDGER_LANG", "en")
	first, second, dir := gittest.New(t), gittest.New(t), home.Dir(t.TempDir())
	initWith(t, dir, first.Path, "claude")
	if again, _ := initWith(t, dir, first.Path, "claude"); len(again.Warnings) > 0 {
		t.Errorf("in the same repository: %q", again.Warnings)
	}
	if other, n := initWith(t, dir, second.Path, "claude"); n.Workdir != first.Path || len(other.Warnings) != 1 || !strings.Contains(other.Warnings[0], "does not name this repository") {
		t.Errorf("in another: %s, %q", n.Workdir, other.Warnings)
	}
}
