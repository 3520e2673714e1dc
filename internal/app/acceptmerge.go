package app

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/producers/trial"
	"nightledger.example/ledger/projectors/review"
)

// merge is the commits for one checkout, ready to be put on its branch.
type merge struct {
	repo landing.Repo
	head landing.Head
	landing.Stack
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
	if err == nil && !a.Shown.leadsTo(repo.Path, m.head.Branch) {
		err = errors.New(a.say.F("%s has %s checked out now, which is not the branch that the page named; switch back, or accept again to add the work there",
			"%s では現在 %s がチェックアウトされており、ページに表示していたブランチと異なります。元に戻すか、このブランチに取り込むならもう一度承認してください", repo.Path, m.head.Branch))
	}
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
			return errors.New(a.rejectedUnder(ctx, m, out) + a.say.F("\"%s\" conflicts with %s in %s; merge %s by hand, or have it done again with `ledger reject %s --why TEXT`",
				"「%s」は %s と %s で衝突します。%s を手作業でマージするか、`ledger reject %s --why TEXT` でやり直してください",
				out.Offer.Title, m.head.Branch, landing.Files(out.Conflicts), out.Offer.Branch, wording.ShortID(out.Item)))
		}
	}
	return nil
}

// rejectedUnder returns the start of a refusal for work whose conflict is with rejected work that it was written on, or "".
func (a *acceptance) rejectedUnder(ctx context.Context, m merge, out landing.LeftOut) string {
	for _, under := range a.rejected {
		if out.Reworks(under, out.Conflicts) && m.repo.IsAncestor(ctx, under.Offer.Commit, out.Offer.Parent) {
			return a.say.F(`it builds on "%s", which was rejected, so `, "土台の「%s」が却下されたため、", under.Offer.Title)
		}
	}
	return ""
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
