package item

import (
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
	watch *checkout.Watch
}

// openWorktree moves the attempt into the item's worktree, and runs the setup in a new one.
func (t *try) openWorktree(ctx context.Context) (place, error) {
	lang := t.rec.Config.Lang
	tree, err := worktree.Open(ctx, t.Work.Dir, t.rec.Home.Worktrees(t.rec.NightName, t.Work.ID), t.Work.Branch, t.rec.Config.Environ())
	switch {
	case errors.Is(err, worktree.ErrNoRepository), errors.Is(err, worktree.ErrNoCommit):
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
	if command := p.night.WorktreeSetup; command != "" {
		failure := p.RunSetup(ctx, command, p.night.Timeout)
		if failure != "" {
			return errors.New("night.worktree_setup " + failure)
		}
	}
	return p.tree.EndSetup(ctx)
}

func (p *inWorktree) startingPoint() (string, bool) { return p.base, p.pristine }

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
	} else if !p.pristine {
		p.Work.Memory.Work = "The work so far is in your folder."
	}
	p.files = p.tree.Resolve(uninterrupted, "HEAD^{tree}")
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
	switch how, err := p.tree.Continue(ctx, left.Branch, from, p.Work.Title); {
	case err != nil:
		return fmt.Sprintf("The work so far could not be brought into your folder. It is on the branch %s.", left.Branch)
	case how == worktree.OnNewBase:
		return "The work so far is in your folder."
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
	p.Exit.Branch = p.tree.Save(ctx)
	before := p.files
	p.files = p.tree.Resolve(ctx, "HEAD^{tree}")
	return p.files != before
}

func (p *inWorktree) change(ctx context.Context) change {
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

// finish removes a worktree that has no work, unless a session is to be resumed in it.
func (p *inWorktree) finish(ctx context.Context) {
	if p.Exit.Branch == nil && p.Exit.Resume == "" {
		p.tree.Discard(context.WithoutCancel(ctx))
	}
}

func (p *inWorktree) close() { p.tree.Close() }
