package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store"
	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/projectors/history"
	"nightledger.example/ledger/projectors/jobs"
)

// Fold is a projector over all history, whose state survives JSON.
type Fold interface{ Apply(events.Event) }

// checkpoint is a fold's state after every night before a date. It can be deleted
// at any time.
type checkpoint struct {
	Before string `json:"before"`
	// Seal is a hash of the state, and of the sizes of those nights' journals. A
	// late event, an import or a repair changes it, and the fold starts over.
	Seal  string          `json:"seal"`
	State json.RawMessage `json:"state"`
}

// settling is how many days a night stays out of checkpoints, as it may yet change.
const settling = 1

// Recall folds all of this host's nights, oldest first, so that the result does not
// depend on the order in which they were shipped. The name must change when the
// fold's state does. The fold takes events of these types only, and
// has no use for a night without the first.
func Recall[T any, F interface {
	*T
	Fold
}](ctx context.Context, w *Workspace, name string, types ...events.Type) F {
	path := w.Checkpoint(name)
	// The settled nights' sizes are taken before they are read, so that a checkpoint
	// errs on the stale side. In year ten that takes as long as opening the store.
	sized := make(chan []store.Size, 1)
	go func() { sized <- w.Log.Sizes(w.Config.Host) }()
	recent := map[string][]events.Event{}
	for offset := -settling; offset <= 1; offset++ {
		recent[w.Day(offset)] = w.Decisive(w.Log.Skim(ctx, w.Config.Host, w.Day(offset), types...))
	}
	sizes := <-sized
	var saved checkpoint
	fold := F(new(T))
	data, _ := os.ReadFile(path)
	if json.Unmarshal(data, &saved) != nil || saved.Seal != w.seal(saved, sizes) || json.Unmarshal(saved.State, fold) != nil {
		saved, fold = checkpoint{}, F(new(T))
	}
	next := checkpoint{Before: w.Day(-settling)}
	nights := slices.Collect(maps.Keys(recent))
	for _, size := range sizes {
		if size.Night >= min(saved.Before, next.Before) {
			nights = append(nights, size.Night)
		}
	}
	// The stream may have nights whose journal is gone.
	if saved.Before < next.Before {
		nights = append(nights, w.Log.Nights(ctx, w.Config.Host, types[0])...)
	}
	slices.Sort(nights)
	nights = slices.Compact(nights)
	from, _ := slices.BinarySearch(nights, saved.Before)
	upTo, _ := slices.BinarySearch(nights, max(saved.Before, next.Before))
	reach, _ := slices.BinarySearch(nights, w.reach(sizes))
	partial := from < reach
	if partial {
		from, fold = min(reach, upTo), F(new(T))
	}
	w.Survey(ctx, fold, nights[from:upTo], types...)
	advances := !partial && saved.Before < next.Before && len(sizes) > 0 && sizes[0].Night < next.Before
	if _, down := w.Log.Health(); advances && down == nil && ctx.Err() == nil {
		next.State, _ = json.Marshal(fold)
		next.Seal = w.seal(next, sizes)
		data, _ = json.Marshal(next)
		_ = atomicfile.Write(path, data) // Without it the next fold is only slower.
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

// mostInAHurry is how much of the journal a night reads to catch a fold up, in about a
// third of a second. It is some six years of ten items a night.
const mostInAHurry = 32 << 20

// reach returns the oldest night that a fold may go back to, or "" for all.
func (w *Workspace) reach(sizes []store.Size) string {
	var total int64
	for i, size := range slices.Backward(sizes) {
		if total += size.Bytes; w.Hurried && total > mostInAHurry {
			return sizes[min(i+1, len(sizes)-1)].Night
		}
	}
	return ""
}

// History returns what is known of the open items of each TODO file.
func (w *Workspace) History(ctx context.Context) *history.History {
	return Recall[history.History](ctx, w, "history-1", events.TypeManifest, events.TypeManifestPart, events.TypeExit)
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

// Checkpoint returns the file of a fold. A rehearsal sees more events, and has its own.
func (w *Workspace) Checkpoint(name string) string {
	if w.Shifted() {
		name += "-shifted"
	}
	return w.Home.State(name + ".checkpoint")
}

func (w *Workspace) seal(c checkpoint, sizes []store.Size) string {
	sealed := fmt.Appendf(nil, "%s %s %s", w.Config.Host, c.Before, c.State)
	for _, size := range sizes {
		if size.Night < c.Before {
			sealed = strconv.AppendInt(append(append(sealed, ' '), size.Night...), size.Bytes, 10)
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256(sealed))
}
