// Package item takes each piece of work along one path, whether it comes from the night, the
// dispatcher, `ledger delegate` or `ledger exec`.
//
// [Runner.Run] asks the queue which item and agent are next. [Runner.try] is the path of one
// attempt, from its worktree to its check.
package item

import (
	"context"
	"errors"
	"fmt"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/worktree"
	"nightledger.example/ledger/producers/internal/agents"
	"nightledger.example/ledger/producers/internal/attempt"
	"nightledger.example/ledger/producers/internal/child"
)

// Item is a piece of work, and how to run it.
type Item struct {
	// Work has the item's own timeout. The runner sets the deadline, the estimate and the branch.
	attempt.Work
	// Agents may do the work, in order of preference. [Item.Route] sets them.
	Agents []config.Agent
	// Job, if set, is run in place of an agent.
	Job *attempt.Job
	// Worktree has an agent with tools work on a branch of its own, and not in Dir itself.
	Worktree bool
	// Check is a shell command that must pass after such an agent's success.
	Check string
	// OwnCheck is the item's own check. It runs before and after the agent.
	OwnCheck string
	// Fault is why no agent can do the work as it is written.
	Fault error

	// Last is how the latest attempt ended. Deferred is set if a hold ended the item instead.
	Last     *attempt.Outcome
	Deferred *events.Deferred
}

// try makes one attempt at an item. Whatever happens, a panic included, it records a Spawn and
// an Exit, and leaves nothing running. It sets the item's Fault if no other agent could do better.
func (r *Runner) try(ctx context.Context, it *Item, work attempt.Work, agent config.Agent) (outcome attempt.Outcome) {
	driver := agents.DriverOf(agent, r.rec.Config)
	tools := driver.Capabilities().Tools
	if it.Worktree && tools && it.Fault == nil {
		work.Branch = worktree.Branch(r.rec.NightName, work.Title, work.ID)
	}
	a := attempt.Begin(r.rec, work, agent)
	defer func() {
		if value := recover(); value != nil {
			a.SetStatus(events.StatusFailure, events.ReasonError, fmt.Sprint("a fault in ledger itself: ", value))
		}
		outcome = a.End()
	}()

	// Can it start? A command and a model without tools need none of the later steps.
	if it.Fault == nil && tools {
		it.Fault = child.CheckWorkdir(r.rec.Config.Lang, work.Dir)
	}
	switch {
	case it.Fault != nil:
		a.FailToLaunch(it.Fault)
		return
	case it.Job != nil:
		a.RunJob(ctx, *it.Job, r.usedResults)
		return
	case r.missing[agent.Name] != nil:
		a.FailToLaunch(r.missing[agent.Name])
		return
	case !tools:
		a.AskModel(ctx, driver)
		return
	}

	// Open the worktree, and run its setup.
	var tree *worktree.Tree
	options := attempt.AgentOptions{Stall: r.night.Stall, UsedResults: r.usedResults}
	if work.Branch != "" {
		tree, it.Fault = r.openWorktree(ctx, a)
		if it.Fault != nil {
			a.FailToLaunch(it.Fault)
			if ctx.Err() != nil {
				a.SetStatus(events.StatusInterrupted, "", "")
			}
			return
		}
		defer tree.Close()
		options.GitEnv = tree.Environ()
		options.Commits = tree.Commits
	}

	// Run the agent, and commit what it left, however it ended.
	a.RunAgent(ctx, driver, options)
	uninterrupted := context.WithoutCancel(ctx)
	if tree != nil {
		a.Exit.Branch = tree.Save(uninterrupted)
	}

	// Check a success.
	if a.Exit.Status == events.StatusSuccess && it.Check != "" {
		r.check(ctx, a, it.Check, tree)
	}

	// Remove a worktree that has no work, unless a session is to be resumed in it.
	if tree != nil && a.Exit.Branch == nil && a.Exit.Resume == "" {
		tree.Discard(uninterrupted)
	}
	return
}

// openWorktree moves the attempt into the item's worktree, ready for the agent.
func (r *Runner) openWorktree(ctx context.Context, a *attempt.Attempt) (*worktree.Tree, error) {
	lang := r.rec.Config.Lang
	tree, err := worktree.Open(ctx, a.Work.Dir, r.rec.Home.Worktrees(r.rec.NightName, a.Work.ID), a.Work.Branch, r.rec.Config.Environ())
	switch {
	case errors.Is(err, worktree.ErrNoRepository), errors.Is(err, worktree.ErrNoCommit):
		return nil, errors.New(lang.F("%s is not committed to a git repository; correct the workdir, or set night.worktree = false",
			"%s は git リポジトリにコミットされていません。workdir を直すか、night.worktree = false にしてください", a.Work.Dir))
	case err != nil:
		return nil, errors.New(lang.F("no worktree could be made (%v); fix that, or set night.worktree = false",
			"worktree を作れません（%v）。原因を取り除くか、night.worktree = false にしてください", err))
	}
	a.Work.Dir = tree.Dir
	if tree.Fresh {
		err = r.setUp(ctx, a, tree)
	}
	if err == nil {
		err = tree.BeginAgent(ctx, a.Work.Title, a.Exit.Agent)
	}
	if err != nil {
		if tree.Fresh {
			tree.Discard(context.WithoutCancel(ctx))
		}
		tree.Close()
		return nil, err
	}
	return tree, nil
}

func (r *Runner) setUp(ctx context.Context, a *attempt.Attempt, tree *worktree.Tree) error {
	if command := r.night.WorktreeSetup; command != "" {
		failure := a.RunStep(ctx, command, "setup", r.night.Timeout)
		if failure != "" {
			return errors.New("night.worktree_setup " + failure)
		}
	}
	return tree.EndSetup(ctx)
}

// check runs the check, and fails the attempt if that fails. In a worktree it then removes the
// check's files.
func (r *Runner) check(ctx context.Context, a *attempt.Attempt, command string, tree *worktree.Tree) {
	if tree != nil {
		uninterrupted := context.WithoutCancel(ctx)
		_ = tree.BeginCheck(uninterrupted) // If the folder is gone, the check fails and says so.
		defer tree.EndCheck(uninterrupted)
	}
	failure := a.RunStep(ctx, command, "check", r.night.Timeout)
	switch {
	case failure == "":
	case ctx.Err() != nil:
		a.SetStatus(events.StatusInterrupted, "", "")
	default:
		a.SetStatus(events.StatusFailure, events.ReasonCheck, failure)
		a.OfferResume()
	}
}
