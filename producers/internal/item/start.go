package item

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/sys/disk"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/worktree"
	"nightledger.example/ledger/producers/internal/attempt"
	"nightledger.example/ledger/producers/trial"
	"nightledger.example/ledger/projectors/review"
)

// Start is where an item's worktree begins.
type Start struct {
	// Night is the night that names its branch.
	Night string
	Base  landing.Base
	// Commit is the base with the work that the item builds on. It is empty outside a repository.
	Commit string
	// Extends is as in [events.Offer].
	Extends []string
}

// startedBase is a base that a run has read, or why it could not.
type startedBase struct {
	landing.Base
	// setting is the base as it is set, and remotes are those that get the night branch.
	setting, night string
	remotes        []string
	// lands is whether it has a night branch.
	lands bool
	err   error
}

// findStart names an item's worktree and branch, and chooses the commit that they begin at.
func (n *run) findStart(ctx context.Context, it *Item, work *attempt.Work) error {
	it.Start = Start{Night: n.rec.NightName}
	root := git.Root(disk.RealPath(it.Dir))
	base := &startedBase{err: landing.ErrNoCommit}
	if root != "" {
		base = n.baseOf(ctx, landing.In(n.rec.Workspace, root), it)
	}
	state := n.rec.Review(ctx)
	nameWorktree(work, it.Start.Night, state)
	// Opening the worktree says what is wrong with the folder.
	if errors.Is(base.err, landing.ErrNoCommit) {
		return nil
	} else if base.err != nil {
		return base.err
	}
	if it.Source == events.SourceSchedule {
		work.Memory.Answers = state.Objections[it.ID]
	}
	stack, err := n.stackFor(ctx, landing.In(n.rec.Workspace, root), state, base.Base, it)
	it.Start.Base, it.Start.Commit = base.Base, stack.Tip
	for _, under := range stack.Works {
		if under.Item == it.ID && it.Source == events.SourceNight {
			it.Start.Extends = append(it.Start.Extends, under.Attempt)
		}
	}
	return err
}

// stackFor returns the night branch, or without landing the base with the work that the item comes after.
func (n *run) stackFor(ctx context.Context, repo landing.Repo, state *review.Review, base landing.Base, it *Item) (stack landing.Stack, err error) {
	needed := review.Closure(repo.Pending(state, base), func(w review.Work) bool { return slices.Contains(it.After, w.Item) })
	if n.lands(it) {
		stack, err = repo.NightStack(ctx, state, base)
	} else {
		stack, err = repo.Stack(ctx, base.Commit, needed)
	}
	for _, work := range needed {
		lacking := !slices.ContainsFunc(stack.Works, func(held review.Work) bool { return held.Attempt == work.Attempt })
		// With a pull request, such work would be pushed along with this item's.
		held := work.Offer.Held || work.Flags.Has(events.FlagSecret)
		lang, title := n.rec.Config.Lang, work.Offer.Title
		switch missing := work.Decision == "" && lacking; {
		case err != nil:
		case held && it.Issue.WantsPull() && work.Decision == events.Accepted:
			err = unusableWorkError(lang.F(`It comes after "%s", whose work is accepted, but is flagged and so is not pushed for you. Push it to %s.`,
				"先行する「%s」の作業は承認済みですが、フラグがあるため自動では push しません。%s に push してください。", title, it.Settings.Base))
		case held && it.Issue.WantsPull():
			err = unusableWorkError(lang.F(`It comes after "%s", whose flags keep its work from being pushed. Accept that work and push it to %s, or reject it with a reason.`,
				"先行する「%s」の作業は、フラグのため push できません。承認して %s に push するか、理由を付けて却下してください。", title, it.Settings.Base))
		case held && missing:
			err = unusableWorkError(lang.F(`It comes after "%s", whose flags keep its work from landing. Accept or reject that work.`,
				"先行する「%s」の作業は、フラグのため着地できません。その作業を承認するか却下してください。", title))
		case missing:
			err = unusableWorkError(lang.F(`It comes after "%s", whose work conflicts with the base or may not land. Accept or reject that work.`,
				"先行する「%s」の作業がベースと衝突するか、着地できません。その作業を承認するか却下してください。", title))
		}
	}
	return stack, err
}

// unusableWorkError says why an item cannot be built on the work that it comes after. That is no failure of the item.
type unusableWorkError string

func (e unusableWorkError) Error() string { return string(e) }

// nameWorktree names the branch and the folder. An item goes on in those that it has tonight,
// unless their work has landed or been decided on. Each occurrence of a task has its own.
func nameWorktree(work *attempt.Work, night string, state *review.Review) {
	hash := func(parts ...any) string { return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, parts...))) }
	id := work.ID
	if work.Slot != nil {
		id = hash(work.ID, work.Slot.At.Unix())
		work.Worktree = id
	}
	first := worktree.Branch(night, work.Title, id)
	work.Branch = first
	closed := func(w review.Work) bool {
		return (w.Offer.Branch == work.Branch || w.Branch.Name == work.Branch) && (w.Decision != "" || w.Offer.NightBranch != "")
	}
	for number := 2; slices.ContainsFunc(state.Works, closed); number++ {
		work.Branch, work.Worktree = fmt.Sprintf("%s-%d", first, number), hash(id, number)
	}
}

// baseOf returns the base of an item. The first call for it fetches and records it, and makes the night branch.
func (n *run) baseOf(ctx context.Context, repo landing.Repo, it *Item) *startedBase {
	settings := it.Settings
	at := slices.IndexFunc(n.bases, func(b *startedBase) bool {
		return b.Repo == repo.Path && b.setting == settings.Base && b.lands == n.lands(it)
	})
	if at < 0 {
		at = len(n.bases)
		n.bases = append(n.bases, n.readBase(ctx, repo, it))
	}
	base := n.bases[at]
	if base.err == nil && settings.Push != "" && !slices.Contains(base.remotes, settings.Push) {
		base.remotes = append(base.remotes, settings.Push)
	}
	return base
}

func (n *run) readBase(ctx context.Context, repo landing.Repo, it *Item) *startedBase {
	settings := it.Settings
	b := &startedBase{setting: settings.Base, night: n.rec.NightName, lands: n.lands(it)}
	b.Repo = repo.Path
	if n.night.Land || settings.Base != "" {
		b.err = repo.CheckVersion(ctx)
	}
	if b.err != nil {
		return b
	}
	if warning := repo.Fetch(ctx, settings.Base, it.FetchEnv...); warning != nil && ctx.Err() == nil {
		n.rec.Record(*warning)
	}
	// The decisions are read first. Work that is accepted in between is then on the night branch in any case.
	state := &landing.Notice(ctx, n.rec.Workspace).Review
	b.Base, b.err = repo.FindBase(ctx, settings)
	other := slices.IndexFunc(n.bases, func(o *startedBase) bool { return o.Repo == b.Repo && o.lands && o.err == nil && o.Commit != b.Commit })
	if b.err == nil && b.lands && other >= 0 {
		b.err = errors.New(n.rec.Config.Lang.F("%s has one night branch, which starts from %s; give %s the same value",
			"%s の夜のブランチは1本で、%s から始まっています。%s を同じ値にしてください", b.Repo, n.bases[other].Name, settings.Key("base")))
	}
	if b.err != nil {
		return b
	}
	n.rec.Record(b.Based)
	var after []string
	for _, other := range n.items {
		after = append(after, other.After...)
	}
	repo.OmitAccepted(ctx, &b.Base, state, after)
	if b.lands {
		n.omitFailing(ctx, repo, &b.Base, state, it)
		n.updateNightBranch(ctx, b, "")
	}
	return b
}

// omitFailing checks the waiting work on a base that it has not been checked on, as after a day's
// commits or a rejection. It leaves out each piece that makes the check fail, or every item would fail too.
func (n *run) omitFailing(ctx context.Context, repo landing.Repo, base *landing.Base, state *review.Review, it *Item) {
	stack, err := repo.NightStack(ctx, state, *base)
	if err != nil || it.Settings.Check == "" || stack.Tip == base.Commit || stack.Tip == stack.Works[len(stack.Works)-1].Offer.Commit {
		return
	}
	check := func(commit string) error {
		return trial.Check(ctx, n.rec, repo.Dir, commit, it.folder.inside, it.Settings)
	}
	failure := check(stack.Tip)
	if failure == nil {
		n.baselines[start{it.Dir, repo.Resolve(ctx, stack.Tip+"^{tree}"), it.Settings.Check}] = events.CheckPassed
		return
	}
	// If the base fails by itself, the baseline says so.
	if err := check(base.Commit); err != nil {
		return
	}
	good := landing.Stack{Tip: base.Commit}
	for _, work := range stack.Works {
		next, err := repo.Stack(ctx, base.Commit, append(slices.Clip(good.Works), work))
		if err == nil && next.Tip != good.Tip {
			err = check(next.Tip)
		}
		if n.ending(ctx) {
			return
		}
		if err == nil {
			good = next
			continue
		}
		base.Omitted = append(base.Omitted, work.Attempt)
		n.rec.Record(events.GitWarning{Repo: repo.Path, Reason: events.ReasonFailsOnBase, Subject: work.Offer.Title, Detail: err.Error()})
	}
}

func (r *Runner) updateNightBranch(ctx context.Context, base *startedBase, remote string) {
	for _, warning := range landing.In(r.rec.Workspace, base.Repo).Update(ctx, base.night, base.Base, remote) {
		if !slices.Contains(r.gitWarnings, warning) {
			r.gitWarnings = append(r.gitWarnings, warning)
			r.rec.Record(warning)
		}
	}
}

// finishNightBranches brings each night branch up to date, and pushes it. The next run reads its bases anew.
func (r *Runner) finishNightBranches(ctx context.Context) {
	for _, base := range r.bases {
		if base.err != nil || !base.lands {
			continue
		}
		if len(base.remotes) == 0 {
			r.updateNightBranch(ctx, base, "")
		}
		for _, remote := range base.remotes {
			r.updateNightBranch(ctx, base, remote)
		}
	}
	r.bases = nil
}
