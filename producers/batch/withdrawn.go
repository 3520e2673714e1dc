package batch

import (
	"context"
	"os"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/producers/internal/item"
	"nightledger.example/ledger/producers/internal/source"
	"nightledger.example/ledger/projectors/history"
)

// admit is [item.Options.Admit].
func (b *batch) admit(ctx context.Context, it *item.Item, longest time.Duration) *events.Withheld {
	var reason events.Reason
	switch {
	case it.Issue != nil:
		return b.admitIssue(ctx, it, longest)
	case it.TodoID == events.AddedID:
		if !slices.ContainsFunc(b.rec.History(ctx).Added, func(added history.AddedItem) bool { return added.Item == it.ID }) {
			reason = events.ReasonDropped
		}
	default:
		reason = b.watchOf(it.TodoID).withdrawn(ctx, it.ID)
	}
	if reason == "" {
		return nil
	}
	return &events.Withheld{Item: it.ID, Reason: reason}
}

// watchOf returns the watch of a TODO file, or nil for another source.
func (b *batch) watchOf(todoID string) *todoWatch {
	for _, rd := range b.plan.readings {
		if file, isFile := rd.Source.(source.TodoFile); isFile && rd.TodoID == todoID && b.watches[todoID] == nil {
			b.watches[todoID] = &todoWatch{file: file, planned: rd.listing.Items, read: rd.before}
		}
	}
	return b.watches[todoID]
}

// todoWatch finds the items that a person has ticked off or blocked since the plan was made.
type todoWatch struct {
	file source.TodoFile
	// planned is the file as of the plan, and now as of read.
	planned, now []source.Item
	read         os.FileInfo
}

// withdrawn returns why an item is no longer to start, or "". One that is only gone from the file,
// or whose file cannot be read, still starts: an agent may have rewritten the file.
func (t *todoWatch) withdrawn(ctx context.Context, id string) events.Reason {
	if t == nil {
		return ""
	}
	info, err := os.Stat(t.file.Path())
	if err == nil && (t.read == nil || !info.ModTime().Equal(t.read.ModTime()) || info.Size() != t.read.Size()) {
		if listing, err := t.file.Items(ctx); err == nil {
			t.now, t.read = listing.Items, info
		}
	}
	if t.now == nil {
		return ""
	}
	var own source.Item
	for _, item := range t.planned {
		if item.ID == id {
			own = item
		}
	}
	// A mark changes the ID, so the item is known by one more marked line with its key.
	marked := map[events.Reason]int{}
	for _, item := range t.now {
		if item.ID == id && item.Dropped == own.Dropped {
			return ""
		}
		if item.Key == own.Key {
			marked[item.Dropped]++
		}
	}
	for _, item := range t.planned {
		if item.Key == own.Key {
			marked[item.Dropped]--
		}
	}
	for _, reason := range []events.Reason{events.ReasonDone, events.ReasonBlocked, events.ReasonPointer} {
		if marked[reason] > 0 {
			return reason
		}
	}
	return ""
}
