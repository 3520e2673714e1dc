// Package item takes each piece of work along one path, whether it comes from the night, the
// dispatcher, `ledger delegate` or `ledger exec`.
//
// [Runner.Run] asks the queue which item and agent are next. [Runner.try] is the path of one
// attempt, from its worktree to its proof.
package item

import (
	"context"
	"errors"
	"fmt"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/producers/internal/agents"
	"nightledger.example/ledger/producers/internal/attempt"
	"nightledger.example/ledger/producers/internal/child"
)

// Item is a piece of work, and how to run it.
type Item struct {
	// Work has the item's own timeout. The runner sets the deadline, the estimate and the branch.
	attempt.Work
	// Agents may do the work, in order of preference. [Item.Route] sets them.
	Agents []config.Agent `json:"-"`
	// Job, if set, is run in place of an agent.
	Job *attempt.Job `json:"-"`
	// InWorktree has an agent with tools work on a branch of its own, and not in Dir itself.
	InWorktree bool
	// Settings are those of the item's project, or of [night]. Its Check must pass after such an agent's success.
	Settings config.Project
	// TodoID is as in [events.Options].
	TodoID string
	// After lists the items whose work it builds on. Awaits are those of them that must succeed in this run first.
	After, Awaits []string
	// OwnCheck is the item's own check. It runs before and after the agent, and has a command on each line.
	OwnCheck string
	// Unfinished is the work that an earlier attempt left in a git repository.
	Unfinished Unfinished
	// Fault is why no agent can do the work as it is written.
	Fault error `json:"-"`
	// OwnBefore is the result of OwnCheck before the item's first agent in this run.
	OwnBefore events.CheckResult
	// FetchEnv lets ledger's git fetch the base. It holds a token.
	FetchEnv []string `json:"-"`
	// Start is where its worktree begins. The runner sets it.
	Start Start

	// Last is how the latest attempt ended. Deferred is set if a hold ended the item instead.
	Last     *attempt.Outcome `json:"-"`
	Deferred *events.Deferred `json:"-"`

	// folder describes Dir as of the latest attempt's start. It is set for a night's item.
	folder folder
}

// lands reports whether an item starts from the night branch, and is put on it. A pull request holds
// no other work than its own, so that the checks run on exactly what is pushed.
func (r *Runner) lands(it *Item) bool { return r.night.Land && !it.Issue.WantsPull() }

// Unfinished is work that an item goes on from.
type Unfinished struct {
	// Branch is empty for work that was left in the checkout.
	Branch string
	Change *events.Change
	// MovedAside is as in [events.Exit].
	MovedAside bool
}

// try is one agent's try at an item: an attempt, and then its fix rounds.
type try struct {
	*run
	it    *Item
	agent config.Agent
	// Attempt is the present round's.
	*attempt.Attempt
	place place

	// baseline is the result of night.check before the agent, or empty if that is not known.
	baseline events.CheckResult
	// own and shared are the item's own check and night.check, on the work as it is now.
	own, shared attempt.CheckRun
	// review is set while the reviewer has not approved.
	review *events.Finding
	// began is the awake time at which the first round began, and timeout is for all rounds.
	began, timeout time.Duration
	// spentUSD is the cost of the earlier rounds.
	spentUSD float64
	// summaries are those of the earlier rounds.
	summaries []string
	// flags are those of the latest change that was read.
	flags flagReading
	// landing is the state of the last step.
	landing delivery
}

// try gives an item to an agent. Whatever happens, a panic included, it records an Exit for each
// Spawn, and leaves nothing running. It sets the item's Fault if no other agent could do better.
func (n *run) try(ctx context.Context, it *Item, work attempt.Work, agent config.Agent) (outcome attempt.Outcome) {
	driver := agents.DriverOf(agent, n.rec.Config)
	tools := driver.Capabilities().Tools
	whole := ctx
	ctx, stopWatching := n.untilSkipped(ctx, it)
	defer stopWatching()
	t := &try{run: n, it: it, agent: agent, Attempt: attempt.Begin(n.rec, work, agent)}
	defer func() {
		if value := recover(); value != nil {
			t.SetStatus(events.StatusFailure, events.ReasonError, fmt.Sprint("a fault in ledger itself: ", value))
			t.Exit.Proof, t.Exit.Offer = "", nil
		}
		if t.Exit.Status == events.StatusInterrupted && errors.Is(context.Cause(ctx), errSkipped) {
			t.Exit.Reason = events.ReasonSkipped
		}
		outcome = t.End()
		t.publish(context.WithoutCancel(ctx))
	}()

	// Can it start? A command and a model without tools need none of the later steps.
	if it.Fault == nil && tools {
		it.Fault = child.CheckWorkdir(n.rec.Config.Lang, work.Dir)
	}
	switch {
	case it.Fault != nil:
		t.FailToLaunch(it.Fault)
		return
	case it.Job != nil:
		t.RunJob(ctx, *it.Job, n.usedResults)
		return
	case n.missing[agent.Name] != nil:
		t.FailToLaunch(n.missing[agent.Name])
		return
	case !tools:
		t.AskModel(ctx, driver)
		t.grade(ctx, change{})
		return
	}

	// Open the worktree, or save the checkout. Check the starting point, and bring back unfinished work.
	t.place, it.Fault = t.openPlace(ctx)
	if it.Fault == nil {
		defer t.place.close()
		t.checkBefore(ctx)
		it.Fault = t.place.prepare(ctx)
	}
	if it.Fault != nil {
		t.FailToLaunch(it.Fault)
		if ctx.Err() != nil {
			t.SetStatus(events.StatusInterrupted, "", "")
		}
		return
	}

	// Run the agent and save what it left, however it ended. Check and review a success, and
	// offer it for review. Give the agent a fix round if any of these fails.
	uninterrupted := context.WithoutCancel(ctx)
	t.startClock()
	for {
		t.runAgent(ctx)
		changed := t.place.save(uninterrupted)
		fix := t.judge(ctx, changed)
		if fix == nil || t.Exit.Status == events.StatusSuccess && !t.mayFix(ctx, changed) {
			fix = t.deliver(ctx, changed)
		}
		if fix == nil || !t.mayFix(ctx, changed) {
			break
		}
		moved := t.moveOntoTip(uninterrupted)
		if !moved {
			break
		}
		t.nextRound(*fix)
	}
	t.dropConflicts(uninterrupted)

	// Read the flags, give a success its proof, and leave the place fit for the next item.
	made := t.place.change(uninterrupted)
	t.flag(uninterrupted, made)
	t.grade(uninterrupted, made)
	t.place.finish(whole)
	t.remember(made)
	return
}
