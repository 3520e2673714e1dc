package workspace

import (
	"context"
	"maps"
	"os"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store"
	"nightledger.example/ledger/projectors/history"
	"nightledger.example/ledger/projectors/jobs"
	"nightledger.example/ledger/projectors/review"
)

// Fold is a projector over all history, whose state survives JSON.
type Fold interface{ Apply(events.Event) }

// Recall folds all of this host's nights, oldest first, so that the result does not
// depend on the order in which they were shipped. It keeps a checkpoint under the name,
// which must change when the shape of the fold's state does. The fold takes events of
// these types only, and needs no night that lacks the first type.
func Recall[T any, F interface {
	*T
	Fold
}](ctx context.Context, w *Workspace, name string, types ...events.Type) F {
	return w.recall(ctx, name, func() Fold { return F(new(T)) }, types).(F)
}

func (w *Workspace) recall(ctx context.Context, name string, newFold func() Fold, types []events.Type) Fold {
	// The sizes are taken before the settled nights are read, so that an event in between breaks
	// the seal. After ten years that takes as long as opening the store, so both run at once.
	sized := make(chan []store.Size, 1)
	go func() { sized <- w.Log.Sizes(w.Config.Host) }()
	recent := map[string][]events.Event{}
	for offset := -unsettledDays; offset <= 1; offset++ {
		recent[w.Day(offset)] = w.Decisive(w.Log.Skim(ctx, w.Config.Host, w.Day(offset), types...))
	}
	sizes := <-sized
	fold := newFold()
	saved, ok := w.loadCheckpoint(name, sizes, fold)
	if !ok {
		fold = newFold()
	}
	settled := w.Day(-unsettledDays)
	nights := slices.Collect(maps.Keys(recent))
	for _, size := range sizes {
		if size.Night >= min(saved, settled) {
			nights = append(nights, size.Night)
		}
	}
	// The stream may have nights whose journal is gone.
	if saved < w.Day(-unsettledDays-1) {
		nights = append(nights, w.Log.Nights(ctx, w.Config.Host, types[0])...)
	} else if saved < settled {
		nights = append(nights, saved)
	}
	slices.Sort(nights)
	nights = slices.Compact(nights)
	from, _ := slices.BinarySearch(nights, saved)
	upTo, _ := slices.BinarySearch(nights, max(saved, settled))
	start, _ := slices.BinarySearch(nights, hurriedStart(sizes))
	partial := w.Hurried && from < start
	if partial {
		from = min(start, upTo)
		fold = newFold()
		_ = os.Remove(w.Checkpoint(name)) // It is of no use, and its absence tells the launcher so.
		w.partial.Store(name, func(ctx context.Context) { w.recall(ctx, name, newFold, types) })
	}
	w.Survey(ctx, fold, nights[from:upTo], types...)
	if !partial && saved < settled && len(sizes) > 0 && sizes[0].Night < settled {
		w.saveCheckpoint(ctx, name, settled, sizes, fold)
	}
	for _, night := range nights[upTo:] {
		all, read := recent[night]
		if !read {
			all = w.Decisive(w.Log.Skim(ctx, w.Config.Host, night, types...))
		}
		for _, e := range all {
			fold.Apply(e)
		}
	}
	return fold
}

// maxHurriedBytes is how much of the journal a hurried fold reads. It is about six years of ten items a night.
const maxHurriedBytes = 32 << 20

// hurriedStart returns the oldest night that a hurried fold reads, or "" if it reads all.
func hurriedStart(sizes []store.Size) string {
	var total int64
	for i, size := range slices.Backward(sizes) {
		total += size.Bytes
		if total > maxHurriedBytes {
			return sizes[min(i+1, len(sizes)-1)].Night
		}
	}
	return ""
}

const historyCheckpoint = "history-3"

// History returns what is known of the open items of each TODO file.
func (w *Workspace) History(ctx context.Context) *history.History {
	return Recall[history.History](ctx, w, historyCheckpoint, history.Types()...)
}

// Review returns the work that waits for review, and what was decided lately.
func (w *Workspace) Review(ctx context.Context) *review.Review { return &w.History(ctx).Review }

// HasWorktrees reports whether this home's items may get worktrees, or ever did. If not, no work waits,
// and a command that must be quick need not read the history. Work still waits when its folder is gone.
func (w *Workspace) HasWorktrees() bool {
	_, err := os.Stat(w.Home.Worktrees())
	return err == nil || w.Config.Night.Worktree || len(w.Config.Projects) > 0 || w.Broken != nil
}

// Jobs returns the jobs that are expected to fire.
func (w *Workspace) Jobs(ctx context.Context) *jobs.Jobs {
	return Recall[jobs.Jobs](ctx, w, "jobs-1", events.TypeTrigger)
}

// Survey gives a fold the [Workspace.Decisive] events of some types, night by night.
func (w *Workspace) Survey(ctx context.Context, fold Fold, nights []string, types ...events.Type) {
	for all := range w.Log.Survey(ctx, w.Config.Host, nights, types...) {
		for _, e := range w.Decisive(all) {
			fold.Apply(e)
		}
	}
}
