package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/attempt"
	"nightledger.example/ledger/projectors/night"
)

type batch struct {
	request Request
	plan    Plan
	rec     *workspace.Recorder
	runner  *attempt.Runner
	// spent is what this night has cost so far, in earlier runs too.
	spent float64
}

// work prepares and plans the night, and records either an abort, or the manifest,
// each item's turn and the batch's end.
func work(ctx context.Context, rec *workspace.Recorder, r Request) {
	b := &batch{request: r, rec: rec, runner: attempt.NewRunner(rec, r.Settings)}
	abort := prepare(ctx, rec, r)
	if abort == nil {
		b.plan, abort = MakePlan(ctx, rec.Workspace, r)
	}
	if abort != nil {
		rec.Record(*abort)
		return
	}
	if r.Settings.BudgetUSD > 0 {
		b.spent = night.Fold(rec.Night(ctx, rec.NightName)).Spent.CostUSD
	}
	var end *events.BatchEnd
	if !r.Began.Before(b.plan.Deadline) {
		end = &events.BatchEnd{Reason: events.ReasonLate}
	}
	b.recordManifest(end != nil)
	for i := 0; i < len(b.plan.Items) && end == nil; i++ {
		end = b.turn(ctx, i)
	}
	rec.Record(*cmp.Or(end, &events.BatchEnd{}))
}

// turn gives an item to the first agent that may start, and to the next if that one
// meets a limit or cannot log in. It returns the batch's end if that has come.
func (b *batch) turn(ctx context.Context, i int) *events.BatchEnd {
	item := b.plan.Items[i]
	tried := map[string]bool{}
	for {
		agent, barred := b.runner.Gate()
		if len(tried) > 0 && (barred != nil || tried[agent.Name]) {
			return nil
		}
		timeout, end := b.slot(ctx, len(b.plan.Items)-i-min(1, len(tried)))
		if end != nil {
			return end
		}
		if barred != nil {
			barred.Item = item.ID
			b.rec.Record(*barred)
			return nil
		}
		exit := b.runner.Try(ctx, attempt.Work{
			Source: events.SourceNight, ID: item.ID, Title: b.title(item.Title), Prompt: b.prompt(item, timeout),
			Dir: b.request.Workdir(), Timeout: timeout, Deadline: b.plan.Deadline,
		}, agent)
		b.spent, tried[agent.Name] = b.spent+exit.CostUSD, true
		if exit.Status == events.StatusInterrupted {
			return interruption(ctx)
		}
		if exit.Reason != events.ReasonLimit && exit.Reason != events.ReasonAuth {
			return nil
		}
	}
}

// slot returns how long the next item may take, by the wall clock, or else why the
// batch ends here, with unprocessed items to go.
func (b *batch) slot(ctx context.Context, unprocessed int) (time.Duration, *events.BatchEnd) {
	settings := b.request.Settings
	left := b.plan.Deadline.Sub(b.rec.Now())
	switch {
	case ctx.Err() != nil:
		return 0, interruption(ctx)
	case !b.request.Fits(left):
		b.rec.Record(events.DeadlineCut{Unprocessed: unprocessed, Deadline: events.At(b.plan.Deadline)})
		return 0, &events.BatchEnd{Reason: events.ReasonDeadline}
	case traces.Stopped(b.rec.Home):
		return 0, &events.BatchEnd{Reason: events.ReasonKillswitch, Detail: b.rec.Home.Killswitch()}
	case settings.BudgetUSD > 0 && b.spent >= settings.BudgetUSD:
		return 0, &events.BatchEnd{Reason: events.ReasonBudget, Detail: fmt.Sprintf("$%g", settings.BudgetUSD)}
	}
	return min(left, settings.Timeout), nil
}

func interruption(ctx context.Context) *events.BatchEnd {
	if errors.Is(context.Cause(ctx), errLauncherDied) {
		return &events.BatchEnd{Reason: events.ReasonLauncherDied}
	}
	return &events.BatchEnd{Reason: events.ReasonSignal}
}

func (b *batch) prompt(item Item, timeout time.Duration) string {
	var p strings.Builder
	fmt.Fprintf(&p, "You are working unattended, and nobody can answer a question. Do the one task below, and no other. "+
		"You will be stopped after %s.\n\n# Task\n\n%s", timeout.Round(time.Second), item.Text)
	if b.plan.Background != "" {
		p.WriteString("\n\n# Background\n\nThese notes head the task list. They may have been written for another task, " +
			"so use what applies, and take no work from them.\n\n" + b.plan.Background)
	}
	return p.String()
}
