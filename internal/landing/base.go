package landing

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/projectors/review"
)

// Base is the commit of the user's that a run's work starts from.
type Base struct {
	events.Based
	// Ref is the ref that it was read from, if any.
	Ref string
	// Omitted lists the attempts whose work is not to be put on it: what had been accepted by then,
	// unless an item needs it and the base lacks it, and what fails the check there.
	Omitted []string
}

// ErrNoCommit means that nothing is checked out, and no base is set.
var ErrNoCommit = errors.New("the repository has no commit")

// FindBase reads a project's base. It does not fetch.
func (r Repo) FindBase(ctx context.Context, p config.Project) (Base, error) {
	name := cmp.Or(p.Base, "HEAD")
	base := Base{Based: events.Based{Repo: r.Path, Project: p.Name, Name: name, Commit: r.Resolve(ctx, name+"^{commit}")}}
	switch {
	case base.Commit == "" && p.Base == "":
		return base, ErrNoCommit
	case base.Commit == "":
		return base, errors.New(r.w.Config.Lang.F("%s: %s is no branch or commit of %s; correct it, or create that branch",
			"%s: %s は %s のブランチでもコミットでもありません。設定を直すか、そのブランチを作ってください", p.Key("base"), name, r.Path))
	}
	base.Ref, _ = r.Run(ctx, "rev-parse", "--symbolic-full-name", name)
	// A night branch that was left checked out may hold rejected work, so its own base is used.
	if p.Base == "" && r.w.Config.Night.Land && strings.HasPrefix(base.Ref, "refs/heads/"+branchPrefix) {
		for _, work := range slices.Backward(r.w.Review(ctx).Works) {
			if work.Repo == r.Path {
				p.Base = cmp.Or(strings.TrimPrefix(work.Offer.Target, "refs/heads/"), work.Offer.Base)
				return r.FindBase(ctx, p)
			}
		}
	}
	if p.Base == "" {
		base.Name = strings.TrimPrefix(cmp.Or(base.Ref, name), "refs/heads/")
	}
	return base, nil
}

// OmitAccepted leaves the accepted work off a base, except what the base lacks and is needed: by
// work that waits, or by an item that comes after one of those in after.
func (r Repo) OmitAccepted(ctx context.Context, base *Base, state *review.Review, after []string) {
	isAccepted := func(work review.Work) bool { return work.Decision == events.Accepted }
	needed := review.Closure(r.Pending(state, Base{}), func(work review.Work) bool { return !isAccepted(work) || slices.Contains(after, work.Item) })
	lacking := r.Missing(ctx, base.Commit, slices.DeleteFunc(needed, func(work review.Work) bool { return !isAccepted(work) }))
	for _, work := range state.Works {
		if isAccepted(work) && !slices.ContainsFunc(lacking, func(other review.Work) bool { return other.Attempt == work.Attempt }) {
			base.Omitted = append(base.Omitted, work.Attempt)
		}
	}
}

// networkTime is how long a fetch or a push may take.
const networkTime = 5 * time.Minute

// Fetch fetches the remote that a base names, if it names one. env is added for git.
func (r Repo) Fetch(ctx context.Context, base string, env ...string) *events.GitWarning {
	r.Env = slices.Concat(r.Env, env)
	if base == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, networkTime)
	defer cancel()
	remotes, _ := r.Run(ctx, "remote")
	short := strings.TrimPrefix(strings.TrimPrefix(base, "refs/"), "remotes/")
	for remote := range strings.FieldsSeq(remotes) {
		if !strings.HasPrefix(short+"/", remote+"/") {
			continue
		}
		// The refspec is given, since the remote's own might write to a branch of the user's.
		refspec := "+refs/heads/*:refs/remotes/" + remote + "/*"
		if _, err := r.Run(ctx, "fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--refmap=", "--", remote, refspec); err != nil {
			return r.warning(events.ReasonFetch, base, err.Error())
		}
	}
	return nil
}
