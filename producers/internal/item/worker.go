package item

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/internal/worktree"
	"nightledger.example/ledger/producers/internal/attempt"
	"nightledger.example/ledger/projectors/cooldown"
	"nightledger.example/ledger/projectors/queue"
)

// With night.parallel, each try runs in a worker process. Goroutines would not do: on Linux the end
// of one child's tree kills every orphan of the process, and so another item's children.

// Assignment is the try that a worker is to make.
type Assignment struct {
	Item  Item
	Work  attempt.Work
	Agent string
	// Rules has the cost from before the run, and the agents that the run starts no more.
	Rules      queue.Rules
	HighestUSD map[string]float64
}

// Report is what a worker has learnt of its item. The log has the rest.
type Report struct {
	Item  Item
	Fault string
}

// Work makes a worker's try.
func Work(ctx context.Context, rec *workspace.Recorder, night config.Night, a Assignment) Report {
	r := NewRunner(rec, night)
	r.inWorker, r.unusable, r.limits = true, a.Rules.Unusable, &cooldown.Cooldowns{}
	if night.Reviewer != "" {
		r.limits, _ = rec.Cooldowns(ctx)
	}
	it := &a.Item
	it.Agents = []config.Agent{rec.Config.Agents[a.Agent]}
	n := r.newRun([]*Item{it}, Options{Rules: a.Rules, HighestUSD: a.HighestUSD})
	it.folder = r.findFolder(ctx, it.Dir)
	n.account(n.try(ctx, it, a.Work, it.Agents[0]))
	rec.Log.Sync()
	report := Report{Item: *it}
	if it.Fault != nil {
		report.Fault = it.Fault.Error()
	}
	return report
}

// ownEvents returns this run's events of some types, from all of its processes.
func (r *Runner) ownEvents(ctx context.Context, types ...events.Type) []events.Event {
	all := r.rec.Log.Skim(context.WithoutCancel(ctx), r.rec.Config.Host, r.rec.NightName, types...)
	return slices.DeleteFunc(all, func(e events.Event) bool { return e.Run != r.rec.Run })
}

// affords is [queue.Queue.Affords]. A worker first reads what the others have spent.
func (t *try) affords(ctx context.Context, usd float64) bool {
	if t.inWorker && t.Rules.BudgetUSD > 0 {
		spent := t.Rules.SpentUSD
		for _, e := range t.ownEvents(ctx, events.TypeExit) {
			exit, _ := e.Data.(events.Exit)
			spent += exit.CostUSD + exit.EstimatedUSD
		}
		t.queue.SetSpent(spent)
	}
	return t.queue.Affords(usd)
}

// shareBaselines has workers take turns at the baseline, and reads the others' results, so that it
// runs once for each starting point. endTurn may be called more than once.
func (t *try) shareBaselines(ctx context.Context) (endTurn func()) {
	check := t.it.Settings.Check
	if !t.inWorker || check == "" {
		return func() {}
	}
	turn, _ := traces.Acquire(ctx, t.rec.Home, "baseline", t.night.Timeout+time.Minute)
	for _, e := range t.ownEvents(ctx, events.TypeChecked) {
		if c, _ := e.Data.(events.Checked); c.Folder == t.it.Dir && c.Command == t.rec.Masker.Text(check) && c.Tree != "" {
			t.baselines[t.startAt(c.Tree)] = c.Result
		}
	}
	return turn.Release
}

// ended is a worker that has exited. With err it has no report.
type ended struct {
	it     *Item
	report Report
	err    error
}

// startWorker gives a try to a worker.
func (n *run) startWorker(ctx context.Context, it *Item, work attempt.Work, agent config.Agent) {
	a := Assignment{Item: *it, Work: work, Agent: agent.Name, Rules: n.Rules, HighestUSD: maps.Clone(n.HighestUSD)}
	a.Rules.Unusable = n.queue.Unusable()
	n.queue.Apply(events.Event{Data: events.Spawn{Item: it.ID, EstimatedUSD: work.EstimateUSD}})
	n.workers++
	go func() {
		report, err := n.Worker(ctx, a)
		n.ended <- ended{it, report, err}
	}()
}

// awaitWorker waits for a worker to end, or until it is time to look at the limits again.
func (n *run) awaitWorker(ctx context.Context) {
	select {
	case end := <-n.ended:
		n.collect(ctx, end)
	case <-n.rec.Clock.After(lookEvery):
	}
}

// collectEnded collects the workers that have ended, and waits for none.
func (n *run) collectEnded(ctx context.Context) {
	for {
		select {
		case end := <-n.ended:
			n.collect(ctx, end)
		default:
			return
		}
	}
}

// collect tells the queue what a worker has recorded. If the worker died, it closes that record.
func (n *run) collect(ctx context.Context, end ended) {
	n.workers--
	it := end.it
	if end.err == nil {
		it.Memory, it.Unfinished, it.OwnBefore = end.report.Item.Memory, end.report.Item.Unfinished, end.report.Item.OwnBefore
	}
	open, last := n.applyRecorded(ctx, it)
	if end.err != nil && (len(open) > 0 || last == nil || last.Continued) {
		n.closeDeadWorker(ctx, it, open, end.err)
		_, last = n.applyRecorded(ctx, it)
	}
	if last != nil {
		it.Last = &attempt.Outcome{Exit: *last}
	}
	if end.report.Fault != "" {
		it.Fault = errors.New(end.report.Fault)
	}
	if it.Fault != nil || last == nil {
		n.queue.Remove(it.ID)
	}
}

// applyRecorded applies an item's events that are new. It returns the attempts among them that have
// no exit, and the last exit of the item's own.
func (n *run) applyRecorded(ctx context.Context, it *Item) (open []events.Spawn, last *events.Exit) {
	for _, e := range n.ownEvents(ctx, events.TypeSpawn, events.TypeExit, events.TypeDeferred) {
		if n.applied[e.ID] {
			continue
		}
		switch data := e.Data.(type) {
		case events.Spawn:
			if data.Item == it.ID {
				n.applied[e.ID] = true
				open = append(open, data)
			}
		case events.Exit:
			if data.Item != it.ID {
				continue
			}
			n.applied[e.ID] = true
			open = slices.DeleteFunc(open, func(spawn events.Spawn) bool { return spawn.Attempt == data.Attempt })
			n.HighestUSD[data.Agent] = max(n.HighestUSD[data.Agent], data.CostUSD)
			n.queue.Apply(e)
			if data.Source == events.SourceNight {
				last = &data
			}
		case events.Deferred:
			if data.Item == it.ID {
				n.applied[e.ID] = true
				n.limits.Apply(e)
				n.queue.Apply(e)
			}
		}
	}
	return open, last
}

// closeDeadWorker fails the item of a worker that died. The other items go on.
func (n *run) closeDeadWorker(ctx context.Context, it *Item, open []events.Spawn, how error) {
	if len(open) == 0 {
		open = []events.Spawn{{Source: it.Source, Item: it.ID, Title: it.Title, Attempt: events.NewID(), Agent: it.Agents[0].Name, Kind: it.Kind, Issue: it.Issue}}
		n.rec.Record(open[0])
	}
	for _, spawn := range slices.Backward(open) {
		exit := Killed(ctx, n.rec, spawn)
		if ctx.Err() == nil && spawn.Source == events.SourceNight {
			exit.Status, exit.Reason = events.StatusFailure, events.ReasonError
			exit.Detail = n.rec.Config.Lang.F("its worker process died (%v)", "ワーカープロセスが異常終了しました（%v）", how)
		}
		n.rec.Record(exit)
	}
}

// Killed returns the exit of an attempt whose process died, and saves the work in its worktree.
func Killed(ctx context.Context, rec *workspace.Recorder, spawn events.Spawn) events.Exit {
	exit := attempt.Killed(spawn)
	if spawn.Branch != "" {
		exit.Branch = worktree.Recover(context.WithoutCancel(ctx), rec.Home.Worktrees(rec.NightName, cmp.Or(spawn.Worktree, spawn.Item)), rec.Config.Environ())
	}
	return exit
}
