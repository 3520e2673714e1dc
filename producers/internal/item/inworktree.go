package item

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/checkout"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/worktree"
	"nightledger.example/ledger/producers/internal/attempt"
)

// inWorktree is an item's own worktree.
type inWorktree struct {
	*try
	tree *worktree.Tree
	// base is the user's commit that the worktree was made from, and pristine whether it has nothing else.
	base     string
	pristine bool
	// files is the tree of the worktree's HEAD.
	files string
	// baseFiles is the tree of base.
	baseFiles string
	// otherFiles means that the folder may have files of an agent's that no commit holds.
	otherFiles bool
	watch      *checkout.Watch
	// made is the change as of the last save, once that has been asked for.
	made *change
}

// openWorktree moves the attempt into the item's worktree, and runs the setup in a new one.
func (t *try) openWorktree(ctx context.Context) (place, error) {
	lang := t.rec.Config.Lang
	path := t.rec.Home.Worktrees(t.it.Start.Night, cmp.Or(t.Work.Worktree, t.Work.ID))
	tree, err := worktree.Open(ctx, t.Work.Dir, path, t.Work.Branch, t.it.Start.Commit, t.rec.Config.Environ())
	outsideGit := errors.Is(err, worktree.ErrNoRepository) || errors.Is(err, worktree.ErrNoCommit)
	// Only night.worktree by itself can be turned off to no other effect.
	optional := t.it.Project == "" && !t.night.Land && t.night.Parallel <= 1 && !t.it.Issue.WantsPull()
	switch {
	case outsideGit && !optional:
		return nil, errors.New(lang.F("%s is not committed to a git repository; correct %s, or commit that folder",
			"%s は git リポジトリにコミットされていません。%s を直すか、そのフォルダをコミットしてください", t.Work.Dir, t.it.Settings.Key("workdir")))
	case err != nil && !optional:
		return nil, errors.New(lang.F("no worktree could be made (%v)", "worktree を作れません（%v）", err))
	case outsideGit:
		return nil, errors.New(lang.F("%s is not committed to a git repository; correct the workdir, or set night.worktree = false",
			"%s は git リポジトリにコミットされていません。workdir を直すか、night.worktree = false にしてください", t.Work.Dir))
	case err != nil:
		return nil, errors.New(lang.F("no worktree could be made (%v); fix that, or set night.worktree = false",
			"worktree を作れません（%v）。原因を取り除くか、night.worktree = false にしてください", err))
	}
	t.Work.Dir = tree.Dir
	t.Exit.Repo = tree.Repo()
	p := &inWorktree{try: t, tree: tree, base: tree.Base()}
	p.pristine = tree.Resolve(ctx, "HEAD") == p.base
	p.files = tree.Resolve(ctx, "HEAD^{tree}")
	p.baseFiles = p.files
	if !p.pristine {
		p.baseFiles = tree.Resolve(ctx, p.base+"^{tree}")
	}
	p.otherFiles = !tree.Fresh
	if tree.Fresh {
		if err := p.setUp(ctx); err != nil {
			tree.Discard(context.WithoutCancel(ctx))
			tree.Close()
			return nil, err
		}
	}
	return p, nil
}

func (p *inWorktree) setUp(ctx context.Context) error {
	if command := p.it.Settings.WorktreeSetup; command != "" {
		failure := p.RunSetup(ctx, command, p.Work.Dir, p.night.Timeout)
		if failure != "" {
			return errors.New(p.it.Settings.Key("worktree_setup") + " " + failure)
		}
	}
	return p.tree.EndSetup(ctx)
}

func (p *inWorktree) startingPoint() (string, bool) { return p.baseFiles, p.pristine }

// check removes the checks' files afterwards.
func (p *inWorktree) check(ctx context.Context, run func()) {
	uninterrupted := context.WithoutCancel(ctx)
	_ = p.tree.BeginCheck(uninterrupted) // If the folder is gone, the check fails and says so.
	defer p.tree.EndCheck(uninterrupted)
	run()
}

func (p *inWorktree) prepare(ctx context.Context) error {
	uninterrupted := context.WithoutCancel(ctx)
	if left := p.it.Unfinished; left.Branch != "" && p.pristine && left.Branch != p.Work.Branch {
		p.Work.Memory.Work = p.continueFrom(uninterrupted, left)
		p.files = p.tree.Resolve(uninterrupted, "HEAD^{tree}")
	} else if !p.pristine {
		p.Work.Memory.Work = "The work so far is in your folder."
	}
	if c := p.it.folder.checkout; c != nil {
		p.watch = c.Watch(ctx)
	}
	return nil
}

// continueFrom brings back an earlier night's work, and returns what to tell the agent.
func (p *inWorktree) continueFrom(ctx context.Context, left Unfinished) string {
	var from string
	if left.Change != nil {
		from = left.Change.From
	}
	switch how, err := p.tree.Continue(ctx, left.Branch, from, p.Work.Title, p.night.Land || len(p.it.After) > 0 || p.it.Issue.WantsPull()); {
	case err != nil:
		return fmt.Sprintf("The work so far could not be brought into your folder. It is on the branch %s.", left.Branch)
	case how == worktree.OnNewBase:
		return "The work so far is in your folder."
	case how == worktree.WithConflicts:
		return "The work so far is in your folder, but it conflicts with newer commits. Resolve the conflicts, and remove their markers."
	case how == worktree.OnOldBase:
		return fmt.Sprintf("The work so far is in your folder, but it conflicts with the newer commit %s. Merge that commit in, and resolve the conflicts.", p.base)
	}
	return ""
}

func (p *inWorktree) beginRound(ctx context.Context, options *attempt.AgentOptions) error {
	options.GitEnv = p.tree.Environ()
	options.Commits = p.tree.Commits
	return p.tree.BeginAgent(ctx, p.Work.Title, p.Exit.Agent)
}

func (p *inWorktree) save(ctx context.Context) bool {
	p.tree.Describe(p.Work.Title, p.Summary(), p.Exit.Agent)
	p.Exit.Branch, p.made = p.tree.Save(ctx), nil
	if p.night.Land && len(p.Work.Checks) > 0 && !p.otherFiles {
		p.otherFiles = p.Exit.Branch != nil && p.Exit.Branch.Uncommitted != "" || p.tree.HasOtherFiles(ctx)
	}
	before := p.files
	p.files = p.tree.Resolve(ctx, "HEAD^{tree}")
	return p.files != before
}

func (p *inWorktree) change(ctx context.Context) change {
	if p.made == nil {
		p.made = new(p.readChange(context.WithoutCancel(ctx)))
	}
	return *p.made
}

func (p *inWorktree) readChange(ctx context.Context) change {
	c := change{repo: git.Dir{Path: p.tree.Repo(), Env: p.rec.Config.Environ()}}
	b := p.Exit.Branch
	if b == nil {
		return c
	}
	names := b.Others
	if b.Files > 0 {
		names = []string{b.Name}
	}
	if len(names) > 0 {
		c.commits = new(p.tree.Change(ctx, names[0]))
		c.history = *c.commits
		c.elsewhere = c.repo.Resolve(ctx, c.commits.To+"^{tree}") != p.files && p.files != ""
	}
	return c
}

func (p *inWorktree) watched(ctx context.Context) []events.Finding { return p.watch.Findings(ctx) }

// finish removes a worktree that has no work, and frees the branch of one that has. Neither
// happens if a session is to be resumed there.
func (p *inWorktree) finish(ctx context.Context) {
	switch {
	case p.Exit.Resume != "":
	case p.Exit.Branch == nil:
		p.tree.Discard(context.WithoutCancel(ctx))
	default:
		p.tree.Release(context.WithoutCancel(ctx))
	}
}

func (p *inWorktree) close() { p.tree.Close() }
