package app

import (
	"context"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
)

// readAnswers finds the answers and hints that a night's verdict asks for, in that night and in the
// later ones that may have some. It reads nothing if the verdict asks for none.
func (n *JudgedNight) readAnswers(ctx context.Context, w *workspace.Workspace, nights func() []string) {
	if wording.Asks(n.Verdict) == "" {
		return
	}
	for _, e := range w.Decisive(w.Log.Skim(ctx, n.Host, n.Night, events.TypeExit, events.TypeAnswer)) {
		if answer, ok := e.Data.(events.Answer); ok {
			n.answers = append(n.answers, answer)
		} else if exit, ok := e.Data.(events.Exit); ok && exit.Question != "" {
			// The item has had its earlier answers, and asks again.
			n.answers = slices.DeleteFunc(n.answers, func(a events.Answer) bool { return a.Item == exit.Item })
		}
	}
	for _, night := range nights() {
		if night <= n.Night || wording.Asks(wording.Answered(n.Verdict, n.answerTo)) == "" {
			continue
		}
		for _, e := range w.Decisive(w.Log.Skim(ctx, n.Host, night, events.TypeAnswer)) {
			if answer, ok := e.Data.(events.Answer); ok {
				n.answers = append(n.answers, answer)
			}
		}
	}
	n.Verdict = wording.Answered(n.Verdict, n.answerTo)
}

// answerTo returns the answer to an item's question, or "". For no question it returns a hint.
func (n *JudgedNight) answerTo(item, question string) string {
	for _, answer := range n.answers {
		if answer.Item == item && answer.Question == question {
			return answer.Text
		}
	}
	return ""
}
