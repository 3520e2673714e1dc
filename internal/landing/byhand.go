package landing

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/review"
)

// ByHand returns the decisions that a person has taken with git: work that is merged is accepted,
// and work whose branch is deleted is rejected. It records nothing.
func ByHand(ctx context.Context, w *workspace.Workspace, state *review.Review) (decisions []events.Reviewed) {
	byRepo := map[string][]review.Work{}
	for _, work := range state.Works {
		if work.Decision == "" {
			byRepo[work.Repo] = append(byRepo[work.Repo], work)
		}
	}
	if len(byRepo) == 0 {
		return nil
	}
	// The file holds, by attempt, a hash of the branches in which its work was not found. It can be deleted.
	path := w.Home.State("unmerged.json")
	before, unmerged := map[string]string{}, map[string]string{}
	data, _ := text.ReadBytes(path, 16<<20)
	_ = json.Unmarshal(data, &before)
	for _, root := range slices.Sorted(maps.Keys(byRepo)) {
		// Without this test git would look in the folders above a checkout that is gone.
		if git.Root(root) == root {
			decisions = append(decisions, In(w, root).byHand(ctx, byRepo[root], before, unmerged)...)
		}
	}
	if ctx.Err() != nil {
		return nil
	}
	if !maps.Equal(before, unmerged) {
		data, _ = json.Marshal(unmerged)
		_ = atomicfile.Write(path, data) // Without it the next look is only slower.
	}
	return decisions
}

func (r Repo) byHand(ctx context.Context, works []review.Work, before, unmerged map[string]string) (decisions []events.Reviewed) {
	refs, err := r.refs(ctx, "refs/heads", "refs/remotes")
	if err != nil {
		return nil
	}
	targets := targetsOf(works, refs)
	tip := func(work review.Work) string { return refs["refs/heads/"+work.Offer.Branch].commit }
	seal := func(work review.Work) string {
		return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, targets, tip(work))))
	}
	unknown := slices.DeleteFunc(slices.Clone(works), func(work review.Work) bool { return before[work.Attempt] == seal(work) })
	merged := map[string]bool{}
	for _, target := range targets {
		r.findMerged(ctx, target, unknown, tip, merged)
	}
	for _, work := range works {
		var decision events.Decision
		switch {
		case merged[work.Attempt], tip(work) == "" && r.isOnUsersBranch(ctx, work):
			decision = events.Accepted
		case tip(work) == "":
			decision = events.Rejected
		default:
			unmerged[work.Attempt] = seal(work)
			continue
		}
		noticed := work.Decide(decision)
		noticed.Noticed = true
		decisions = append(decisions, noticed)
	}
	return decisions
}

// Missing returns those of some works that a commit does not have.
func (r Repo) Missing(ctx context.Context, commit string, works []review.Work) []review.Work {
	merged := map[string]bool{}
	r.findMerged(ctx, commit, works, func(review.Work) string { return "" }, merged)
	return slices.DeleteFunc(slices.Clone(works), func(work review.Work) bool { return merged[work.Attempt] })
}

// branchOf returns the name of a local or a remote branch, without the remote.
func branchOf(ref string) string {
	if remote, isRemote := strings.CutPrefix(ref, "refs/remotes/"); isRemote {
		_, name, _ := strings.Cut(remote, "/")
		return name
	}
	return strings.TrimPrefix(ref, "refs/heads/")
}

// targetsOf returns the commits in which work counts as merged: each base, here and on the remotes,
// and the branch that is checked out. To look at one of ledger's branches, by any name, is no decision.
func targetsOf(works []review.Work, refs map[string]ref) (commits []string) {
	bases := map[string]bool{}
	for _, work := range works {
		bases[branchOf(work.Offer.Target)] = true
	}
	own := map[string]bool{}
	for name, ref := range refs {
		own[ref.commit] = own[ref.commit] || strings.HasPrefix(name, "refs/heads/"+branchPrefix)
	}
	for name, ref := range refs {
		if branch := branchOf(name); (ref.isHEAD && !own[ref.commit] || bases[branch]) && !strings.HasPrefix(branch, branchPrefix) {
			commits = append(commits, ref.commit)
		}
	}
	slices.Sort(commits)
	return slices.Compact(commits)
}

// isOnUsersBranch reports whether any branch but ledger's own has the work's commits.
func (r Repo) isOnUsersBranch(ctx context.Context, work review.Work) bool {
	holders, _ := r.refs(ctx, "--contains", work.Offer.Commit, "--contains", work.Change.To, "refs/heads", "refs/remotes")
	return slices.ContainsFunc(slices.Collect(maps.Keys(holders)), func(name string) bool { return !strings.HasPrefix(branchOf(name), branchPrefix) })
}

// findMerged adds to merged the attempts whose work a target has. It starts git for one work only
// if the target's new commits touch all of its files.
func (r Repo) findMerged(ctx context.Context, target string, works []review.Work, tip func(review.Work) string, merged map[string]bool) {
	if len(works) == 0 || target == works[0].Offer.Base {
		return
	}
	// No commit from before the oldest work can hold any of them.
	oldest := works[0].Offer.Base
	named := r.namedBy(ctx, oldest, target)
	if len(named) == 0 {
		return
	}
	touched := map[string]bool{}
	paths, _ := r.List(ctx, "log", "-z", "--format=", "--name-only", "--no-renames", target, "^"+oldest, "--")
	for _, path := range paths {
		touched[strings.TrimPrefix(path, "\n")] = true
	}
	var candidates []review.Work
	for _, work := range slices.Backward(works) {
		switch offer := work.Offer; {
		case merged[work.Attempt]:
		case named[work.Attempt], named[work.Change.To]:
			merged[work.Attempt] = true
		case slices.ContainsFunc(offer.Paths, func(path string) bool { return !touched[path] }):
		case offer.Parent != offer.Base && r.hasChange(ctx, target, offer.Base, offer.Commit):
			// A squash of the night branch holds the work under this one too, even where this one rewrote it.
			maps.Copy(merged, r.namedBy(ctx, offer.Base, offer.Commit))
		default:
			candidates = append(candidates, work)
		}
	}
	for _, work := range slices.Backward(candidates) {
		from, to := work.Change.From, cmp.Or(tip(work), work.Change.To)
		// Work that takes back part of other work looks merged in any branch that lacks both.
		undoes := slices.ContainsFunc(works, func(under review.Work) bool { return !merged[under.Attempt] && work.Reworks(under, work.Offer.Paths) })
		merged[work.Attempt] = merged[work.Attempt] || r.hasCommits(ctx, target, from, to) || !undoes && r.hasChange(ctx, target, from, to)
	}
}

// namedBy returns the IDs of the commits after from up to to, and the attempts in their trailers.
// A squash by git or by a forge keeps the trailers, and may indent them.
func (r Repo) namedBy(ctx context.Context, from, to string) map[string]bool {
	named := map[string]bool{}
	commits, _ := r.List(ctx, "log", "-z", "--format=%H%n%B", to, "^"+from, "--")
	for _, commit := range commits {
		id, message, _ := strings.Cut(commit, "\n")
		named[id] = true
		for line := range strings.Lines(message) {
			if attempt, isTrailer := strings.CutPrefix(strings.TrimSpace(line), attemptTrailer); isTrailer {
				named[attempt] = true
			}
		}
	}
	return named
}

// hasCommits reports whether a target has the patch of each commit after from up to to, as after a rebase.
func (r Repo) hasCommits(ctx context.Context, target, from, to string) bool {
	list, err := r.Run(ctx, "cherry", target, to, from)
	return err == nil && list != "" && !strings.Contains(list, "+")
}

// hasChange reports whether a target has the whole change between two commits: as one commit, or in its files.
func (r Repo) hasChange(ctx context.Context, target, from, to string) bool {
	if r.Resolve(ctx, from+"^{tree}") == r.Resolve(ctx, to+"^{tree}") {
		return false
	}
	squashed, err := r.Unnamed().Commit(ctx, to+"^{tree}", "A squash\n", from)
	if err == nil && r.hasCommits(ctx, target, from, squashed) {
		return true
	}
	tree, conflicts, err := r.Pick(ctx, target, from, to)
	return err == nil && len(conflicts) == 0 && tree == r.Resolve(ctx, target+"^{tree}")
}
