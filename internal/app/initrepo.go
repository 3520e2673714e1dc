package app

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/sys/disk"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/producers/batch"
)

// Proposal is the settings that [Init] writes for a git repository. All but Workdir may be empty.
type Proposal struct {
	Workdir, Agent, Base, Check, WorktreeSetup string
	// obstacles say what the user must do before an item can run, or be checked.
	obstacles []string
}

// propose returns the settings for the repository that holds a folder, or nil.
func propose(ctx context.Context, w *workspace.Workspace, dir string) *Proposal {
	if dir == "" {
		return nil
	}
	dir = disk.RealPath(dir)
	root := projectRoot(dir)
	if root == "" {
		return nil
	}
	p, repo := &Proposal{Workdir: dir}, landing.In(w, root)
	p.findCheck(ctx, repo.Dir)
	if p.Check == "" {
		p.Workdir = root
		p.findCheck(ctx, repo.Dir)
	}
	// Any other branch is likely to be deleted before long.
	branch, _ := repo.Run(ctx, "symbolic-ref", "--quiet", "--short", "HEAD")
	remote, _ := repo.Run(ctx, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
	if branch == "main" || branch == "master" || "origin/"+branch == remote {
		p.Base = branch
	}
	p.findAgent(w)
	p.findObstacles(ctx, words(w), repo.Dir)
	return p
}

// projectRoot returns the top of the repository that holds a folder, or "".
func projectRoot(dir string) string {
	root := git.Root(disk.RealPath(dir))
	// A repository of the whole home folder holds dotfiles, and no project.
	if user, _ := os.UserHomeDir(); root == disk.RealPath(user) {
		return ""
	}
	return root
}

// findAgent proposes the first of the built-in CLIs that is installed.
func (p *Proposal) findAgent(w *workspace.Workspace) {
	for _, name := range []string{"claude", "codex", "gemini-cli"} {
		if _, err := batch.Locate(w.Config, name); err == nil {
			p.Agent = name
			return
		}
	}
}

// findObstacles also takes back a check that cannot start, since it would fail every item.
func (p *Proposal) findObstacles(ctx context.Context, say wording.Words, repo git.Dir) {
	add := func(obstacle string) { p.obstacles = append(p.obstacles, obstacle) }
	if err := repo.CheckVersion(ctx); err != nil {
		add(err.Error())
	} else if repo.Resolve(ctx, "HEAD") == "" {
		add(say.F("this repository has no commit, and an item starts from one; commit your files before `ledger run`",
			"このリポジトリにはコミットがありません。項目はコミットから始まるので、`ledger run` の前にコミットしてください"))
	}
	if p.Agent == "" {
		add(say.F("no agent was found; install Claude Code and log in, or name another agent as night.agents",
			"エージェントが見つかりません。Claude Code をインストールしてログインするか、night.agents に別のエージェントを設定してください"))
	}
	program, _, _ := strings.Cut(p.Check, " ")
	if _, err := exec.LookPath(program); err != nil && p.Check != "" {
		add(say.F("`%s` would be the check, but %s is not on PATH; set night.check to a command that runs your tests",
			"チェックの候補は `%s` ですが、%s が PATH にありません。night.check にテストを実行できるコマンドを設定してください", p.Check, program))
		p.Check, p.WorktreeSetup = "", ""
	}
}

// isSetUp reports whether some settings already work in the repository at root.
func isSetUp(settings *config.Config, root string) bool {
	folders := []string{batch.Request{Settings: settings.Night}.Workdir()}
	for _, project := range settings.Projects {
		folders = append(folders, project.Workdir)
	}
	return slices.ContainsFunc(folders, func(folder string) bool { return git.Root(disk.RealPath(folder)) == root })
}

// asProject returns the proposal as a table that can be added to some settings.
func (p *Proposal) asProject(settings *config.Config) string {
	name := text.Fold(filepath.Base(p.Workdir))
	for slices.Contains(settings.ProjectNames(), name) {
		name += "-2"
	}
	lines := []string{"[projects." + tomlString(name) + "]"}
	for _, setting := range p.settings() {
		lines = append(lines, setting[0]+" = "+setting[1])
	}
	return strings.Join(lines, "\n")
}

// settings returns the keys and values that [night] and a project share, without the empty ones.
func (p *Proposal) settings() (all [][2]string) {
	for _, setting := range [][2]string{{"workdir", p.Workdir}, {"base", p.Base}, {"check", p.Check}, {"worktree_setup", p.WorktreeSetup}} {
		if setting[1] != "" {
			all = append(all, [2]string{setting[0], tomlString(setting[1])})
		}
	}
	return all
}

func tomlString(value string) string {
	quoted, _ := toml.Marshal(struct{ V string }{value})
	return strings.TrimSpace(strings.TrimPrefix(string(quoted), "V = "))
}

// fill turns the proposal's lines on in the sample settings.
func (p *Proposal) fill(sample string) string {
	// The first line of a key is the one under [night].
	set := func(key, value string) {
		if line := regexp.MustCompile(`(?m)^# ` + key + ` = .*?( +# .*)?$`).FindStringSubmatch(sample); line != nil {
			sample = strings.Replace(sample, line[0], strings.TrimRight(fmt.Sprintf("%-29s  %s", key+" = "+value, strings.TrimSpace(line[1])), " "), 1)
		}
	}
	if p.Agent != "" {
		set("agents", fmt.Sprintf("[%q]", p.Agent))
	}
	set("land", "true")
	for _, setting := range p.settings() {
		set(setting[0], setting[1])
	}
	return sample
}
