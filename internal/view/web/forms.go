package web

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/console"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
)

// form is something that a person can have done from a page.
type form struct {
	// back is the page that shows the outcome.
	back string
	// act returns lines that say what it did. Its error is shown as a refusal.
	act func(context.Context, sentForm) ([]string, error)
	// runsChecks means that it starts the project's own programs. One such form runs at a time.
	runsChecks bool
}

// sentForm is what a form's act gets.
type sentForm struct {
	w      *workspace.Workspace
	say    wording.Words
	fields url.Values
	// progress sets what the page says while it waits.
	progress func(line string)
}

// forms holds each form by the path that it is posted to. Each is guarded in the same way.
var forms = map[string]form{
	"/review/accept":     {back: "/review", act: accept, runsChecks: true},
	"/review/accept-all": {back: "/review", act: acceptAll, runsChecks: true},
	"/review/reject":     {back: "/review", act: reject},
	"/review/answer":     {back: "/review", act: answer},
	"/review/approve":    {back: "/review", act: decideProposal(events.Accepted)},
	"/review/drop":       {back: "/review", act: decideProposal(events.Rejected)},
	"/queue/add":         {back: "/queue", act: add},
	"/queue/drop":        {back: "/queue", act: drop},
	"/tonight/skip":      {back: "/tonight", act: skip},
}

func (f sentForm) checking(command string) { f.progress(console.Checking(f.say, command)) }

func (f sentForm) shown() app.Shown {
	return app.Shown{Attempts: slices.Concat(f.fields["id"], f.fields["with"]), Targets: f.fields["onto"]}
}

func (f sentForm) describe(result app.Decided) (lines []string) {
	for _, decision := range result.Decisions {
		lines = append(lines, f.say.Reviewed(decision))
	}
	return append(lines, result.Notes...)
}

// sync exchanges news with the forges, as the commands do, and returns lines about it.
func (f sentForm) sync(ctx context.Context, d app.Direction) []string {
	synced := app.SyncForges(proc.AsBystander(ctx), f.w, d)
	return append(synced.Notes, synced.Warnings...)
}

func accept(ctx context.Context, f sentForm) ([]string, error) {
	news := f.sync(ctx, app.ReadReplies)
	result, err := app.AcceptShown(ctx, f.w, f.fields.Get("id"), f.shown(), f.checking)
	return append(news, f.describe(result)...), err
}

func acceptAll(ctx context.Context, f sentForm) ([]string, error) {
	news := f.sync(ctx, app.ReadReplies)
	result, err := app.Accept(ctx, f.w, app.AcceptOptions{All: true, Shown: new(f.shown()), Checking: f.checking})
	return append(news, f.describe(result)...), err
}

func reject(ctx context.Context, f sentForm) ([]string, error) {
	result, err := app.RejectShown(ctx, f.w, f.fields.Get("id"), f.fields.Get("text"))
	if len(result.Decisions) == 0 {
		// A reason that was not recorded is a refusal, so that the page hands it back.
		if err == nil && f.fields.Get("text") != "" {
			return nil, errors.New(strings.Join(result.Notes, " "))
		}
		return f.describe(result), err
	}
	news := f.sync(ctx, app.PostOwed)
	return append(f.describe(result), news...), err
}

func answer(ctx context.Context, f sentForm) ([]string, error) {
	typed := f.fields.Get("text")
	recorded, err := app.AnswerShown(ctx, f.w, f.fields.Get("id"), typed)
	if err != nil {
		return nil, err
	}
	lines := []string{f.say.F(`Recorded. The next run of "%s" gets it.`, "記録しました。次に「%s」を実行するときに渡します。", text.Line(recorded.Title))}
	if strings.Count(recorded.Text, redact.Mask) > strings.Count(typed, redact.Mask) {
		lines = append(lines, f.say.F("A secret in it is masked, also for the agent. Give the agent secrets through agents.NAME.env.",
			"秘密情報は伏せ字にしました。エージェントにも伏せ字で渡るため、秘密情報は agents.NAME.env で渡してください。"))
	}
	return lines, nil
}

func decideProposal(decision events.Decision) func(context.Context, sentForm) ([]string, error) {
	return func(ctx context.Context, f sentForm) ([]string, error) {
		result, err := app.DecideProposalShown(ctx, f.w, f.fields.Get("id"), decision)
		return f.describe(result), err
	}
}

func add(ctx context.Context, f sentForm) ([]string, error) {
	o := app.AddOptions{Title: f.fields.Get("title"), Body: f.fields.Get("body"), Check: f.fields.Get("check"), Workdir: strings.TrimSpace(f.fields.Get("workdir"))}
	if after := f.fields.Get("after"); after != "" {
		o.After = []string{after}
	}
	item, err := app.Add(ctx, f.w, o)
	if err != nil {
		return nil, err
	}
	return append([]string{console.Added(f.say, item)}, item.Warnings...), nil
}

func drop(ctx context.Context, f sentForm) ([]string, error) {
	removed, err := app.DropShown(ctx, f.w, f.fields.Get("id"))
	if err != nil {
		return nil, err
	}
	return []string{f.say.Event(events.Event{Data: removed})}, nil
}

func skip(ctx context.Context, f sentForm) ([]string, error) {
	title, err := app.SkipShown(ctx, f.w, f.fields.Get("id"))
	if err != nil {
		return nil, err
	}
	return []string{f.say.F(`Ending "%s". Its work is kept, and the night goes on.`, "「%s」を終了します。作業は保存し、次の項目へ進みます。", text.Line(title))}, nil
}
