package item

import (
	"context"
	"path/filepath"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/checkout"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/disk"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/producers/internal/attempt"
)

// place is where an agent with tools works: a worktree, the user's checkout, or a plain folder.
type place interface {
	// startingPoint names the files that the next item here would start from. pristine is whether
	// the folder has exactly those.
	startingPoint() (name string, pristine bool)
	// check calls run, which runs checks, and keeps their files from counting as an agent's.
	check(ctx context.Context, run func())
	// prepare comes before the first round. It brings back the item's unfinished work.
	prepare(ctx context.Context) error
	// beginRound comes before each run of the agent.
	beginRound(ctx context.Context, options *attempt.AgentOptions) error
	// save comes after it, and reports whether the round changed anything.
	save(ctx context.Context) (changed bool)
	// change returns the work of all rounds, as of the last save.
	change(ctx context.Context) change
	// watched returns the findings that are not in the change.
	watched(ctx context.Context) []events.Finding
	// finish comes after the last round. close always comes last.
	finish(ctx context.Context)
	close()
}

// change is an item's work in a git repository. Outside git it is the zero value.
type change struct {
	repo git.Dir
	// commits is nil if nothing changed.
	commits *events.Change
	// history is the range of the commits that were made for the work, if there are any.
	history events.Change
	// unsaved holds the sizes of the files that are too large for those commits.
	unsaved map[string]int64
	// elsewhere means that the work is on a branch that is not checked out, so no check has seen it.
	elsewhere bool
}

func (t *try) openPlace(ctx context.Context) (place, error) {
	if t.Work.Branch != "" {
		return t.openWorktree(ctx)
	}
	f := t.it.folder
	t.Exit.Repo = f.root
	err := f.err
	if f.checkout != nil {
		var p place
		if p, err = t.openCheckout(ctx, f); err == nil {
			return p, nil
		}
	}
	if err != nil && ctx.Err() == nil {
		t.warnOnce(events.Boot{Phase: events.PhaseWarn, Reason: events.ReasonNoSnapshot, Subject: f.root, Detail: err.Error()})
	}
	return &plainFolder{try: t}, nil
}

// folder is what a run knows of a working folder.
type folder struct {
	// root is the top of its git checkout, and inside its path from there. They are empty outside
	// git, and for a folder that git ignores.
	root, inside string
	// checkout is nil there too, and with err.
	checkout *checkout.Checkout
	err      error
}

func (r *Runner) findFolder(ctx context.Context, dir string) folder {
	dir = disk.RealPath(dir)
	f := folder{root: git.Root(dir)}
	if f.root == "" {
		return f
	}
	inside, _ := filepath.Rel(f.root, dir)
	f.inside = filepath.ToSlash(inside)
	if r.checkouts[f.root] == nil {
		home := home.Dir(disk.RealPath(string(r.rec.Home)))
		c, err := checkout.Open(ctx, f.root, r.rec.Config.Environ(), func(path string) bool { return home.Owns(path) || path == home.Secrets() })
		if err != nil {
			f.err = err
			return f
		}
		r.checkouts[f.root] = c
		if keep := r.rec.Config.Retention; keep > 0 && !r.rec.Shifted() {
			c.Prune(ctx, r.rec.Now().Add(-keep).Format(time.DateOnly))
		}
	}
	f.checkout = r.checkouts[f.root]
	if f.inside != "." && f.checkout.Ignores(ctx, f.inside) {
		return folder{}
	}
	return f
}
