package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/added"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/sys/spool"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/batch"
	"nightledger.example/ledger/projectors/history"
)

// AddOptions describe an item for [Add].
type AddOptions struct {
	Title, Body, Check string
	// Workdir, if it is relative, starts at this process's folder.
	Workdir string
	// From is the folder that the user is in, if any. In a project, the item is for that project.
	From string
	// After holds the starts of the IDs or titles of open items.
	After []string
	// ProposedBy makes it a proposal of that item's agent. By default it is the item that this process runs in, if any.
	ProposedBy string
}

// AddedItem is the result of [Add].
type AddedItem struct {
	// ID is empty for a proposal that the running attempt has yet to record.
	ID    string `json:"id"`
	Title string `json:"title"`
	// Workdir is where it will run, unless a line of its body says otherwise.
	Workdir string `json:"workdir"`
	// Proposed means that it runs only once a person accepts it.
	Proposed bool `json:"proposed"`
	// Existed means that the same item was open, and nothing was added.
	Existed bool `json:"existed"`
	// LeftOut is why the next night would not run the item that existed.
	LeftOut events.Reason `json:"left_out,omitempty"`
	// Warnings say why the item may run in another place, or under other settings, than the user means.
	Warnings []string `json:"warnings,omitempty"`
}

// Add queues an item. Inside an attempt it makes a proposal.
func Add(ctx context.Context, w *workspace.Workspace, o AddOptions) (AddedItem, error) {
	say := words(w)
	if broken, ok := errors.AsType[*config.Error](w.Broken); ok && !broken.OnlyChannels {
		return AddedItem{}, broken
	}
	item, err := added.New(say.Lang, w.Masker, events.Added{Title: o.Title, Body: o.Body, Check: o.Check, ProposedBy: text.Head(cmp.Or(o.ProposedBy, os.Getenv("LEDGER_ITEM")), 64)})
	if err != nil {
		return AddedItem{}, UsageError{err}
	}
	if o.Workdir != "" {
		item.Workdir, err = usableFolder(w, o.Workdir)
		if err != nil {
			return AddedItem{}, UsageError{err}
		}
	}
	request := batch.Request{Settings: w.Config.Night, Began: w.Now()}
	result := AddedItem{Title: item.Title, Workdir: cmp.Or(item.Workdir, request.Workdir()), Proposed: item.ProposedBy != ""}
	// The attempt records it. It knows the user's folder, and a sandbox may hide the home.
	if path := spool.Proposals(); result.Proposed && path != "" && len(o.After) == 0 {
		line, _ := json.Marshal(item)
		if err := spool.Append(path, string(line)); err != nil {
			return result, fmt.Errorf("%w; let the agent write in its working folder", err)
		}
		return result, nil
	}
	item.Workdir, result.Warnings = placeAdded(ctx, w, item, o.From)
	result.Workdir = cmp.Or(item.Workdir, result.Workdir)
	for _, typed := range o.After {
		earlier, err := findOpenItem(ctx, w, request, typed)
		if err != nil {
			return result, err
		}
		item.After = append(item.After, events.Item{ID: earlier.ID, Title: earlier.Title, TodoID: earlier.TodoID})
	}
	err = changeAdded(ctx, w, func(open []history.AddedItem) error {
		proposals := 0
		for _, other := range open {
			if other.Title == item.Title && other.Body == item.Body && other.Check == item.Check && other.Workdir == item.Workdir && (result.Proposed || !other.Proposed) {
				if len(item.After) > 0 && !slices.Equal(item.After, other.After) {
					return Usagef("%s", say.F("%q is queued already in another order; drop it, and then add it again", "%q は別の順序で追加済みです。drop してから追加し直してください", item.Title))
				}
				result.ID, result.Proposed, result.Existed = other.Item, other.Proposed, true
				return nil
			}
			if other.Proposed && other.ProposedBy == item.ProposedBy {
				proposals++
			}
		}
		if len(open) >= added.MostOpen || proposals >= added.MostProposals {
			return Usagef("%s", say.F("the limit is 1,000 open items, and 10 proposals from one item; take some back with `ledger drop`", "上限は未完了 1,000 件、1つの項目からの提案 10 件です。`ledger drop` で減らしてください"))
		}
		result.ID = item.Item
		_, err := recordNow(w, item)
		return err
	})
	if result.Existed {
		request.Offline = true
		plan, _ := batch.MakePlan(ctx, w, request)
		if at := slices.IndexFunc(plan.Dropped, func(d events.Dropped) bool { return d.ID == result.ID }); at >= 0 {
			result.LeftOut = plan.Dropped[at].Reason
		}
	}
	return result, err
}

// changeAdded calls change with the open added items, while no other process changes them.
func changeAdded(ctx context.Context, w *workspace.Workspace, change func([]history.AddedItem) error) error {
	lock, err := traces.Acquire(ctx, w.Home, "added", time.Minute)
	if err != nil {
		return home.Unwritable(err)
	}
	defer lock.Release()
	return change(w.History(ctx).Added)
}

// recordAbout records an event about an added item. The fold must meet it after the item.
func recordAbout(w *workspace.Workspace, item history.AddedItem, data events.Data) error {
	if err := w.Log.Append(w.Recorder(max(w.Tonight(), item.Night)).Event(data)); err != nil {
		return home.Unwritable(err)
	}
	return nil
}

func findAdded(w *workspace.Workspace, open []history.AddedItem, typed string) (history.AddedItem, error) {
	say := words(w)
	items := make([]events.Dropped, len(open))
	for i, item := range open {
		items[i] = events.Dropped{ID: item.Item, Title: item.Title}
	}
	found, err := findItem(say, items, typed, say.F("added", "追加済み"))
	if err != nil {
		return history.AddedItem{}, err
	}
	return open[slices.Index(items, found)], nil
}

// Drop takes back an item of [Add], or a proposal. Work of it that waits for review goes on waiting.
func Drop(ctx context.Context, w *workspace.Workspace, typed string) (removed events.Removed, err error) {
	if err := refuseInAttempt(words(w)); err != nil {
		return removed, err
	}
	err = changeAdded(ctx, w, func(open []history.AddedItem) error {
		item, err := findAdded(w, open, typed)
		if err != nil {
			return err
		}
		removed = item.Removal(open)
		return recordAbout(w, item, removed)
	})
	return removed, err
}

// Queue is the result of [ReadQueue].
type Queue struct {
	// Items are those of [Add] that are still open, oldest first, without the proposals.
	Items []events.Added
	// Waiting holds, by item, the attempt whose work waits for review.
	Waiting map[string]string
	// Workdir is where an item runs that names no folder.
	Workdir string
}

// ReadQueue returns the added items. It records nothing.
func ReadQueue(ctx context.Context, w *workspace.Workspace) Queue {
	queue := Queue{Workdir: batch.Request{Settings: w.Config.Night}.Workdir(), Waiting: map[string]string{}}
	past := landing.Preview(ctx, w)
	for _, work := range past.Review.Waiting() {
		queue.Waiting[work.Item] = work.Attempt
	}
	for _, item := range past.Added {
		if !item.Proposed {
			queue.Items = append(queue.Items, item.Added)
		}
	}
	return queue
}
