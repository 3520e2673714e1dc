package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/producers/batch"
)

// openItems returns the open items of a plan, those to run and the dropped ones. Each has its TodoID.
func openItems(plan batch.Plan) []events.Dropped {
	open := slices.DeleteFunc(plan.Dropped, func(d events.Dropped) bool { return d.ID == "" })
	for i := range open {
		open[i].TodoID = cmp.Or(open[i].TodoID, plan.MainID())
	}
	for _, item := range plan.Items {
		open = append(open, events.Dropped{ID: item.ID, Title: item.Title, Line: item.Line, TodoID: item.TodoID()})
	}
	return open
}

// refuseInAttempt returns a [UsageError] in a process that an item started. It stops accidents, and no attack.
func refuseInAttempt(say wording.Words) error {
	if os.Getenv("LEDGER_ITEM") == "" {
		return nil
	}
	return Usagef("%s", say.F("this is a person's decision, and LEDGER_ITEM shows that an agent is running it", "これは人が判断する操作です。エージェントの中（LEDGER_ITEM が設定された状態）では実行できません"))
}

// findOpenItem is [findItem] among the open items of all sources. It asks a forge or a command only
// if their last plan had no such item.
func findOpenItem(ctx context.Context, w *workspace.Workspace, request batch.Request, typed string) (item events.Dropped, err error) {
	say := words(w)
	for _, request.Offline = range []bool{true, false} {
		plan, abort := batch.MakePlan(ctx, w, request)
		if abort != nil {
			return item, errors.New(say.Trouble(abort.Reason, abort.Subject, abort.Detail))
		}
		item, err = findItem(say, openItems(plan), typed, say.F("open", "未完了"))
		if err == nil {
			break
		}
		for _, fault := range plan.Faults {
			err = Usagef("%v\n%s", err, say.Note(fault.Note()))
		}
	}
	return item, err
}

// findItem returns the one item whose ID or title starts with what a person typed. A whole title
// or ID goes before a start. None or several is a [UsageError] that lists the candidates. kind
// says what they are, such as "open".
func findItem(say wording.Words, items []events.Dropped, typed, kind string) (events.Dropped, error) {
	fold := func(s string) string { return strings.Join(strings.Fields(text.Fold(s)), " ") }
	wanted := fold(typed)
	var whole, starts []events.Dropped
	for _, item := range items {
		if title := fold(item.Title); wanted == fold(item.ID) || wanted == title {
			whole = append(whole, item)
		} else if wanted != "" && (strings.HasPrefix(fold(item.ID), wanted) || strings.HasPrefix(title, wanted)) {
			starts = append(starts, item)
		}
	}
	if len(whole) > 0 {
		starts = whole
	}
	typed = text.Head(text.Line(typed), 80)
	switch {
	case len(starts) == 1:
		return starts[0], nil
	case len(starts) > 1:
		return events.Dropped{}, Usagef("%s%s", say.F("%q fits several items; give more of the title, or an id:", "%q に一致する項目が複数あります。題の続きか id を指定してください:", typed), candidates(say, starts))
	case len(items) == 0:
		return events.Dropped{}, Usagef("%s", say.F("no item starts with %q, as there is no %s item", "%q で始まる項目はありません（%sの項目がありません）", typed, kind))
	}
	return events.Dropped{}, Usagef("%s%s", say.F("no %[2]s item's id or title starts with %[1]q; these are %[2]s:", "id か題が %[1]q で始まる項目はありません。%[2]sの項目:", typed, kind), candidates(say, items))
}

// candidates lists some items, those that wait for a person first.
func candidates(say wording.Words, items []events.Dropped) string {
	const most = 10
	waits := func(d events.Dropped) bool {
		return d.Reason == events.ReasonQuestion || d.Reason == events.ReasonParked
	}
	items = slices.Concat(slices.DeleteFunc(slices.Clone(items), func(d events.Dropped) bool { return !waits(d) }), slices.DeleteFunc(slices.Clone(items), waits))
	var list strings.Builder
	for _, item := range items[:min(len(items), most)] {
		fmt.Fprintf(&list, "\n  %s  %s", wording.ShortID(item.ID), text.Head(text.Line(item.Title), 60))
	}
	if len(items) > most {
		list.WriteString(say.F("\n  … and %d more", "\n  …ほか%d件", len(items)-most))
	}
	return list.String()
}
