// Package gittest makes real repositories for tests.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"nightledger.example/ledger/internal/sys/git"
)

// Repo is a new repository on the branch main, with no commit.
type Repo struct {
	git.Dir
	t *testing.T
}

// New makes a repository, or skips the test without git and sh.
func New(t *testing.T) Repo {
	for _, program := range []string{"git", "sh"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("it needs " + program)
		}
	}
	root, _ := filepath.EvalSymlinks(t.TempDir())
	r := Repo{git.Dir{Path: root, Env: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + root, "GIT_CONFIG_NOSYSTEM=1"}}, t}
	r.Sh(`printf '[user]\nname = T\nemail = t@example.com\n' > .gitconfig; git init -q -b main app`)
	r.Path = filepath.Join(root, "app")
	return r
}

// Sh runs a script in the repository, and returns its output. In it, `commit` commits every file.
func (r Repo) Sh(script string) string {
	r.t.Helper()
	cmd := exec.Command("sh", "-ec", "commit() { git add -A; git commit -q --allow-empty -m work; }\n"+script)
	cmd.Dir, cmd.Env = r.Path, r.Env
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}
