package checkout

import (
	"context"
	"maps"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
)

// Watch knows the checkout and the stash before an item that is to work elsewhere, in a worktree.
type Watch struct {
	checkout *Checkout
	before   status
	stash    []string
}

// Watch begins a watch. It returns nil if git cannot read the checkout.
func (c *Checkout) Watch(ctx context.Context) *Watch {
	before, err := c.status(ctx)
	if err != nil {
		return nil
	}
	return &Watch{checkout: c, before: before, stash: c.stash(ctx)}
}

func (c *Checkout) stash(ctx context.Context) []string {
	list, _ := c.Git.Run(ctx, "log", "--walk-reflogs", "--format=%H", "refs/stash", "--") // It fails if there is no stash.
	return strings.Fields(list)
}

// Findings says what has changed since the watch began.
func (w *Watch) Findings(ctx context.Context) (found []events.Finding) {
	if w == nil {
		return nil
	}
	changed := events.Finding{Flag: events.FlagOutside, Reason: events.ReasonCheckoutChanged, Detail: w.checkout.Git.Path}
	now, err := w.checkout.status(ctx)
	for _, path := range slices.Concat(slices.Sorted(maps.Keys(now.dirty)), slices.Sorted(maps.Keys(w.before.dirty))) {
		if err == nil && now.dirty[path] != w.before.dirty[path] {
			changed.Path = path
			break
		}
	}
	if err != nil || changed.Path != "" || now.head != w.before.head || now.branch != w.before.branch {
		found = append(found, changed)
	}

	stash := w.checkout.stash(ctx)
	if !slices.Equal(stash, w.stash) {
		finding := events.Finding{Flag: events.FlagOutside, Reason: events.ReasonStashChanged}
		if at := slices.IndexFunc(w.stash, func(id string) bool { return !slices.Contains(stash, id) }); at >= 0 {
			finding.Detail = w.stash[at]
		}
		found = append(found, finding)
	}
	return found
}
