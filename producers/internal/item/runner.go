package item

import (
	"cmp"
	"context"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/checkout"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/agents"
	"nightledger.example/ledger/producers/internal/attempt"
	"nightledger.example/ledger/projectors/cooldown"
	"nightledger.example/ledger/projectors/queue"
)

// Options say how a call of [Runner.Run] differs from a plain delegation.
type Options struct {
	Rules queue.Rules
	// HighestUSD holds the night's highest cost of an attempt so far, by agent.
	HighestUSD map[string]float64
	// Unattended is for the night and the dispatcher. Their attempts take turns at the work
	// lock, and the killswitch or a signal ends the run between two attempts.
	Unattended bool
	// AlreadyDeferred keeps the deferral of an item that had no attempt from being recorded again.
	AlreadyDeferred bool
	// Heartbeat, if set, is called before each step with how long that step may take.
	Heartbeat func(time.Duration)
	// Worker, if set, makes a try in another process. night.parallel of those run at once.
	Worker func(context.Context, Assignment) (Report, error)
	// Titles names the items that some item awaits.
	Titles map[string]string
	// Admit, if set, is called just before each try, which may take as long as longest. It may
	// complete the item, and returns why that is not to start, or nil.
	Admit func(ctx context.Context, it *Item, longest time.Duration) *events.Withheld
	// Between, if set, is called before each decision. queued reports whether an item has yet to end.
	Between func(ctx context.Context, queued func(id string) bool)
}

// Runner runs items for one command.
type Runner struct {
	rec         *workspace.Recorder
	night       config.Night
	usedResults attempt.UsedResults
	// unusable carries failed logins from one call of Run to the next.
	unusable map[string]events.Reason
	// dry is set by [Runner.Preview], which records nothing.
	dry bool
	// frozenHolder is the token of a holder of the work lock that is no longer waited for.
	frozenHolder string

	// These are as of the last refresh. missing holds why an agent cannot start.
	limits  *cooldown.Cooldowns
	missing map[string]error
	cutOff  *events.CutOff

	// checkouts holds the git checkouts that items have used, and closed those that get no more, by their top folders.
	checkouts map[string]*checkout.Checkout
	closed    map[string]events.Withheld
	baselines map[start]events.CheckResult
	warned    []events.Boot
	// bases holds those that the present run has read.
	bases       []*startedBase
	gitWarnings []events.GitWarning
	// inWorker is set in a worker process.
	inWorker bool
}

// NewRunner returns a Runner that takes its stall, its setup and its steps' timeout from night.
func NewRunner(rec *workspace.Recorder, night config.Night) *Runner {
	return &Runner{
		rec: rec, night: night, usedResults: attempt.UsedResults{},
		checkouts: map[string]*checkout.Checkout{}, closed: map[string]events.Withheld{}, baselines: map[start]events.CheckResult{},
	}
}

// run is one call of [Runner.Run].
type run struct {
	*Runner
	Options
	queue *queue.Queue
	items map[string]*Item
	// agents are those that some item may need, by name.
	agents map[string]config.Agent
	// claimed holds the accounts on which the run has a call of the daily allowance.
	// exhausted holds those that had none left, with the renewal.
	claimed   map[string]bool
	exhausted map[string]queue.Hold
	// workers counts those that have not been collected. applied holds the IDs of their events that the queue has.
	workers int
	ended   chan ended
	applied map[string]bool
	// releaseWorkLock is set while the run has that lock.
	releaseWorkLock func()
}

func (r *Runner) newRun(items []*Item, options Options) *run {
	n := &run{
		Runner: r, Options: options, items: map[string]*Item{}, agents: map[string]config.Agent{},
		claimed: map[string]bool{}, exhausted: map[string]queue.Hold{}, ended: make(chan ended), applied: map[string]bool{},
	}
	if n.HighestUSD == nil {
		n.HighestUSD = map[string]float64{}
	}
	if n.Admit == nil {
		n.Admit = func(context.Context, *Item, time.Duration) *events.Withheld { return nil }
	}
	if n.Between == nil {
		n.Between = func(context.Context, func(string) bool) {}
	}
	if n.Heartbeat == nil {
		n.Heartbeat = func(time.Duration) {}
	}
	queued := make([]queue.Item, len(items))
	for i, it := range items {
		n.items[it.ID] = it
		queued[i] = queue.Item{ID: it.ID, Folder: it.Dir, Timeout: it.Timeout, NeedsNoAgent: !it.needsAgent(), After: it.Awaits}
		for _, agent := range it.Agents {
			tools := agents.DriverOf(agent, r.rec.Config).Capabilities().Tools
			queued[i].Agents = append(queued[i].Agents, queue.Agent{Name: agent.Name, Account: agent.Account, Tools: tools})
			if it.needsAgent() {
				n.agents[agent.Name] = agent
			}
		}
	}
	options.Rules.Unusable = r.unusable
	n.queue = queue.New(queued, options.Rules)
	return n
}

// Run runs items until the queue ends the run, and returns that decision. Each item then has its outcome.
func (r *Runner) Run(ctx context.Context, items []*Item, options Options) queue.Decision {
	n := r.newRun(items, options)
	defer n.endTurn()
	for {
		n.collectEnded(ctx)
		n.endTurn()
		n.Between(ctx, n.queue.Has)
		decision := n.decide(ctx)
		if n.workers > 0 && (decision.Action == queue.Wait || decision.Action == queue.End) {
			n.awaitWorker(ctx)
			continue
		}
		switch decision.Action {
		case queue.Start:
			n.start(ctx, decision)
		case queue.Wait:
			n.sleep(ctx, decision)
		case queue.Defer:
			n.deferAll(decision.Holds)
		case queue.Withhold:
			if decision.Reason == events.ReasonDependency {
				decision.Withheld.Detail = attempt.Title(n.rec, options.Titles[decision.Item])
			}
			n.withhold(decision.Withheld)
		case queue.End:
			r.finishNightBranches(ctx)
			r.unusable = n.queue.Unusable()
			return decision
		}
	}
}

// Preview returns the agent that would get an item first, or why none could start now: the
// hold, or the error that the attempt would have. It records nothing.
func (r *Runner) Preview(ctx context.Context, it *Item) (agent string, hold *events.Deferred, err error) {
	r.dry = true
	decision := r.newRun([]*Item{it}, Options{}).decide(ctx)
	if decision.Action == queue.Defer {
		return "", new(deferralOf(it, decision.Holds[0])), nil
	}
	return decision.Agent, nil, cmp.Or(it.Fault, r.missing[decision.Agent])
}

// decide returns the queue's next decision, from fresh limits. For a Start it has claimed the
// daily allowance, if the item needs that.
func (n *run) decide(ctx context.Context) queue.Decision {
	// With no item left, there is no need to read the limits.
	if n.queue.Len() > 0 {
		n.refresh(ctx, n.agents)
	}
	for {
		decision := n.queue.Next(n.state(ctx))
		if decision.Action != queue.Start {
			return decision
		}
		it := n.items[decision.Item]
		granted := n.claimAllowance(ctx, it, it.agent(decision.Agent))
		if granted {
			return decision
		}
	}
}

func (n *run) state(ctx context.Context) queue.State {
	s := queue.State{Now: n.rec.Now(), FreeWorkers: 1, Missing: map[string]bool{}, Exhausted: n.exhausted}
	if n.limits != nil {
		s.Cooldowns = n.limits.Active(s.Now)
	}
	for name := range n.missing {
		s.Missing[name] = true
	}
	if n.Unattended {
		s.Signalled = ctx.Err() != nil
		s.Killswitch = traces.Stopped(n.rec.Home)
	}
	if n.Unattended && !n.Rules.Deadline.IsZero() {
		s.Paused = traces.ReadPause(n.rec.Home).Paused(n.rec.NightName)
	}
	if n.Worker != nil {
		s.FreeWorkers = n.night.Parallel - n.workers
	}
	// A scheduled task gets its turn once the running items have ended.
	if n.workers > 0 && traces.Held(n.rec.Home, queueLock) {
		s.FreeWorkers = 0
	}
	if n.Rules.MaxWaiting > 0 {
		s.Waiting = len(n.rec.Review(ctx).Waiting())
	}
	return s
}

// ending reports whether the queue would end the run now.
func (n *run) ending(ctx context.Context) bool { return n.queue.Next(n.state(ctx)).Action == queue.End }
