package app

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/text"
)

var makeTarget = regexp.MustCompile(`(?m)^(test|check)\s*:(?:[^=]|$)`)

// findCheck proposes the tests of the first kind of project that it finds. A new worktree has no
// node_modules, so a package also gets a setup.
func (p *Proposal) findCheck(ctx context.Context, repo git.Dir) {
	read := func(name string) string {
		content, _ := text.ReadFile(filepath.Join(p.Workdir, name), 1<<20)
		return content
	}
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(p.Workdir, name))
		return err == nil
	}
	// A worktree has only the lock files that git knows.
	tracked := func(name string) bool {
		repo.Path = p.Workdir
		listed, _ := repo.Run(ctx, "ls-files", "--", name)
		return listed != ""
	}
	var npm struct {
		Scripts struct{ Test string }
	}
	_ = json.Unmarshal([]byte(read("package.json")), &npm)
	hasScript := npm.Scripts.Test != "" && !strings.Contains(npm.Scripts.Test, "no test specified")
	switch target := makeTarget.FindStringSubmatch(read("Makefile")); {
	case has("go.mod"):
		p.Check = "go test ./..."
	case hasScript && tracked("pnpm-lock.yaml"):
		p.Check, p.WorktreeSetup = "pnpm test", "pnpm install --frozen-lockfile"
	case hasScript && has("yarn.lock"):
		p.Check, p.WorktreeSetup = "yarn test", "yarn install"
	case hasScript && tracked("package-lock.json"):
		p.Check, p.WorktreeSetup = "npm test", "npm ci"
	case hasScript && (has("node_modules") || has("package-lock.json") || has("pnpm-lock.yaml")):
		p.Check, p.WorktreeSetup = "npm test", "npm install --no-package-lock"
	case hasScript:
		p.Check = "npm test"
	case has("pyproject.toml") && has("uv.lock"):
		p.Check = "uv run pytest"
	case has("pyproject.toml") && has("poetry.lock"):
		p.Check, p.WorktreeSetup = "poetry run pytest", "poetry install"
	case has("pyproject.toml"):
		p.Check = "pytest"
	case has("Cargo.toml"):
		p.Check = "cargo test"
	case target != nil:
		p.Check = "make " + target[1]
	}
}
