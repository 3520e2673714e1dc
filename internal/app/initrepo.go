package app

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/sys/disk"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
)

// Proposal is the settings that [Init] writes for a git repository. All but Workdir may be empty.
type Proposal struct {
	Workdir, Base, Check, WorktreeSetup string
}

// propose returns the settings for the repository that holds a folder, or nil.
func propose(ctx context.Context, w *workspace.Workspace, dir string) *Proposal {
	dir = disk.RealPath(dir)
	root := git.Root(dir)
	// A repository of the whole home folder holds dotfiles, and no project.
	if user, _ := os.UserHomeDir(); root == "" || root == disk.RealPath(user) {
		return nil
	}
	p := &Proposal{Workdir: dir}
	p.findCheck()
	if p.Check == "" {
		p.Workdir = root
		p.findCheck()
	}
	// Any other branch is likely to be deleted before long.
	repo := landing.In(w, root)
	branch, _ := repo.Run(ctx, "symbolic-ref", "--quiet", "--short", "HEAD")
	remote, _ := repo.Run(ctx, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
	if branch == "main" || branch == "master" || "origin/"+branch == remote {
		p.Base = branch
	}
	return p
}

var makeTarget = regexp.MustCompile(`(?m)^(test|check)\s*:(?:[^=]|$)`)

// findCheck proposes the tests of the first kind of project that it finds. A new worktree has no
// node_modules, so a package also gets a setup.
func (p *Proposal) findCheck() {
	read := func(name string) string {
		content, _ := text.ReadFile(filepath.Join(p.Workdir, name), 1<<20)
		return content
	}
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(p.Workdir, name))
		return err == nil
	}
	var npm struct {
		Scripts struct{ Test string }
	}
	_ = json.Unmarshal([]byte(read("package.json")), &npm)
	hasScript := npm.Scripts.Test != "" && !strings.Contains(npm.Scripts.Test, "no test specified")
	switch target := makeTarget.FindStringSubmatch(read("Makefile")); {
	case has("go.mod"):
		p.Check = "go test ./..."
	case hasScript && has("pnpm-lock.yaml"):
		p.Check, p.WorktreeSetup = "pnpm test", "pnpm install --frozen-lockfile"
	case hasScript && has("yarn.lock"):
		p.Check, p.WorktreeSetup = "yarn test", "yarn install"
	case hasScript && has("package-lock.json"):
		p.Check, p.WorktreeSetup = "npm test", "npm ci"
	case hasScript && has("node_modules"):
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

// fill turns the proposal's lines on in the sample settings.
func (p *Proposal) fill(sample string) string {
	set := func(key, value string) {
		line := regexp.MustCompile(`(?m)^# ` + key + ` = .*?( +# .*)?$`)
		sample = line.ReplaceAllStringFunc(sample, func(old string) string {
			return strings.TrimRight(fmt.Sprintf("%-29s  %s", key+" = "+value, strings.TrimSpace(line.FindStringSubmatch(old)[1])), " ")
		})
	}
	set("land", "true")
	for key, value := range map[string]string{"workdir": p.Workdir, "base": p.Base, "check": p.Check, "worktree_setup": p.WorktreeSetup} {
		if value != "" {
			quoted, _ := toml.Marshal(struct{ V string }{value})
			set(key, strings.TrimSpace(strings.TrimPrefix(string(quoted), "V = ")))
		}
	}
	return sample
}
