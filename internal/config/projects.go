package config

import (
	"maps"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/text"
)

// Project is how the work in one folder is set up, checked and landed.
type Project struct {
	// Name is empty for the settings of [night].
	Name, Workdir        string
	Check, WorktreeSetup string
	// Base names the commit that worktrees start from. It is empty for the one that is checked out.
	Base string
	// Push is the remote that gets the night branch, or empty.
	Push            string
	Protect, Agents []string
}

type projectTable struct {
	Workdir       string   `toml:"workdir" example:"\"~/src/site\""`
	Check         string   `toml:"check" example:"\"npm test\""`
	WorktreeSetup string   `toml:"worktree_setup" example:"\"npm ci\""`
	Base          string   `toml:"base" example:"\"origin/main\""`
	Push          string   `toml:"push" example:"\"origin\""`
	Protect       []string `toml:"protect" example:"[\"migrations/\"]"`
	Agents        []string `toml:"agents" example:"[\"claude\"]"`
}

// Key returns the full name of one of the project's settings.
func (p Project) Key(setting string) string {
	if p.Name == "" {
		return "night." + setting
	}
	return "projects." + p.Name + "." + setting
}

// Project returns the settings for the items that are in no project.
func (n Night) Project() Project {
	return Project{Workdir: n.Workdir, Check: n.Check, WorktreeSetup: n.WorktreeSetup, Base: n.Base, Push: n.Push, Protect: n.Protect, Agents: n.Agents}
}

// ProjectNames returns the name of each project.
func (c *Config) ProjectNames() (names []string) {
	for _, p := range c.Projects {
		names = append(names, p.Name)
	}
	return names
}

// Project returns the project with a name, in any case. With "" it is [Night.Project].
func (c *Config) Project(typed string) (Project, error) {
	name := strings.TrimSpace(text.Fold(typed))
	at := slices.Index(c.ProjectNames(), name)
	switch {
	case name == "":
		return c.Night.Project(), nil
	case at >= 0:
		return c.Projects[at], nil
	case len(c.Projects) == 0:
		return Project{}, text.F("%q is not a project; add a table [projects.NAME] to ledger.toml",
			"%q というプロジェクトはありません。ledger.toml に [projects.NAME] のテーブルを追加してください", text.Head(typed, 40))
	}
	return Project{}, text.F("%q is not a project of ledger.toml%s", "%q というプロジェクトは ledger.toml にありません%s", text.Head(typed, 40), text.Suggest(name, c.ProjectNames()))
}

func (r *reader) projects(f file) {
	for _, typedName := range slices.Sorted(maps.Keys(f.Projects)) {
		typed, key := f.Projects[typedName], "projects."+typedName
		p := Project{
			Name: strings.TrimSpace(text.Fold(typedName)), Workdir: r.path(key+".workdir", typed.Workdir),
			Check: strings.TrimSpace(typed.Check), WorktreeSetup: strings.TrimSpace(typed.WorktreeSetup),
			Base: r.gitName(key+".base", typed.Base), Push: r.gitName(key+".push", typed.Push),
			Protect: typed.Protect, Agents: r.config.Night.Agents,
		}
		if len(typed.Agents) > 0 {
			p.Agents = r.agentList(key+".agents", typed.Agents)
		}
		switch {
		case p.Name == "" || slices.Contains(r.config.ProjectNames(), p.Name):
			r.fail(key, text.F("give each project a name of its own, by more than letter case",
				"プロジェクトごとに別の名前を付けてください。大文字と小文字は区別されません"))
		case strings.TrimSpace(typed.Workdir) == "":
			r.fail(key+".workdir", text.F(`it is missing; write workdir = '~/src/site'`,
				"設定されていません。workdir = '~/src/site' のように書いてください"))
		}
		r.warnOfUnusedPush(p)
		r.config.Projects = append(r.config.Projects, p)
	}
}

// mostParallel bounds night.parallel, since each item has a process, a worktree and an agent.
const mostParallel = 32

// landing reads the settings of [night] that say where work lands, and when a night runs.
func (r *reader) landing(f file) {
	typed, n := f.Night, &r.config.Night
	n.Land = typed.Land
	n.Base, n.Push = r.gitName("night.base", typed.Base), r.gitName("night.push", typed.Push)
	n.MaxWaiting = r.number("night.max_waiting", typed.MaxWaiting, 0, 10000)
	n.WeekUSD = value(r, "budget.week_usd", f.Budget.WeekUSD, parseUSD, 0)
	n.Parallel = 1
	switch workers := typed.Parallel; {
	case workers == nil:
	case *workers < 1 || *workers > mostParallel:
		r.fail("night.parallel", text.F("write a number from 1 to %d", "1 から %d の数を書いてください", mostParallel))
	default:
		n.Parallel = *workers
	}
	n.Worktree = n.Worktree || n.Land || n.Parallel > 1
	for _, day := range typed.Days {
		n.Days |= value(r, "night.days", &scalar{day}, calendar.ParseWeekday, 0)
	}
	if typed.Days != nil && len(typed.Days) == 0 {
		r.fail("night.days", text.F("it is empty; remove it to run every night, or set night.enabled = false",
			"空です。毎晩実行するならキーを削除し、実行しないなら night.enabled = false にしてください"))
	}
	// An issue with a pull request always has a worktree.
	if n.Base != "" && !n.Worktree && !slices.ContainsFunc(f.Source, func(s sourceTable) bool { return s.PullRequests }) {
		r.warn("night.base", text.F("items work in your checkout, whatever it is on; set night.land = true",
			"項目は、チェックアウト中のブランチが何であれ、そこで作業します。night.land = true を設定してください"))
	}
	r.warnOfUnusedPush(n.Project())
}

func (r *reader) warnOfUnusedPush(p Project) {
	if p.Push != "" && !r.config.Night.Land {
		r.warn(p.Key("push"), text.F("there is no night branch to push; set night.land = true",
			"push する夜のブランチがありません。night.land = true を設定してください"))
	}
}

// gitName reads the name of a commit or a remote. Git must not take it for an option.
func (r *reader) gitName(key, typed string) string {
	name := strings.TrimSpace(typed)
	if strings.HasPrefix(name, "-") || len(strings.Fields(name)) > 1 {
		r.fail(key, text.F(`%s is not a name in git; write one word, such as "origin/main" for a base or "origin" for a remote`,
			`%s は git の名前として使えません。base なら "origin/main"、リモートなら "origin" のように1語で書いてください`, r.quote(name)))
	}
	return name
}
