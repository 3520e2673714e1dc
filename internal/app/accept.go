package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/history"
	"nightledger.example/ledger/projectors/review"
)

// AcceptOptions chooses the work to accept.
type AcceptOptions struct {
	// Items are the starts of IDs or titles. All takes what has no flag, besides those.
	Items []string
	All   bool
	// Shown, if set, is all that the person has seen.
	Shown *Shown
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
	// rejected is the work that was rejected lately.
	rejected []review.Work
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
	a.rejected = slices.DeleteFunc(slices.Clone(state.Works), func(work review.Work) bool { return work.Decision != events.Rejected })
	isNamed := func(work review.Work) bool { return slices.Contains(a.named, work.Attempt) }
	needed := review.Closure(a.waiting, isNamed)
	for _, work := range review.Closure(a.waiting, func(work review.Work) bool { return a.All || isNamed(work) }) {
		switch why := a.objection(work, isNamed(work)); {
		case !a.Shown.has(work):
			return nil, a.refusal(errors.New(a.say.F(`new work of "%s" has come since you opened the review; read that first`, "レビューを開いた後に「%s」の新しい作業が加わりました。先にそちらを確認してください", work.Offer.Title)))
		case why == "":
			chosen = append(chosen, work)
		case isNamed(work):
			return nil, a.refusal(errors.New(a.say.F(`"%s" cannot be taken, as %s`, "「%s」は取り込めません。%s", work.Offer.Title, why)))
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
	if work.LacksOwn() {
		return a.say.F("it builds on an earlier run of the item, which was rejected; run the item again, or reject this too", "土台になったこの項目の前回の作業が却下されています。項目を再実行するか、こちらも却下してください")
	}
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
