package app

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/review"
)

// Patch is an item's own change, as the result of [Diff].
type Patch struct {
	repo    landing.Repo
	changes []events.Change
}

// diffNights is how many of the latest nights with an attempt [Diff] searches for work that does not wait.
const diffNights = 60

// Diff finds an item's change: its waiting work, or else that of its latest attempt which changed something.
func Diff(ctx context.Context, w *workspace.Workspace, typed string) (Patch, error) {
	say := words(w)
	waiting := landing.Preview(ctx, w).Review.Waiting()
	works, err := findWorks(say, waiting, typed)
	if err == nil {
		return patchOf(ctx, w, works)
	}
	var items []events.Dropped
	for _, work := range waiting {
		items = append(items, events.Dropped{ID: work.Item, Title: work.Offer.Title})
	}
	latest, titles := map[string]events.Exit{}, map[string]string{}
	nights := w.Log.Nights(ctx, w.Config.Host, events.TypeExit)
	for all := range w.Log.Survey(ctx, w.Config.Host, nights[max(0, len(nights)-diffNights):], events.TypeSpawn, events.TypeExit) {
		for _, e := range w.Decisive(all) {
			if spawn, ok := e.Data.(events.Spawn); ok {
				titles[spawn.Item] = spawn.Title
			} else if exit, ok := e.Data.(events.Exit); ok && exit.Change != nil {
				latest[exit.Item] = exit
				items = append(items, events.Dropped{ID: exit.Item, Title: titles[exit.Item]})
			}
		}
	}
	seen := map[string]bool{}
	items = slices.DeleteFunc(items, func(item events.Dropped) bool {
		again := seen[item.ID]
		seen[item.ID] = true
		return again
	})
	item, err := findItem(say, items, typed, say.F("changed", "変更あり"))
	if err != nil {
		return Patch{}, err
	}
	exit := latest[item.ID]
	return newPatch(ctx, w, exit.Repo, *exit.Change)
}

func patchOf(ctx context.Context, w *workspace.Workspace, works []review.Work) (Patch, error) {
	if amended, err := landing.In(w, works[0].Repo).Amended(ctx, works); err == nil {
		works = amended
	}
	var changes []events.Change
	for _, work := range works {
		changes = append(changes, events.Change{From: work.Offer.Parent, To: work.Offer.Commit})
	}
	return newPatch(ctx, w, works[0].Repo, changes...)
}

func newPatch(ctx context.Context, w *workspace.Workspace, root string, changes ...events.Change) (Patch, error) {
	p := Patch{landing.In(w, root), changes}
	if root == "" || p.repo.Resolve(ctx, changes[0].To+"^{tree}") == "" {
		return p, commitsGone(w, root)
	}
	return p, nil
}

func commitsGone(w *workspace.Workspace, root string) error {
	if err := landing.In(w, root).Moved(); err != nil && root != "" {
		return err
	}
	return errors.New(words(w).F("%s no longer has the commits of that change; they go with retention.days, or if it is cloned anew",
		"%s にはその変更のコミットがもうありません（retention.days を過ぎたか、clone し直されています）", root))
}

// Write writes the patch. With binary, it holds binary files too, so that `git apply` takes it.
func (p Patch) Write(ctx context.Context, out io.Writer, binary bool) error {
	args := []string{"-c", "core.quotePath=false", "diff-tree", "-r", "--patch", "--find-renames"}
	if binary {
		args = append(args, "--binary")
	}
	for _, change := range p.changes {
		if err := p.repo.Stream(ctx, strings.NewReader(""), out, append(slices.Clip(args), change.From, change.To, "--")...); err != nil {
			return err
		}
	}
	return nil
}
