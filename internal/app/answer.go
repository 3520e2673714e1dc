package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/producers/batch"
)

// longestAnswer is the most bytes in an answer, so that its event is never cut.
const longestAnswer = 16 << 10

// AnswerOptions are for [Answer].
type AnswerOptions struct {
	// Item is the start of an open item's ID or title.
	Item, Text string
	// Todo, if set, replaces night.todo.
	Todo string
}

// Answer records a person's answer to an item's question, or a hint for an item that has none.
// It returns the answer as it is recorded, which is masked.
func Answer(ctx context.Context, w *workspace.Workspace, o AnswerOptions) (events.Answer, error) {
	say := words(w)
	answer := events.Answer{Text: strings.TrimSpace(text.Plain(o.Text))}
	switch {
	case w.Broken != nil:
		return answer, w.Broken
	case answer.Text == "":
		return answer, Usagef("%s", say.F(`the answer is empty; give it after the item, as in: %s answer ID "use CSV"`, `回答が空です。項目の後に書いてください（例: %s answer ID "CSV で"）`, text.Command()))
	case len(answer.Text) > longestAnswer:
		return answer, Usagef("%s", say.F("the answer is over the limit of 16 KiB; put it in a file, and name that in the answer", "回答が上限の 16 KiB を超えています。ファイルに書いて、そのパスを回答してください"))
	}
	request := batch.Request{Settings: w.Config.Night, Began: w.Now()}
	request.Settings.Todo = cmp.Or(o.Todo, request.Settings.Todo)
	plan, abort := batch.MakePlan(ctx, w, request)
	if abort != nil {
		return answer, errors.New(say.Trouble(abort.Reason, abort.Subject, abort.Detail))
	}
	open := slices.DeleteFunc(plan.Dropped, func(d events.Dropped) bool { return d.ID == "" })
	for _, item := range plan.Items {
		open = append(open, events.Dropped{ID: item.ID, Title: item.Title, Line: item.Line})
	}
	item, err := findItem(say, open, o.Item)
	if err != nil {
		return answer, err
	}
	if item.Reason == events.ReasonFinished {
		return answer, Usagef("%s", say.F("%q has succeeded, and does not run again; change its text to have it done anew", "%q は成功済みのため再実行されません。やり直すには本文を書き換えてください", text.Line(item.Title)))
	}
	answer.Item, answer.TodoID, answer.Title, answer.Question = item.ID, plan.SourceID(), text.Head(item.Title, 80), item.Question
	recorded, err := recordNow(w, answer)
	return recorded.Data.(events.Answer), err
}

// findItem returns the one item whose ID or title starts with what a person typed. A whole title
// or ID goes before a start. None or several is a [UsageError] that lists the candidates.
func findItem(say wording.Words, items []events.Dropped, typed string) (events.Dropped, error) {
	fold := func(s string) string { return strings.Join(strings.Fields(text.Fold(s)), " ") }
	wanted := fold(typed)
	var whole, starts []events.Dropped
	for _, item := range items {
		if title := fold(item.Title); wanted == item.ID || wanted == title {
			whole = append(whole, item)
		} else if wanted != "" && (strings.HasPrefix(item.ID, wanted) || strings.HasPrefix(title, wanted)) {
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
		return events.Dropped{}, Usagef("%s", say.F("no item starts with %q, as the TODO file has no open item", "%q で始まる項目はありません（TODO ファイルに未完了の項目がありません）", typed))
	}
	return events.Dropped{}, Usagef("%s%s", say.F("no open item's id or title starts with %q; these are open:", "id か題が %q で始まる項目はありません。未完了の項目:", typed), candidates(say, items))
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
		list.WriteString(say.F("\n  … and %d more; see `ledger plan`", "\n  …ほか%d件（`ledger plan` で確認できます）", len(items)-most))
	}
	return list.String()
}
