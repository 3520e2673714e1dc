package item

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/forge"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/worktree"
	"nightledger.example/ledger/producers/internal/attempt"
	"nightledger.example/ledger/projectors/review"
)

// mostInOffer is how many paths and findings an offer lists.
const mostInOffer = 20

// delivery is the state of a try's last step, in which a success in a worktree is offered for review.
type delivery struct {
	// lock is held from the merge until the night branch has moved.
	lock *traces.Lock
	// checked means that the checks ran on the tree that lands, in a worktree of its own.
	checked bool
	// merged is the work on the night branch's tip, if it could not land there.
	merged events.Change
	// conflicts are the files in conflict, until the agent has resolved them. clean is the work from before.
	conflicts []string
	clean     events.Change
}

// deliver offers a success in a worktree for review, and with night.land lands it. It returns what
// a fix round would have to fix, or nil.
func (t *try) deliver(ctx context.Context, changed bool) *attempt.Fix {
	p, inWorktree := t.place.(*inWorktree)
	if !inWorktree || t.Exit.Status != events.StatusSuccess {
		return nil
	}
	uninterrupted := context.WithoutCancel(ctx)
	made := p.change(uninterrupted)
	if made.commits == nil {
		t.landing.conflicts = nil
		return nil
	}
	found, unread := t.readFlags(uninterrupted, made)
	if len(t.landing.conflicts) > 0 && (!changed || flagsOf(found).Has(events.FlagConflictMarkers)) {
		return t.failOnConflicts(t.landing.conflicts)
	}
	t.landing.conflicts = nil
	repo := landing.In(t.rec.Workspace, p.tree.Repo())
	offer := t.newOffer()
	if t.lands(t.it) {
		offer.Held = unread != nil || review.KeepsFromLanding(flagsOf(found))
	} else if t.it.Issue.WantsPull() {
		offer.Held = unread != nil || flagsOf(found).Has(events.FlagSecret)
	}
	var fix *attempt.Fix
	var err error
	if t.lands(t.it) && !offer.Held {
		fix, err = t.land(ctx, repo, p, *made.commits, offer)
	}
	if err == nil && t.Exit.Status == events.StatusSuccess {
		err = t.completeOffer(uninterrupted, repo, *made.commits, offer)
	}
	if err != nil && ctx.Err() != nil {
		t.SetStatus(events.StatusInterrupted, "", "")
	} else if err != nil {
		t.SetStatus(events.StatusFailure, events.ReasonError, err.Error())
	}
	if t.Exit.Offer == nil || t.Exit.Offer.NightBranch == "" {
		t.landing.lock.Release()
		t.landing.lock = nil
	}
	return fix
}

func (t *try) newOffer() *events.Offer {
	const longestSummary = 2000
	summaries := slices.DeleteFunc(slices.Compact(append(slices.Clone(t.summaries), t.Summary())), func(s string) bool { return s == "" })
	offer := &events.Offer{
		Title: t.Work.Title, Summary: text.Head(strings.Join(summaries, "\n\n"), longestSummary), TodoID: t.it.TodoID, Project: t.it.Project,
		Folder: t.it.folder.inside, Branch: t.Exit.Branch.Name, Base: t.it.Start.Base.Commit, Target: t.it.Start.Base.Ref,
		After: t.it.After, Extends: t.it.Start.Extends,
	}
	if t.Exit.Branch.Files == 0 {
		offer.Branch = t.Exit.Branch.Others[0]
	}
	return offer
}

// commitOffer creates the one commit that holds an offer's change.
func (t *try) commitOffer(ctx context.Context, repo landing.Repo, offer *events.Offer, tree, parent string) (string, error) {
	title, summary := offer.Title, offer.Summary
	// A forge acts on the messages of the commits that it gets.
	if t.it.Issue != nil {
		title, summary = forge.Inert(title), forge.Inert(summary)
	}
	return repo.Named(ctx).Commit(ctx, tree, landing.Message(title, summary, t.it.ID, t.Exit.Attempt), parent)
}

// completeOffer puts an offer in the exit, unless it changes nothing. Work that did not land gets a commit on its own start.
func (t *try) completeOffer(ctx context.Context, repo landing.Repo, work events.Change, offer *events.Offer) (err error) {
	if offer.Commit == "" {
		offer.Parent = work.From
		offer.Commit, err = t.commitOffer(ctx, repo, offer, work.To+"^{tree}", work.From)
	}
	if err == nil {
		err = repo.Diff(ctx, offer.Parent, offer.Commit, func(file git.FileChange) {
			if len(offer.Paths) < mostInOffer {
				offer.Paths = append(offer.Paths, file.Path())
			}
		})
	}
	if err != nil || len(offer.Paths) == 0 {
		return err
	}
	err = repo.Keep(ctx, t.it.Start.Night, t.Exit.Attempt, offer.Commit, work.To)
	if err == nil {
		t.Exit.Offer = offer
	}
	return err
}

// land puts the work on the tip of the night branch, and makes sure that the checks pass on that
// tree. If they do, it sets the offer's commit. If not, it fails the attempt.
func (t *try) land(ctx context.Context, repo landing.Repo, p *inWorktree, work events.Change, offer *events.Offer) (fix *attempt.Fix, err error) {
	t.landing.lock, err = repo.Lock(ctx)
	if err != nil {
		return nil, err
	}
	stack, err := repo.NightStack(ctx, t.rec.Review(ctx), t.it.Start.Base)
	if err != nil {
		return nil, err
	}
	tree, conflicts, err := repo.Pick(ctx, stack.Tip, work.From, work.To)
	// Another item may have made the same change. This one is then offered as it is.
	if err != nil || len(conflicts) == 0 && work.From != stack.Tip && tree == repo.Resolve(ctx, stack.Tip+"^{tree}") {
		return nil, err
	}
	commit, err := t.commitOffer(ctx, repo, offer, tree, stack.Tip)
	if err != nil {
		return nil, err
	}
	if len(conflicts) > 0 {
		t.landing.clean = work
		fix = t.failOnConflicts(conflicts)
	} else if len(t.Work.Checks) > 0 && (tree != p.files || p.otherFiles) {
		fix, err = t.checkLanding(ctx, repo, commit, tree)
	}
	if err != nil || t.Exit.Status != events.StatusSuccess {
		if work.From != stack.Tip {
			t.landing.merged = events.Change{From: stack.Tip, To: tree}
		}
		return fix, err
	}
	offer.Commit, offer.Parent, offer.NightBranch = commit, stack.Tip, landing.NightBranch(t.it.Start.Night)
	t.baselines[t.startAt(tree)] = t.shared.Result
	// If the branch was derived anew, it gets to the parent now, so that a repair knows where it stands.
	repo.Publish(ctx, offer.NightBranch, stack.Tip)
	return nil, nil
}

func (t *try) failOnConflicts(conflicts []string) *attempt.Fix {
	t.SetStatus(events.StatusFailure, events.ReasonConflict, t.rec.Config.Lang.F(
		"it conflicts with the night branch in %s", "夜のブランチと %s で衝突しました", landing.Files(conflicts)))
	t.landing.conflicts = conflicts
	return &attempt.Fix{Conflicts: conflicts}
}

// checkLanding runs the checks on a commit, in a worktree that has nothing else.
func (t *try) checkLanding(ctx context.Context, repo landing.Repo, commit, tree string) (*attempt.Fix, error) {
	top, remove, err := worktree.Trial(ctx, repo.Dir, t.rec.Home.Worktrees(t.it.Start.Night), commit)
	if err != nil {
		return nil, err
	}
	defer remove()
	dir := filepath.Join(top, filepath.FromSlash(t.it.folder.inside))
	_ = os.MkdirAll(dir, 0o700) // The change may have removed the folder.
	if command := t.it.Settings.WorktreeSetup; command != "" {
		if failure := t.RunSetup(ctx, command, dir, t.night.Timeout); failure != "" {
			return nil, errors.New(t.it.Settings.Key("worktree_setup") + " " + failure)
		}
	}
	t.own = t.runCheckIn(ctx, events.StageLandingOwn, dir, tree)
	t.shared = t.runCheckIn(ctx, events.StageLanding, dir, tree)
	failures := t.judgeChecks()
	t.landing.checked = t.Exit.Status == events.StatusSuccess
	if len(failures) == 0 {
		return nil, nil
	}
	return &attempt.Fix{Failures: failures, Landing: true}, nil
}

// moveOntoTip prepares a fix round for work that could not land: it puts that work on the night
// branch's tip in the worktree. It reports whether the round can go ahead.
func (t *try) moveOntoTip(ctx context.Context) bool {
	merged := t.landing.merged
	t.landing.merged = events.Change{}
	if merged.To == "" {
		return true
	}
	p := t.place.(*inWorktree)
	repo := landing.In(t.rec.Workspace, p.tree.Repo())
	commit, err := repo.Named(ctx).Commit(ctx, merged.To, git.Describe(t.Work.Title, t.Summary())+"Moved onto the night branch.\n", merged.From)
	if err == nil {
		err = p.tree.Move(ctx, commit, merged.From)
	}
	if err == nil {
		p.files = merged.To
	}
	return err == nil
}

// dropConflicts gives a branch back the work that it had before a conflict which was never resolved.
func (t *try) dropConflicts(ctx context.Context) {
	p, inWorktree := t.place.(*inWorktree)
	if !inWorktree || len(t.landing.conflicts) == 0 || p.tree.Base() == t.landing.clean.From {
		return
	}
	if made := p.change(ctx); t.Exit.Reason != events.ReasonConflict && made.commits != nil {
		found, _ := t.readFlags(ctx, made)
		if !flagsOf(found).Has(events.FlagConflictMarkers) {
			return
		}
	}
	if err := p.tree.Move(ctx, t.landing.clean.To, t.landing.clean.From); err == nil {
		p.save(ctx)
	}
	if t.Exit.Status == events.StatusFailure || t.Exit.Status == events.StatusIncomplete && t.Exit.Question == "" {
		t.failOnConflicts(t.landing.conflicts)
	}
}

// publish moves the night branch once the exit is recorded, and lets the next item land.
func (t *try) publish(ctx context.Context) {
	defer t.landing.lock.Release()
	if offer := t.Exit.Offer; offer != nil && offer.NightBranch != "" {
		// If it cannot be moved, the end of the run tries again and says why not.
		landing.In(t.rec.Workspace, t.Exit.Repo).Publish(ctx, offer.NightBranch, offer.Commit)
	}
}
