package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/producers/trial"
	"nightledger.example/ledger/projectors/history"
	"nightledger.example/ledger/projectors/review"
)

// AcceptOptions chooses the work to accept.
type AcceptOptions struct {
	// Items are the starts of IDs or titles. All takes what has no flag, besides those.
	Items []string
	All   bool
	// Checking, if set, is called before each check, with its command.
	Checking func(command string)
}

// acceptance is one call of [Accept].
type acceptance struct {
	AcceptOptions
	Decided
	w   *workspace.Workspace
	say wording.Words
	// named holds the attempts that the person named. leftOut is the work that All does not take.
	named   []string
	leftOut []review.Work
	waiting []review.Work
}

// merge is the commits for one checkout, ready to be put on its branch.
type merge struct {
	repo landing.Repo
	head landing.Head
	landing.Stack
}

// Accept puts one commit for each piece of work on the branch that is checked out. It first makes
// and checks the commits for every repository, so that a refusal changes nothing.
func Accept(ctx context.Context, w *workspace.Workspace, o AcceptOptions) (Decided, error) {
	a := &acceptance{AcceptOptions: o, w: w, say: words(w)}
	if err := refuseInAttempt(a.say); err != nil {
		return Decided{}, err
	}
	// With broken settings, the check might be missing.
	if broken, ok := errors.AsType[*config.Error](w.Broken); ok && !broken.OnlyChannels {
		return Decided{}, broken
	}
	d, err := landing.BeginDecisions(ctx, w)
	if err != nil {
		return Decided{}, err
	}
	defer d.End()
	proposals, err := a.takeProposals(d.History)
	if err != nil {
		return Decided{}, err
	}
	works, err := a.choose(&d.Review)
	if err != nil {
		return Decided{}, err
	}
	merges, err := a.prepareAll(ctx, works)
	if err != nil {
		return Decided{}, a.refusal(err)
	}
	for _, m := range merges {
		if err := m.repo.FastForward(ctx, m.Tip); err != nil {
			return a.Decided, fmt.Errorf("%s: %w", m.repo.Path, err)
		}
		// After a kill here, the commits' trailers show that the work is merged.
		for _, work := range m.Works {
			decision := work.Decide(events.Accepted)
			decision.Commit = m.Commits[work.Attempt]
			if err := d.Record(decision); err != nil {
				return a.Decided, err
			}
			a.Decisions = append(a.Decisions, decision)
		}
		if len(m.Commits) > 0 {
			a.note(a.say.F("%s in %s has %s. Nothing was pushed.", "%[2]s の %[1]s にコミットを%[3]s追加しました。push はしていません。", m.head.Branch, m.repo.Path, a.say.Count(len(m.Commits), "new commit")))
		}
	}
	for _, id := range proposals {
		approved, err := DecideProposal(ctx, w, id, events.Accepted)
		if err != nil {
			return a.Decided, err
		}
		a.Notes = append(a.Notes, approved.Notes...)
	}
	return a.Decided, nil
}

// takeProposals moves the proposals out of the named items, and returns their IDs. All takes no proposal.
func (a *acceptance) takeProposals(past *history.History) (ids []string, err error) {
	var others []string
	for _, typed := range a.Items {
		switch proposal, err := findProposal(a.w, past, typed); {
		case err != nil:
			return nil, err
		case proposal != nil:
			ids = append(ids, proposal.Item)
		default:
			others = append(others, typed)
		}
	}
	a.Items = others
	return ids, nil
}

func (a *acceptance) note(line string) { a.Notes = append(a.Notes, line) }

func (a *acceptance) refusal(err error) error {
	return errors.New(a.say.F("nothing was accepted: %s", "何も承認していません: %s", a.w.Masker.Text(err.Error())))
}

// choose returns the work to accept, each after what it depends on.
func (a *acceptance) choose(state *review.Review) (chosen []review.Work, err error) {
	for _, typed := range a.Items {
		works, err := findUndecided(a.say, state, typed, events.Accepted)
		if err != nil {
			return nil, err
		}
		if len(works) == 0 {
			a.note(a.say.F("%q is accepted already.", "%q は承認済みです。", typed))
		}
		for _, work := range works {
			a.named = append(a.named, work.Attempt)
		}
	}
	a.waiting = state.Waiting()
	isNamed := func(work review.Work) bool { return slices.Contains(a.named, work.Attempt) }
	needed := review.Closure(a.waiting, isNamed)
	for _, work := range review.Closure(a.waiting, func(work review.Work) bool { return a.All || isNamed(work) }) {
		switch why := a.objection(work, isNamed(work)); {
		case why == "":
			chosen = append(chosen, work)
		case hasWork(needed, work):
			return nil, a.refusal(errors.New(a.say.F(`"%s" is needed, but %s`, "「%s」が必要ですが、%s", work.Offer.Title, why)))
		default:
			a.leaveOut(work, why)
		}
	}
	if a.All && len(chosen)+len(a.leftOut) == 0 {
		a.note(a.say.F("Nothing waits for review.", "レビュー待ちの作業はありません。"))
	}
	return chosen, nil
}

// objection returns why some work is not taken, or "". Flagged work is taken only by name.
func (a *acceptance) objection(work review.Work, named bool) string {
	id := wording.ShortID(work.Item)
	if len(work.Lacks) > 0 {
		return a.say.F(`it comes after "%s", which was rejected; have that done again, or reject this too`, "先行する「%s」が却下されています。そちらをやり直すか、こちらも却下してください", work.Lacks[0].Title)
	}
	if at := slices.IndexFunc(a.leftOut, work.Needs); at >= 0 {
		return a.say.F(`it comes after "%s"`, "「%s」の後続です", a.leftOut[at].Offer.Title)
	}
	switch {
	case named:
	case work.Flags != "":
		return a.say.F("it is flagged (%s); read `ledger diff %s`, and accept it by name", "フラグ（%s）があります。`ledger diff %s` を確認し、名前を指定して承認してください", wording.Flags(work.Flags), id)
	case work.Offer.Held:
		return a.say.F("its flags could not be read; read `ledger diff %s`, and accept it by name", "フラグを判定できませんでした。`ledger diff %s` を確認し、名前を指定して承認してください", id)
	}
	return ""
}

func (a *acceptance) leaveOut(work review.Work, why string) {
	a.leftOut = append(a.leftOut, work)
	a.note(a.say.F(`Left out "%s": %s.`, "「%s」は除外しました: %s。", work.Offer.Title, why))
}

// prepareAll returns a merge for each repository, which has passed its checks and which its checkout can take.
func (a *acceptance) prepareAll(ctx context.Context, works []review.Work) (merges []merge, err error) {
	for len(works) > 0 {
		elsewhere := func(work review.Work) bool { return work.Repo != works[0].Repo }
		m, err := a.prepare(ctx, landing.In(a.w, works[0].Repo), slices.DeleteFunc(slices.Clone(works), elsewhere))
		if err != nil {
			return nil, err
		}
		merges = append(merges, m)
		works = slices.DeleteFunc(slices.Clone(works), func(work review.Work) bool { return !elsewhere(work) })
	}
	for _, m := range merges {
		if err := cmp.Or(a.check(ctx, m), ctx.Err()); err != nil {
			return nil, err
		}
	}
	// The user may have gone on working during the checks.
	for _, m := range merges {
		if err := m.repo.MayFastForward(ctx, m.head, m.Tip); err != nil {
			return nil, err
		}
	}
	return merges, nil
}

func (a *acceptance) prepare(ctx context.Context, repo landing.Repo, works []review.Work) (m merge, err error) {
	m.repo = repo
	m.head, err = repo.Head(ctx)
	if err == nil {
		works, err = repo.Amended(ctx, works)
	}
	for again := true; again && err == nil; {
		m.Stack, err = repo.Stack(ctx, m.head.Commit, works)
		count := len(a.leftOut)
		if err == nil {
			err = a.findUnfit(ctx, m)
		}
		again = len(a.leftOut) > count
		works = slices.DeleteFunc(works, func(work review.Work) bool { return hasWork(a.leftOut, work) })
	}
	if err != nil {
		return m, err
	}
	var branches []string
	for _, work := range works {
		if branch := work.Offer.NightBranch; branch != "" && !slices.Contains(branches, branch) {
			branches = append(branches, branch)
		}
	}
	for _, branch := range branches {
		if repo.HasOwnCommits(ctx, branch) {
			a.note(a.say.F("%s has commits of yours. They belong to no item, so cherry-pick them yourself.", "%s に手作業のコミットがあります。どの項目にも属さないため、cherry-pick で取り込んでください。", branch))
		}
	}
	return m, repo.MayFastForward(ctx, m.head, m.Tip)
}

func hasWork(works []review.Work, work review.Work) bool {
	return slices.ContainsFunc(works, func(other review.Work) bool { return other.Attempt == work.Attempt })
}

// findUnfit looks for work that does not go onto the branch as it was written. Such work may have
// been written on top of work that is not taken, with no line that says so. It then conflicts, or
// takes back something that the branch does not have yet. If it was not named, it is left out.
func (a *acceptance) findUnfit(ctx context.Context, m merge) error {
	var others []review.Work
	for _, work := range a.waiting {
		if !hasWork(m.Works, work) {
			others = append(others, work)
		}
	}
	unfit := slices.Clone(m.LeftOut)
	for _, work := range m.Works {
		if slices.ContainsFunc(others, func(under review.Work) bool { return work.Reworks(under, work.Offer.Paths) || work.Needs(under) }) {
			unfit = append(unfit, landing.LeftOut{Work: work, Conflicts: m.repo.Unchanged(ctx, m.Stack, work)})
		}
	}
	for _, out := range unfit {
		buildsOn := func(under review.Work) bool { return out.Needs(under) || out.Reworks(under, out.Conflicts) }
		at, leftAt := slices.IndexFunc(others, buildsOn), slices.IndexFunc(a.leftOut, buildsOn)
		switch {
		case leftAt >= 0 && !slices.Contains(a.named, out.Attempt):
			a.leaveOut(out.Work, a.say.F(`it builds on "%s"`, "「%s」の上に作られています", a.leftOut[leftAt].Offer.Title))
		case at >= 0:
			return errors.New(a.say.F(`"%s" builds on "%s"; accept that first, or with it`, "「%s」は「%s」の上に作られています。そちらを先に、または一緒に承認してください", out.Offer.Title, others[at].Offer.Title))
		case !hasWork(m.Works, out.Work):
			return errors.New(a.say.F("\"%s\" conflicts with %s in %s; merge %s by hand, or have it done again with `ledger reject %s --why TEXT`",
				"「%s」は %s と %s で衝突します。%s を手作業でマージするか、`ledger reject %s --why TEXT` でやり直してください",
				out.Offer.Title, m.head.Branch, landing.Files(out.Conflicts), out.Offer.Branch, wording.ShortID(out.Item)))
		}
	}
	return nil
}

// check runs the check of each project and folder that has work in a merge, on its result.
func (a *acceptance) check(ctx context.Context, m merge) error {
	var done [][2]string
	for _, work := range m.Works {
		place := [2]string{work.Offer.Project, work.Offer.Folder}
		if slices.Contains(done, place) || m.Tip == m.head.Commit {
			continue
		}
		done = append(done, place)
		project, err := a.w.Config.Project(work.Offer.Project)
		if err != nil {
			return err
		}
		if project.Check == "" {
			continue
		}
		if a.Checking != nil {
			a.Checking(a.w.Masker.Text(project.Check))
		}
		if err := trial.Check(ctx, asideRecorder(a.w, nil), m.repo.Dir, m.Tip, work.Offer.Folder, project); err != nil {
			return err
		}
	}
	return nil
}
