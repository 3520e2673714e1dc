package console

import (
	"context"
	"io"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
)

// walk takes a person at a terminal through what waits.
type walk struct {
	w   *workspace.Workspace
	say wording.Words
	in  *term.In
	out *term.Out
	// interruptible returns a context that Ctrl-C ends, for a step that may take long.
	interruptible func(context.Context) (context.Context, context.CancelFunc)
	// shown holds the work that the walk has printed.
	shown app.Shown
	// decided holds the attempts that have had a decision. An accept may take several.
	decided                      []string
	accepted, rejected, answered int
}

// Walk shows each waiting item, question and proposal, and takes one key for each decision.
func Walk(ctx context.Context, w *workspace.Workspace, in *term.In, out *term.Out, interruptible func(context.Context) (context.Context, context.CancelFunc)) {
	k := &walk{w: w, say: wording.In(w.Config.Lang), in: in, out: out, interruptible: interruptible}
	list := app.Review(ctx, w)
	total := len(list.Items) + len(list.Questions) + len(list.Proposals)
	if total == 0 {
		out.Print(Review(k.say, out, list)...)
		return
	}
	goOn := true
	for i := 0; i < total && goOn; i++ {
		if at := i - len(list.Items) - len(list.Questions); at >= 0 {
			out.Print(proposal(k.say, out, list.Proposals[at], i+1, total)...)
			goOn = k.proposal(ctx, list.Proposals[at])
		} else if i >= len(list.Items) {
			q := list.Questions[i-len(list.Items)]
			out.Print(question(k.say, out, q, i+1, total)...)
			goOn = k.question(ctx, q)
		} else if item := list.Items[i]; !slices.Contains(k.decided, item.Attempt) {
			out.Print(waitingItem(k.say, out, item, i+1, total)...)
			k.shown.Attempts = append(k.shown.Attempts, item.Attempt)
			goOn = k.item(ctx, item)
		}
		out.Print("")
	}
	out.Print(k.say.F("Accepted %d, rejected %d, answered %d, still waiting %d.", "承認 %d件、却下 %d件、回答 %d件、未処理 %d件です。",
		k.accepted, k.rejected, k.answered, max(0, total-k.accepted-k.rejected-k.answered)))
}

// ask waits for one of some keys, or for p or q. A space passes too.
func (k *walk) ask(prompt string, keys ...string) string {
	show := func() { _, _ = io.WriteString(k.out, "  "+k.out.Paint(term.Cyan, prompt)+" ") }
	for {
		key := strings.Replace(k.in.Key(show), " ", "p", 1)
		if key == "p" || key == term.Quit || slices.Contains(keys, key) {
			k.out.Print(key)
			return key
		}
		show = func() {}
	}
}

func (k *walk) print(style term.Style, content string) {
	k.out.Print(wrap(k.out, style, "  ", content)...)
}

// item asks until the item is decided or passed. It reports whether the walk goes on.
func (k *walk) item(ctx context.Context, item app.WaitingItem) bool {
	for !slices.Contains(k.decided, item.Attempt) {
		var err error
		switch key := k.ask(k.say.F("[a] accept  [r] reject  [d] diff  [p] pass  [q] quit", "[a] 承認  [r] 却下  [d] 差分  [p] 保留  [q] 終了"), "a", "r", "d"); key {
		case "a":
			err = k.accept(ctx, item)
		case "r":
			err = k.reject(ctx, item)
		case "d":
			err = k.diff(ctx, item)
		default:
			return key != term.Quit
		}
		if err != nil {
			k.print(term.Red, err.Error())
		}
	}
	return true
}

func (k *walk) diff(ctx context.Context, item app.WaitingItem) error {
	patch, err := app.Diff(ctx, k.w, item.Attempt)
	if err != nil {
		return err
	}
	return PagePatch(ctx, k.out, k.w.Masker, patch)
}

func (k *walk) accept(ctx context.Context, item app.WaitingItem) error {
	ctx, stop := k.interruptible(ctx)
	defer stop()
	result, err := app.AcceptShown(ctx, k.w, item.Attempt, k.shown, func(command string) { k.print(term.Dim, Checking(k.say, command)) })
	k.accepted += len(result.Decisions)
	return k.show(item, result, err)
}

// Checking says that a check is running.
func Checking(say wording.Words, command string) string {
	return say.F("Checking the result: %s", "取り込んだ結果を確認しています: %s", text.Line(command))
}

func (k *walk) reject(ctx context.Context, item app.WaitingItem) error {
	k.print(term.Plain, k.say.F("Why? With a reason it runs again, and with none it does not. Ctrl-D goes back.", "理由を書くとやり直し、空欄ならやり直しません。Ctrl-D で戻ります。"))
	why, ok := k.readLine()
	if !ok {
		return nil
	}
	result, err := app.Reject(ctx, k.w, item.Attempt, why)
	k.rejected += len(result.Decisions)
	return k.show(item, result, err)
}

func (k *walk) readLine() (string, bool) {
	_, _ = io.WriteString(k.out, "  > ")
	line, ok := k.in.Line()
	if !ok {
		k.out.Print("")
	}
	return line, ok
}

// show prints what was decided, and passes the error on.
func (k *walk) show(item app.WaitingItem, result app.Decided, err error) error {
	for _, line := range Decided(k.say, result) {
		k.print(term.Plain, line)
	}
	for _, decision := range result.Decisions {
		k.decided = append(k.decided, decision.Attempt)
	}
	if err == nil {
		k.decided = append(k.decided, item.Attempt)
	}
	return err
}

// question asks until the question is answered or passed. It reports whether the walk goes on.
func (k *walk) question(ctx context.Context, q app.Question) bool {
	for {
		if key := k.ask(k.say.F("[a] answer  [p] pass  [q] quit", "[a] 回答  [p] 保留  [q] 終了"), "a"); key != "a" {
			return key != term.Quit
		}
		answer, _ := k.readLine()
		if answer == "" {
			continue
		}
		if _, err := app.AnswerShown(ctx, k.w, q.Key(), answer); err != nil {
			k.print(term.Red, err.Error())
			continue
		}
		k.answered++
		k.print(term.Plain, k.say.F("Recorded. Its next run gets it.", "記録しました。次回の実行に渡します。"))
		return true
	}
}

// proposal asks until the proposal is decided or passed. It reports whether the walk goes on.
func (k *walk) proposal(ctx context.Context, p app.ProposedItem) bool {
	for {
		decision, count := events.Accepted, &k.accepted
		switch key := k.ask(k.say.F("[a] accept  [r] reject  [p] pass  [q] quit", "[a] 承認  [r] 却下  [p] 保留  [q] 終了"), "a", "r"); key {
		case "a":
		case "r":
			decision, count = events.Rejected, &k.rejected
		default:
			return key != term.Quit
		}
		result, err := app.DecideProposalShown(ctx, k.w, p.Key(), decision)
		if err != nil {
			k.print(term.Red, err.Error())
			continue
		}
		*count++
		k.print(term.Plain, strings.Join(result.Notes, "\n"))
		return true
	}
}
