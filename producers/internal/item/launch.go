package item

import (
	"cmp"
	"context"
	"errors"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/producers/internal/agents"
	"nightledger.example/ledger/producers/internal/attempt"
	"nightledger.example/ledger/projectors/queue"
)

// start makes the attempt that the queue chose. Unattended work first takes the work lock, and
// then asks the queue again.
func (n *run) start(ctx context.Context, decision queue.Decision) {
	it := n.items[decision.Item]
	if n.Unattended {
		waited := n.takeTurn(ctx, it)
		// The other process may have met a limit meanwhile.
		if waited {
			n.refresh(ctx, n.agents)
		}
		decision = n.queue.Next(n.state(ctx))
		if decision.Action != queue.Start {
			return
		}
		it = n.items[decision.Item]
	}
	if withheld := n.Admit(ctx, it, n.longest(it, it.Timeout)); withheld != nil {
		// After a signal the queue ends the run, and the item stays as it is.
		if ctx.Err() != nil {
			return
		}
		if withheld.Reason == events.ReasonDone {
			n.queue.TickOff(it.ID)
		}
		n.withhold(*withheld)
		return
	}
	agent, work := it.agent(decision.Agent), it.Work
	if it.Graded() {
		it.folder = n.findFolder(ctx, it.Dir)
	}
	if withheld := n.obstacle(ctx, it, agent); withheld != nil {
		n.withhold(*withheld)
		return
	}
	if it.InWorktree && it.needsAgent() && n.missing[agent.Name] == nil && agents.DriverOf(agent, n.rec.Config).Capabilities().Tools {
		it.Fault = n.findStart(ctx, it, &work)
		if ctx.Err() != nil {
			return
		}
		if why, ok := errors.AsType[unusableWorkError](it.Fault); ok {
			n.withhold(events.Withheld{Item: it.ID, Reason: events.ReasonUnusableWork, Folder: it.Dir, Detail: string(why)})
			return
		}
	}
	if it.Fault != nil {
		work.Branch, work.Worktree = "", ""
	}
	work.Deadline = n.rec.Now().Add(work.Timeout)
	if deadline := n.Rules.Deadline; !deadline.IsZero() {
		work.Deadline = deadline
		work.Timeout = min(work.Timeout, deadline.Sub(n.rec.Now()))
	}
	work.EstimateUSD = n.estimate(agent)
	n.Heartbeat(n.longest(it, work.Timeout))
	if n.Worker != nil && it.needsAgent() {
		n.startWorker(ctx, it, work, agent)
		return
	}

	outcome := n.try(ctx, it, work, agent)

	it.Last = &outcome
	n.account(outcome)
	if it.Fault != nil {
		n.queue.Remove(it.ID)
	}
}

// longest returns how long a try may take, with the commands and reviews beside its agent. Each of
// those may take night.timeout.
func (n *run) longest(it *Item, timeout time.Duration) time.Duration {
	if !it.Graded() {
		return timeout
	}
	steps := 1 + 3*len(it.Checks)
	if n.night.Reviewer != "" {
		steps++
	}
	if n.night.Land {
		steps += 1 + len(it.Checks)
	}
	return timeout + time.Duration(steps)*n.night.Timeout
}

// account tells the queue how an attempt ended, and records the usage limit that it met.
func (n *run) account(outcome attempt.Outcome) {
	n.HighestUSD[outcome.Agent] = max(n.HighestUSD[outcome.Agent], outcome.CostUSD)
	n.queue.Apply(events.Event{Data: outcome.Exit})
	if outcome.Reason != events.ReasonLimit {
		return
	}
	limit := n.items[outcome.Item].deferral(outcome.Agent, events.ReasonLimit, outcome.Until)
	limit.Source = outcome.Source
	limit.Account = n.rec.Config.Agents[outcome.Agent].Account
	recorded := n.rec.Record(limit)
	n.limits.Apply(recorded)
	n.queue.Apply(recorded)
}

// withhold takes an item out of the run. One that has had an attempt keeps that outcome.
func (n *run) withhold(withheld events.Withheld) {
	n.queue.Remove(withheld.Item)
	if n.items[withheld.Item].Last == nil {
		n.rec.Record(withheld)
	}
}

// defaultEstimateUSD is the estimate for an agent that has no cap and has reported no cost tonight.
const defaultEstimateUSD = 1

// estimate returns what an attempt counts against the budget if it does not report its usage.
// It is 0 for a model without tools, and for a program whose finished attempts have no cost either.
func (n *run) estimate(agent config.Agent) float64 {
	can, highest := agents.DriverOf(agent, n.rec.Config).Capabilities(), n.HighestUSD[agent.Name]
	priced := can.ReportsCost || agent.InputUSD+agent.OutputUSD > 0 || highest > 0
	if n.Rules.BudgetUSD == 0 || !can.Tools || !priced {
		return 0
	}
	return cmp.Or(agent.MaxBudgetUSD, highest, defaultEstimateUSD)
}
