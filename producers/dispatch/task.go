package dispatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/sys/disk"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/timetable"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/producers/internal/attempt"
	"nightledger.example/ledger/producers/internal/kinds"
)

// run runs an occurrence, and returns the exit of its last attempt, or nil if it had none.
func (d *dispatcher) run(ctx context.Context, due Due) *events.Exit {
	turn := d.turn(due)
	for !turn.Over() && !d.stopped(ctx) {
		d.rec.NightName = d.rec.Tonight()
		d.runner.Refresh(ctx)
		switch agent, held := d.runner.PickAgent(turn); {
		// The deferral is already recorded. Recording it every half hour would fill the log.
		case held != nil && due.waiting && turn.Last == nil:
			return nil
		case held != nil:
			d.runner.Defer(turn, *held)
		case agent.Name != "":
			d.try(ctx, due, turn, agent)
		}
	}
	if turn.Last == nil {
		return nil
	}
	return &turn.Last.Exit
}

func (d *dispatcher) stopped(ctx context.Context) bool {
	return ctx.Err() != nil || traces.Stopped(d.rec.Home)
}

func (d *dispatcher) try(ctx context.Context, due Due, turn *attempt.Turn, agent config.Agent) {
	release, waited := d.runner.AcquireWorkLock(ctx, due.task.Timeout, func() bool { d.lock.extendDeadline(0); return d.stopped(ctx) })
	defer release()
	// The night may have hit a usage limit during the wait.
	if waited {
		d.runner.Refresh(ctx)
		agent, _ = d.runner.PickAgent(turn)
	}
	if agent.Name != "" && !d.stopped(ctx) {
		d.lock.extendDeadline(due.task.Timeout)
		d.rec.NightName = d.rec.Tonight()
		turn.Work.Deadline = d.rec.Now().Add(due.task.Timeout)
		d.runner.Try(ctx, turn, d.withTaskOptions(agent, due))
	}
}

func (d *dispatcher) turn(due Due) *attempt.Turn {
	task, settings := due.task, d.rec.Config
	work := attempt.Work{
		Source: events.SourceSchedule, ID: task.ID, Title: attempt.Title(d.rec, cmp.Or(task.Name, task.ID)), Slot: &due.slot, Timeout: task.Timeout,
		Dir: d.rec.Home.Resolve(cmp.Or(task.Workdir, settings.Night.Workdir, filepath.Dir(settings.Night.Todo))), Retries: attempt.Retries,
	}
	if err := disk.Enterable(work.Dir); err != nil {
		work.Fault = fmt.Errorf("%s: %w; correct the task's workdir", work.Dir, err)
	}
	if len(task.Command) > 0 {
		work.Job = &attempt.Job{Argv: slices.Clone(task.Command)}
		if program := &work.Job.Argv[0]; strings.ContainsAny(*program, `/\`) {
			*program = d.rec.Home.Resolve(*program)
		}
		return attempt.NewTurn(settings, work, attempt.Route{})
	}
	route := attempt.Route{Agents: settings.Night.Agents}
	prompt, err := text.ReadFile(d.rec.Home.Prompt(task.ID), timetable.MaxPrompt)
	work.Prompt = strings.TrimSpace(prompt)
	if err != nil || work.Prompt == "" {
		work.Fault = fmt.Errorf("%w; write the task's prompt in %s", cmp.Or(err, errors.New("it is empty")), d.rec.Home.Prompt(task.ID))
	}
	if agent, err := settings.Agent(task.Agent); err == nil {
		route.Only = agent.Name
	} else if task.Agent != "" {
		work.Fault = fmt.Errorf("agent: %w", err)
	}
	work.Kind = kinds.Of(work.Prompt)
	return attempt.NewTurn(settings, work, route)
}

// withTaskOptions gives an agent the task's budget and model. A model name is valid for one kind
// of agent only: the kind of the first agent at the level, task or defaults, that names the model.
func (d *dispatcher) withTaskOptions(agent config.Agent, due Due) config.Agent {
	settings, modelAgent := d.rec.Config, d.table.File.Defaults.Agent
	if due.task.OwnModel {
		modelAgent = due.task.Agent
	}
	first, _ := settings.Agent(cmp.Or(modelAgent, settings.Night.Agents[0]))
	if agent.Kind == first.Kind && (!agent.API() || agent.Name == first.Name) {
		agent.Model = cmp.Or(due.task.Model, agent.Model)
	}
	agent.MaxBudgetUSD = cmp.Or(due.task.MaxBudgetUSD, agent.MaxBudgetUSD)
	return agent
}
