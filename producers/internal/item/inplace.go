package item

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/checkout"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/worktree"
	"nightledger.example/ledger/producers/internal/agents"
	"nightledger.example/ledger/producers/internal/attempt"
)

// inPlace is the user's own checkout.
type inPlace struct {
	*try
	checkout *checkout.Checkout
	// start is the snapshot before the item, and base the one after the first checks. beforeRound
	// and saved are those around the latest round, and now is the latest of all.
	start, base, beforeRound, saved, now *checkout.State
	// name stands for the try in the names of its refs.
	name string
	// lost is the first error of a snapshot. From then on nothing is moved.
	lost error
}

// openCheckout saves the checkout's state under a ref.
func (t *try) openCheckout(ctx context.Context, f folder) (place, error) {
	start, err := f.checkout.Start(ctx)
	if err != nil {
		return nil, err
	}
	p := &inPlace{try: t, checkout: f.checkout, start: start, base: start, saved: start, now: start, name: t.rec.NightName + "/" + t.Exit.Attempt}
	if err := p.checkout.Keep(ctx, checkout.SavedRefs+p.name+"/before", start.Commit); err != nil {
		start.Close()
		return nil, err
	}
	if unsaved := start.Unsaved(nil); len(unsaved) > 0 {
		t.warnOnce(events.Boot{Phase: events.PhaseWarn, Reason: events.ReasonUnsaved, Subject: f.root, Detail: t.rec.Config.Lang.F(
			"%s could not be read or would pass the limits, such as %s; have git ignore such files", "読めないか上限を超えるファイルが%sあります（%s など）。git で無視するよう設定してください",
			t.rec.Config.Lang.Count(len(unsaved), "file"), slices.Min(slices.Collect(maps.Keys(unsaved))))})
	}
	return p, nil
}

func (p *inPlace) startingPoint() (string, bool) { return p.now.Tree, true }

// snapshot makes the present state the latest.
func (p *inPlace) snapshot(ctx context.Context, take func(context.Context, *checkout.State) (*checkout.State, error)) {
	now, err := take(context.WithoutCancel(ctx), p.now)
	if err == nil {
		p.now = now
		return
	}
	p.lost = cmp.Or(p.lost, err)
	p.warnOnce(events.Boot{Phase: events.PhaseWarn, Reason: events.ReasonNoSnapshot, Subject: p.checkout.Git.Path, Detail: err.Error()})
}

func (p *inPlace) check(ctx context.Context, run func()) {
	run()
	if p.beforeRound == nil {
		p.snapshot(ctx, p.checkout.AfterFirstChecks)
	} else {
		p.snapshot(ctx, p.checkout.AfterChecks)
	}
}

func (p *inPlace) prepare(ctx context.Context) error {
	p.base, p.saved = p.now, p.now
	left := p.it.Unfinished
	if left.Change != nil {
		p.checkout.NoteAgentsWork(ctx, *left.Change)
	}
	switch {
	case left.MovedAside && left.Change != nil:
		found, err := p.checkout.Reapply(context.WithoutCancel(ctx), left.Branch, left.Change.From)
		if found && err == nil {
			p.snapshot(ctx, p.checkout.Snapshot)
			p.Work.Memory.Work = "The work so far is in your folder. It made a check fail."
		} else if found {
			p.Work.Memory.Work = fmt.Sprintf("The work so far is on the branch %s, and conflicts with your folder. Take from it what is of use, without switching to it.", left.Branch)
		}
	case left.Branch != "":
		p.Work.Memory.Work = fmt.Sprintf("The work so far is on the branch %s. Take from it what is of use, without switching to it.", left.Branch)
	case left.Change != nil:
		p.Work.Memory.Work = "The work so far was left in your folder."
	}
	return nil
}

func (p *inPlace) beginRound(ctx context.Context, options *attempt.AgentOptions) error {
	p.beforeRound = p.now
	options.Changed = func() bool {
		changed := p.save(ctx)
		return changed || p.now.HasNewCommit(p.beforeRound)
	}
	return nil
}

// save takes the round's snapshot, unless the judging of the agent already has.
func (p *inPlace) save(ctx context.Context) bool {
	if p.now == p.beforeRound {
		p.snapshot(ctx, p.checkout.Snapshot)
	}
	p.saved = p.now
	return !p.checkout.SameFiles(ctx, p.beforeRound, p.now)
}

func (p *inPlace) change(ctx context.Context) change {
	c := change{repo: p.checkout.Git, unsaved: p.saved.Unsaved(p.base)}
	var earlier *events.Change
	if p.it.Unfinished.Branch == "" {
		earlier = p.it.Unfinished.Change
	}
	c.commits, c.elsewhere = p.checkout.Change(ctx, p.base, p.saved, earlier)
	from, _ := p.base.Head()
	if to, _ := p.saved.Head(); to != from {
		c.history = events.Change{From: from, To: to}
	}
	return c
}

func (p *inPlace) watched(context.Context) []events.Finding { return nil }

// finish undoes an item that broke night.check, and reports the user's work that it destroyed.
func (p *inPlace) finish(ctx context.Context) {
	uninterrupted := context.WithoutCancel(ctx)
	changed := !p.checkout.SameFiles(uninterrupted, p.base, p.saved)
	if change := p.Exit.Change; change != nil {
		// Without these refs git may delete the two commits, which only a later diff needs.
		_ = p.checkout.Keep(uninterrupted, checkout.SavedRefs+p.name+"/after", change.To)
		if change.From != p.start.Commit {
			_ = p.checkout.Keep(uninterrupted, checkout.SavedRefs+p.name+"/base", change.From)
		}
	}
	if changed && p.baseline == events.CheckPassed && p.shared.Result == "" && ctx.Err() == nil {
		p.check(ctx, func() { p.shared = p.runCheck(ctx, events.StageNight) })
		if p.shared.Failed() {
			p.Exit.Check = events.CheckFailed
		}
	}
	if p.baseline == events.CheckPassed && p.shared.Failed() {
		if err := p.undo(ctx, changed); err != nil {
			p.closed[p.checkout.Git.Path] = events.Withheld{Reason: events.ReasonLeftRed, Detail: err.Error()}
			p.rec.Warn(events.Boot{Phase: events.PhaseWarn, Reason: events.ReasonLeftRed, Subject: p.checkout.Git.Path, Detail: err.Error()})
		}
	}
	p.noteBaseline()
	p.reportLosses(uninterrupted)
	if p.Exit.Change != nil {
		p.checkout.NoteAgentsWork(uninterrupted, *p.Exit.Change)
	}
	_, was := p.start.Head()
	if _, branch := p.now.Head(); branch != was {
		p.warnOnce(events.Boot{Phase: events.PhaseWarn, Reason: events.ReasonSwitched, Subject: p.checkout.Git.Path, Detail: cmp.Or(branch, "HEAD")})
	}
}

// undo moves the item's changes aside, and makes sure that night.check passes without them.
func (p *inPlace) undo(ctx context.Context, changed bool) error {
	lang := p.rec.Config.Lang
	if changed {
		switch err := p.moveAside(context.WithoutCancel(ctx)); {
		case errors.Is(err, checkout.ErrPushed):
			return errors.New(lang.F("its commits were pushed", "コミットが push 済みです"))
		case errors.Is(err, checkout.ErrUnsaved):
			return errors.New(lang.F("it changed files that no snapshot has, such as a nested repository", "入れ子のリポジトリなど、保存できないファイルが変更されています"))
		case err != nil:
			return err
		}
	}
	p.check(ctx, func() { p.shared = p.runCheck(ctx, events.StageRestored) })
	if p.shared.Failed() {
		return errors.New(lang.F("it also fails without the item's changes, so look at the files that git ignores", "項目の変更を除いても失敗します。git が無視しているファイルを確認してください"))
	}
	return nil
}

func (p *inPlace) moveAside(ctx context.Context) error {
	if p.lost != nil {
		return p.lost
	}
	moved, err := p.checkout.MoveAside(ctx, p.start, p.now, worktree.Branch(p.rec.NightName, p.Work.Title, p.Work.ID), git.Message(p.Work.Title, p.Summary(), p.Exit.Agent))
	if moved != nil {
		p.Exit.Branch, p.Exit.Change, p.Exit.MovedAside = &moved.Branch, &moved.Change, err == nil
		p.snapshot(ctx, p.checkout.Snapshot)
	}
	return err
}

func (p *inPlace) close() { p.start.Close() }

// obstacle returns why an item may not start in its checkout, or nil.
func (n *run) obstacle(ctx context.Context, it *Item, agent config.Agent) *events.Withheld {
	f := it.folder
	if f.checkout == nil || it.InWorktree || it.Fault != nil || !agents.DriverOf(agent, n.rec.Config).Capabilities().Tools {
		return nil
	}
	withheld, closed := n.closed[f.root]
	if !closed {
		withheld = events.Withheld{Reason: events.ReasonMidMerge, Detail: f.checkout.Unfinished(ctx)}
	}
	if withheld.Detail == "" {
		return nil
	}
	withheld.Item, withheld.Folder = it.ID, f.root
	return &withheld
}

// warnOnce records a warning, unless the runner already has.
func (r *Runner) warnOnce(warning events.Boot) {
	if !slices.Contains(r.warned, warning) {
		r.warned = append(r.warned, warning)
		r.rec.Warn(warning)
	}
}
