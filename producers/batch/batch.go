package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/attempt"
	"nightledger.example/ledger/producers/internal/item"
	"nightledger.example/ledger/projectors/night"
	"nightledger.example/ledger/projectors/queue"
)

type batch struct {
	request Request
	plan    Plan
	rec     *workspace.Recorder
}

// work prepares and plans the night. It records either an abort, or the manifest, the items'
// attempts and the batch's end.
func work(ctx context.Context, rec *workspace.Recorder, r Request) {
	b := &batch{request: r, rec: rec}
	runner := item.NewRunner(rec, r.Settings)
	abort := prepare(ctx, rec, r)
	if abort == nil {
		var reading sync.WaitGroup
		reading.Go(func() { runner.ReadLimits(ctx) })
		b.plan, abort = MakePlan(ctx, rec.Workspace, r)
		reading.Wait()
	}
	if abort != nil {
		rec.Record(*abort)
		return
	}
	// If no agent is ready, each item's failure says so.
	if len(b.plan.Unready) < len(r.Settings.Agents) {
		for _, why := range b.plan.Unready {
			rec.Record(events.Boot{Phase: events.PhaseWarn, Reason: events.ReasonLaunch, Detail: why})
		}
	}
	late := !r.Began.Before(b.plan.Deadline)
	b.recordManifest(late)
	if late {
		rec.Record(events.BatchEnd{Reason: events.ReasonLate})
		return
	}
	items := make([]*item.Item, len(b.plan.Items))
	for i, planned := range b.plan.Items {
		items[i] = b.item(planned)
	}
	end := runner.Run(ctx, items, b.options(ctx))
	b.recordEnd(ctx, end)
}

func (b *batch) item(planned Item) *item.Item {
	settings := b.request.Settings
	it := &item.Item{
		Work: attempt.Work{
			Source: events.SourceNight, Kind: planned.Kind, ID: planned.ID, Title: attempt.Title(b.rec, planned.Title),
			Prompt: planned.Text, Background: b.plan.Background, Dir: cmp.Or(planned.Workdir, b.request.Workdir()),
			Timeout: cmp.Or(time.Duration(planned.TimeoutMS)*time.Millisecond, settings.Timeout), Retries: attempt.DefaultRetries,
		},
		Check: settings.Check, OwnCheck: planned.Check, Worktree: settings.Worktree,
	}
	it.Checks = slices.DeleteFunc([]string{it.OwnCheck, it.Check}, func(command string) bool { return command == "" })
	if m := planned.memory; m != nil {
		it.Memory = attempt.Memory{Summary: m.Summary, Failure: m.Failure, Answers: m.Answers}
		it.Unfinished = item.Unfinished{Branch: m.Branch, Change: m.Change, MovedAside: m.MovedAside}
		if m.CheckNight != "" {
			it.Memory.Check = attempt.Remembered(b.rec.Workspace, m.CheckNight, m.Check)
		}
	}
	if planned.Fault != "" {
		it.Fault = errors.New(planned.Fault)
	}
	route := item.Route{Only: planned.Agent, Agents: settings.Agents}
	if settings.Route {
		route.Cheap = b.rec.Config.Delegate.Cheap
	}
	it.Route(b.rec.Config, route)
	return it
}

func (b *batch) options(ctx context.Context) item.Options {
	settings := b.request.Settings
	options := item.Options{
		Unattended: true,
		Rules:      queue.Rules{Deadline: b.plan.Deadline, MinSlot: settings.MinSlot, WaitForReset: settings.WaitForReset, BudgetUSD: settings.BudgetUSD, Breaker: settings.Breaker},
	}
	if settings.BudgetUSD > 0 {
		earlier := night.Fold(b.rec.Night(ctx, b.rec.NightName))
		options.Rules.SpentUSD = earlier.Spent.CostUSD + earlier.Spent.EstimatedUSD
		options.HighestUSD = earlier.HighestUSD
	}
	return options
}

func (b *batch) recordEnd(ctx context.Context, decision queue.Decision) {
	end := events.BatchEnd{Reason: decision.Reason}
	switch decision.Reason {
	case events.ReasonSignal:
		end.Reason = stopReason(ctx)
	case events.ReasonDeadline:
		b.rec.Record(events.DeadlineCut{Deadline: events.At(b.plan.Deadline), Unprocessed: decision.Unstarted})
	case events.ReasonKillswitch:
		end.Detail = b.rec.Home.Killswitch()
	case events.ReasonBudget:
		end.Detail = fmt.Sprintf("$%g", b.request.Settings.BudgetUSD)
	default:
	}
	b.rec.Record(end)
}

// stopReason returns why the batch's context ended.
func stopReason(ctx context.Context) events.Reason {
	if errors.Is(context.Cause(ctx), errLauncherDied) {
		return events.ReasonLauncherDied
	}
	return events.ReasonSignal
}
