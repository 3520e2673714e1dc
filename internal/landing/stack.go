package landing

import (
	"context"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/projectors/review"
)

// Stack is a commit with one further commit for each of some works.
type Stack struct {
	Tip string
	// Works are those that Tip holds. Commits has each one's commit by its attempt, unless it was there already.
	Works   []review.Work
	Commits map[string]string
	LeftOut []LeftOut
}

// LeftOut is work that a stack does not hold.
type LeftOut struct {
	review.Work
	// Conflicts is empty if it depends on work that is left out.
	Conflicts []string
}

// Stack puts some works on a commit, in order. The same works on the same commit give the same tip.
func (r Repo) Stack(ctx context.Context, base string, works []review.Work) (Stack, error) {
	s := Stack{Tip: base, Commits: map[string]string{}}
	for _, work := range works {
		// Accepted work that conflicts is likely to be there already, in another form.
		if slices.ContainsFunc(s.LeftOut, func(out LeftOut) bool { return out.Decision == "" && work.Needs(out.Work) }) {
			s.LeftOut = append(s.LeftOut, LeftOut{Work: work})
			continue
		}
		commit, conflicts, err := r.put(ctx, s.Tip, work.Offer)
		if err != nil {
			return s, err
		}
		if len(conflicts) > 0 {
			s.LeftOut = append(s.LeftOut, LeftOut{work, conflicts})
			continue
		}
		if commit != s.Tip {
			s.Commits[work.Attempt] = commit
		}
		s.Tip = commit
		s.Works = append(s.Works, work)
	}
	return s, nil
}

// put returns a commit with an offer on top of tip, or tip itself if that has the change already.
func (r Repo) put(ctx context.Context, tip string, offer *events.Offer) (commit string, conflicts []string, err error) {
	if offer.Parent == tip {
		return offer.Commit, nil, nil
	}
	tree, conflicts, err := r.Pick(ctx, tip, offer.Parent, offer.Commit)
	switch {
	case err != nil:
		return "", nil, err
	case len(conflicts) > 0 && !r.IsAncestor(ctx, offer.Commit, tip):
		return "", conflicts, nil
	case len(conflicts) > 0, tree == r.Resolve(ctx, tip+"^{tree}"):
		return tip, nil, nil
	}
	commit, err = r.Recommit(ctx, offer.Commit, tree, tip)
	return commit, nil, err
}

// Pending returns the repository's work that a base lacks and that is not rejected, each after what it depends on.
func (r Repo) Pending(state *review.Review, base Base) []review.Work {
	works := slices.DeleteFunc(slices.Clone(state.Works), func(w review.Work) bool {
		return w.Repo != r.Path || w.Decision == events.Rejected || slices.Contains(base.Omitted, w.Attempt) && w.Decision == events.Accepted
	})
	return review.Closure(works, func(review.Work) bool { return true })
}

// NightStack returns what the night branch is to hold now.
func (r Repo) NightStack(ctx context.Context, state *review.Review, base Base) (Stack, error) {
	var works, barred []review.Work
	for _, work := range r.Pending(state, base) {
		if work.MayLand() && !slices.Contains(base.Omitted, work.Attempt) && !slices.ContainsFunc(barred, work.Needs) {
			works = append(works, work)
		} else {
			barred = append(barred, work)
		}
	}
	// A repository that was cloned anew has lost the commits of earlier nights.
	stack, err := r.Stack(ctx, base.Commit, works)
	if err != nil && ctx.Err() == nil {
		return r.Stack(ctx, base.Commit, slices.DeleteFunc(works, func(w review.Work) bool { return r.Resolve(ctx, w.Offer.Commit+"^{commit}") == "" }))
	}
	return stack, err
}
