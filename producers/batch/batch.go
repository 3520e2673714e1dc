package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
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
	// queue holds the items whose turn is not over, in the plan's order.
	queue []queued
	// spent is what this night has cost so far, in earlier runs too, with the estimates.
	spent float64
	// highestUSD holds the night's highest cost of an attempt, by agent.
	highestUSD map[string]float64
}

type queued struct {
	*attempt.Turn
	// timeout is the item's own; its work gets what the deadline leaves of that.
	timeout time.Duration
}

// work prepares and plans the night, and records either an abort, or the manifest,
// each item's turn and the batch's end.
func work(ctx context.Context, rec *workspace.Recorder, r Request) {
	b := &batch{request: r, rec: rec, runner: attempt.NewRunner(rec, r.Settings), highestUSD: map[string]float64{}}
	abort := prepare(ctx, rec, r)
	if abort == nil {
		b.plan, abort = MakePlan(ctx, rec.Workspace, r)
	}
	if abort != nil {
		rec.Record(*abort)
		return
	}
	if r.Settings.BudgetUSD > 0 {
		earlier := night.Fold(rec.Night(ctx, rec.NightName))
		b.spent = earlier.Spent.CostUSD + earlier.Spent.EstimatedUSD
		b.highestUSD = earlier.HighestUSD
	}
	var end *events.BatchEnd
	if !r.Began.Before(b.plan.Deadline) {
		end = &events.BatchEnd{Reason: events.ReasonLate}
	}
	// If no agent is ready, each item's failure says so.
	if len(b.plan.Unready) < len(r.Settings.Agents) {
		for _, why := range b.plan.Unready {
			rec.Record(events.Boot{Phase: events.PhaseWarn, Reason: events.ReasonLaunch, Detail: why})
		}
	}
	b.recordManifest(end != nil)
	for _, item := range b.plan.Items {
		b.queue = append(b.queue, b.enqueue(item))
	}
	for len(b.queue) > 0 && end == nil {
		end = b.step(ctx)
		b.queue = slices.DeleteFunc(b.queue, queued.Over)
	}
	rec.Record(*cmp.Or(end, &events.BatchEnd{}))
}

func (b *batch) enqueue(item Item) queued {
	settings := b.request.Settings
	work := attempt.Work{
		Source: events.SourceNight, Kind: item.Kind, ID: item.ID, Title: attempt.Title(b.rec, item.Title), Dir: cmp.Or(item.Workdir, b.request.Workdir()),
		Prompt: item.Text, Background: b.plan.Background,
		Deadline: b.plan.Deadline, Retries: attempt.Retries, Check: settings.Check, Worktree: settings.Worktree,
	}
	if item.Fault != "" {
		work.Fault = errors.New(item.Fault)
	}
	route := attempt.Route{Only: item.Agent, Agents: settings.Agents}
	if settings.Route {
		route.Cheap = b.rec.Config.Delegate.Cheap
	}
	return queued{attempt.NewTurn(b.rec.Config, work, route), cmp.Or(time.Duration(item.TimeoutMS)*time.Millisecond, settings.Timeout)}
}

// step makes one attempt at the first item that has an agent. If every item is held
// back, it waits for an agent, or defers them all. It returns the batch's end if that
// has come.
func (b *batch) step(ctx context.Context) *events.BatchEnd {
	b.runner.Refresh(ctx)
	held := make([]*events.Deferred, len(b.queue))
	for i, item := range b.queue {
		var agent config.Agent
		if agent, held[i] = b.runner.PickAgent(item.Turn); agent.Name != "" {
			return b.try(ctx, item, agent)
		}
	}
	if wait := b.worthWaiting(held); wait != nil {
		return b.sleep(ctx, *wait)
	}
	// A run in which every item has had a turn is not cut short.
	if i := slices.IndexFunc(b.queue, func(item queued) bool { return item.Last == nil }); i >= 0 {
		if end := b.ending(ctx, b.queue[i].timeout); end != nil {
			return end
		}
	}
	for i, item := range b.queue {
		if held[i] != nil {
			b.runner.Defer(item.Turn, *held[i])
		}
	}
	return nil
}

func (b *batch) try(ctx context.Context, item queued, agent config.Agent) *events.BatchEnd {
	// The item's check may take a timeout too.
	release, waited := b.runner.AcquireWorkLock(ctx, item.timeout+b.request.Settings.Timeout, func() bool {
		return b.stopped(ctx) != nil || !b.fits(b.rec.Now(), item.timeout)
	})
	defer release()
	if end := b.ending(ctx, item.timeout); end != nil {
		return end
	}
	// A scheduled task may have met a limit meanwhile.
	if waited {
		b.runner.Refresh(ctx)
		if agent, _ = b.runner.PickAgent(item.Turn); agent.Name == "" {
			return nil
		}
	}
	item.Work.Timeout = min(b.plan.Deadline.Sub(b.rec.Now()), item.timeout)
	item.Work.EstimateUSD = b.estimate(agent)
	outcome := b.runner.Try(ctx, item.Turn, agent)
	b.spent += outcome.CostUSD + outcome.EstimatedUSD
	b.highestUSD[agent.Name] = max(b.highestUSD[agent.Name], outcome.CostUSD)
	if outcome.Status == events.StatusInterrupted {
		return interruption(ctx)
	}
	return nil
}

// defaultEstimateUSD is the estimate for an agent that has no cap and has reported no cost tonight.
const defaultEstimateUSD = 1

// estimate returns what an attempt counts against the budget if it does not report its usage.
// It is 0 for an API model, and for a program whose finished attempts have no cost either.
func (b *batch) estimate(agent config.Agent) float64 {
	highest := b.highestUSD[agent.Name]
	priced := agent.Kind == config.KindClaude || agent.InputUSD+agent.OutputUSD > 0 || highest > 0
	if b.request.Settings.BudgetUSD == 0 || agent.API() || !priced {
		return 0
	}
	return cmp.Or(agent.MaxBudgetUSD, highest, defaultEstimateUSD)
}

// fits reports whether an item with this timeout may start at a time.
func (b *batch) fits(at time.Time, timeout time.Duration) bool {
	r := b.request
	r.Settings.Timeout = timeout
	return r.Fits(b.plan.Deadline.Sub(at))
}

// ending returns why the batch ends before an item with this timeout, or nil.
func (b *batch) ending(ctx context.Context, timeout time.Duration) *events.BatchEnd {
	if ctx.Err() != nil || b.fits(b.rec.Now(), timeout) {
		return b.stopped(ctx)
	}
	cut := events.DeadlineCut{Deadline: events.At(b.plan.Deadline)}
	for _, item := range b.queue {
		if item.Last == nil {
			cut.Unprocessed++
		}
	}
	b.rec.Record(cut)
	return &events.BatchEnd{Reason: events.ReasonDeadline}
}

// stopped returns what ends the batch, the deadline aside, or nil.
func (b *batch) stopped(ctx context.Context) *events.BatchEnd {
	switch usd := b.request.Settings.BudgetUSD; {
	case ctx.Err() != nil:
		return interruption(ctx)
	case traces.Stopped(b.rec.Home):
		return &events.BatchEnd{Reason: events.ReasonKillswitch, Detail: b.rec.Home.Killswitch()}
	case usd > 0 && b.spent >= usd:
		return &events.BatchEnd{Reason: events.ReasonBudget, Detail: fmt.Sprintf("$%g", usd)}
	}
	return nil
}

func interruption(ctx context.Context) *events.BatchEnd {
	if errors.Is(context.Cause(ctx), errLauncherDied) {
		return &events.BatchEnd{Reason: events.ReasonLauncherDied}
	}
	return &events.BatchEnd{Reason: events.ReasonSignal}
}
