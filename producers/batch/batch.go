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
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/attempt"
	"nightledger.example/ledger/producers/internal/item"
	"nightledger.example/ledger/projectors/history"
	"nightledger.example/ledger/projectors/night"
	"nightledger.example/ledger/projectors/queue"
)

type batch struct {
	request Request
	plan    Plan
	rec     *workspace.Recorder
	// watches holds one for each TODO file, by its ID. started holds the issues that have been
	// admitted, and whose outcomes have not been posted.
	watches map[string]*todoWatch
	started map[string]*item.Item
}

// work prepares and plans the night. It records either an abort, or the manifest, the items'
// attempts and the batch's end. workerArgv starts a worker, for night.parallel.
func work(ctx context.Context, rec *workspace.Recorder, r Request, workerArgv ...string) {
	b := &batch{request: r, rec: rec, watches: map[string]*todoWatch{}, started: map[string]*item.Item{}}
	runner := item.NewRunner(rec, r.Settings)
	abort := prepare(ctx, rec, r)
	if abort == nil {
		var reading sync.WaitGroup
		reading.Go(func() { runner.ReadLimits(ctx) })
		trackers := openTrackers(rec.Workspace, r)
		_, faults := trackers.RecordReplies(ctx, rec)
		b.plan, abort = planWith(ctx, rec.Workspace, r, trackers, func() *history.History {
			if rec.HasWorktrees() {
				return landing.Notice(ctx, rec.Workspace)
			}
			return rec.History(ctx)
		})
		b.plan.Faults = append(faults, b.plan.Faults...)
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
	for _, fault := range b.plan.Faults {
		rec.Record(fault)
	}
	late := !r.Began.Before(b.plan.Deadline)
	b.recordManifest(late)
	b.renewClaims(ctx)
	if late {
		rec.Record(events.BatchEnd{Reason: events.ReasonLate})
		return
	}
	items := make([]*item.Item, len(b.plan.Items))
	for i, planned := range b.plan.Items {
		items[i] = b.item(planned)
	}
	options := b.options(ctx)
	if r.Settings.Parallel > 1 {
		options.Worker = func(ctx context.Context, a item.Assignment) (item.Report, error) {
			return runWorker(ctx, rec, workerArgv, r, a)
		}
	}
	end := runner.Run(ctx, items, options)
	b.recordEnd(ctx, end, options.Rules)
}

func (b *batch) item(planned Item) *item.Item {
	settings := b.request.Settings
	dir, project := b.request.placeOf(b.rec.Config, planned)
	it := &item.Item{
		Work: attempt.Work{
			Source: events.SourceNight, Kind: planned.Kind, ID: planned.ID, Title: attempt.Title(b.rec, planned.Title),
			Prompt: planned.Text, Background: planned.listed.From.Background, Dir: dir, Project: planned.Project,
			Timeout: cmp.Or(time.Duration(planned.TimeoutMS)*time.Millisecond, settings.Timeout), Retries: attempt.DefaultRetries,
		},
		Settings: project, OwnCheck: planned.Check, InWorktree: settings.Worktree, TodoID: planned.TodoID(), After: planned.After, Awaits: planned.awaits,
	}
	it.Checks = slices.DeleteFunc([]string{it.OwnCheck, project.Check}, func(command string) bool { return command == "" })
	if tracker := b.plan.trackers.Find(it.TodoID); tracker != nil {
		it.Issue = &events.Issue{TodoID: it.TodoID, Number: planned.Line}
		it.InWorktree = it.InWorktree || tracker.PullRequests
	}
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
	route := item.Route{Only: planned.Agent, Agents: project.Agents}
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
	options.Rules.MaxWaiting = settings.MaxWaiting
	options.Titles = b.plan.titles
	options.Admit, options.Between = b.admit, b.postOutcomes
	if settings.BudgetUSD+settings.WeekUSD == 0 {
		return options
	}
	earlier := night.Fold(b.rec.Night(ctx, b.rec.NightName))
	options.Rules.SpentUSD = earlier.Spent.CostUSD + earlier.Spent.EstimatedUSD
	options.HighestUSD = earlier.HighestUSD
	// The queue has one budget, so it gets the one with less left.
	if before := b.spentBefore(ctx); settings.WeekUSD > 0 && (settings.BudgetUSD == 0 || settings.WeekUSD-before < settings.BudgetUSD) {
		options.Rules.BudgetUSD = settings.WeekUSD
		options.Rules.SpentUSD += before
	}
	return options
}

// spentBefore returns the cost of the six nights before this one, if budget.week_usd needs it.
func (b *batch) spentBefore(ctx context.Context) (usd float64) {
	tonight, _ := time.Parse(time.DateOnly, b.rec.NightName)
	for back := 1; back < 7 && b.request.Settings.WeekUSD > 0; back++ {
		name := tonight.AddDate(0, 0, -back).Format(time.DateOnly)
		spent := night.Fold(b.rec.Decisive(b.rec.Log.Skim(ctx, b.rec.Config.Host, name, events.TypeSpawn, events.TypeExit))).Spent
		usd += spent.CostUSD + spent.EstimatedUSD
	}
	return usd
}

func (b *batch) recordEnd(ctx context.Context, decision queue.Decision, rules queue.Rules) {
	end := events.BatchEnd{Reason: decision.Reason}
	switch decision.Reason {
	case events.ReasonSignal:
		end.Reason = stopReason(ctx)
	case events.ReasonDeadline:
		b.rec.Record(events.DeadlineCut{Deadline: events.At(b.plan.Deadline), Unprocessed: decision.Unstarted})
	case events.ReasonKillswitch:
		end.Detail = b.rec.Home.Killswitch()
	case events.ReasonBudget:
		end.Detail = fmt.Sprintf("$%g", rules.BudgetUSD)
		if rules.BudgetUSD != b.request.Settings.BudgetUSD {
			end.Reason = events.ReasonWeekBudget
		}
	case events.ReasonMaxWaiting:
		end.Detail = fmt.Sprint(rules.MaxWaiting)
	case events.ReasonPaused:
		end.Detail = traces.ReadPause(b.rec.Home).Until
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
