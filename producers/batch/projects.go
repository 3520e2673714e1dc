package batch

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/sys/disk"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/workspace"
)

// placeOf returns an item's working folder, and the settings of its project or of [night].
func (r Request) placeOf(settings *config.Config, item Item) (dir string, project config.Project) {
	project = r.Settings.Project()
	if item.Project != "" {
		project, _ = settings.Project(item.Project)
	}
	return cmp.Or(item.Workdir, project.Workdir, r.Workdir()), project
}

// PlaceOf returns the folder and the settings for a source's items that name neither.
func (r Request) PlaceOf(settings *config.Config, source config.WorkSource) (dir string, project config.Project) {
	item := Item{Workdir: source.Workdir, Project: source.Project}
	if item.Project == "" && item.Workdir != "" {
		item.Project = projectOf(settings, item.Workdir)
	}
	return r.placeOf(settings, item)
}

// projectOf returns the project whose workdir holds a folder, or "". Of several it is the innermost.
func projectOf(settings *config.Config, dir string) (name string) {
	longest := 0
	for _, p := range settings.Projects {
		workdir := disk.RealPath(p.Workdir)
		if inside, err := filepath.Rel(workdir, disk.RealPath(dir)); err == nil && filepath.IsLocal(inside) && len(workdir) > longest {
			name, longest = p.Name, len(workdir)
		}
	}
	return name
}

// FindBases sets the plan's bases, and returns why any cannot be used. It does not fetch.
func (p *Plan) FindBases(ctx context.Context, w *workspace.Workspace, r Request) (problems []error) {
	var seen [][2]string
	for _, item := range p.Items {
		dir, project := r.placeOf(w.Config, item)
		tracker := p.trackers.Find(item.TodoID())
		// A pull request's base is the remote's branch, which is known only once that is fetched.
		if tracker != nil && tracker.PullRequests {
			continue
		}
		if !r.Settings.Worktree || item.Fault != "" || slices.Contains(seen, [2]string{dir, project.Base}) {
			continue
		}
		seen = append(seen, [2]string{dir, project.Base})
		root := git.Root(disk.RealPath(dir))
		if root == "" {
			continue
		}
		repo := landing.In(w, root)
		base, err := repo.FindBase(ctx, project)
		if r.Settings.Land {
			err = cmp.Or(repo.CheckVersion(ctx), err)
		}
		if err == nil && !slices.Contains(p.Bases, base.Based) {
			p.Bases = append(p.Bases, base.Based)
		} else if err != nil && !errors.Is(err, landing.ErrNoCommit) {
			problems = append(problems, err)
		}
	}
	return problems
}
