package app

import (
	"cmp"
	"context"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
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
	if err := refuseInAttempt(say); err != nil {
		return answer, err
	}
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
	item, err := findOpenItem(ctx, w, request, o.Item)
	if err != nil {
		return answer, err
	}
	if item.Reason == events.ReasonFinished {
		return answer, Usagef("%s", say.F("%q has succeeded, and does not run again; change its text to have it done anew", "%q は成功済みのため再実行されません。やり直すには本文を書き換えてください", text.Line(item.Title)))
	}
	answer.Item, answer.TodoID, answer.Title, answer.Question = item.ID, item.TodoID, text.Head(item.Title, 80), item.Question
	recorded, err := recordNow(w, answer)
	return recorded.Data.(events.Answer), err
}
