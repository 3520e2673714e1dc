package dispatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/sys/disk"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/timetable"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/producers/internal/attempt"
	"nightledger.example/ledger/producers/internal/item"
	"nightledger.example/ledger/producers/internal/kinds"
)

// run runs an occurrence, and returns the exit of its last attempt, or nil if it had none.
func (d *dispatcher) run(ctx context.Context, due Due) *events.Exit {
	if ctx.Err() != nil || traces.Stopped(d.rec.Home) {
		return nil
	}
	it := d.item(due)
	for i, agent := range it.Agents {
		it.Agents[i] = d.withTaskOptions(agent, due)
	}
	heartbeat := func(next time.Duration) {
		d.lock.extendDeadline(next)
		d.rec.NightName = d.rec.Tonight()
	}
	heartbeat(0)
	// Recording the same deferral every half hour would fill the log.
	d.runner.Run(ctx, []*item.Item{it}, item.Options{Unattended: true, AlreadyDeferred: due.waiting, Heartbeat: heartbeat})
	if it.Last == nil {
		return nil
	}
	return &it.Last.Exit
}

func (d *dispatcher) item(due Due) *item.Item {
	task, settings := due.task, d.rec.Config
	it := &item.Item{Work: attempt.Work{
		Source: events.SourceSchedule, ID: task.ID, Title: attempt.Title(d.rec, cmp.Or(task.Name, task.ID)), Slot: &due.slot, Timeout: task.Timeout,
		Dir: d.rec.Home.Resolve(cmp.Or(task.Workdir, settings.Night.Workdir, filepath.Dir(settings.Night.Todo))), Retries: attempt.DefaultRetries,
	}}
	route := item.Route{Agents: settings.Night.Agents}
	if task.Project != "" {
		it.Settings, it.Fault = settings.Project(task.Project)
		it.Project, it.InWorktree, route.Agents = it.Settings.Name, true, it.Settings.Agents
		it.Dir = d.rec.Home.Resolve(cmp.Or(task.Workdir, it.Settings.Workdir))
		if it.Settings.Check != "" {
			it.Checks = []string{it.Settings.Check}
		}
	}
	if err := disk.Enterable(it.Dir); err != nil {
		it.Fault = fmt.Errorf("%s: %w; correct the task's workdir", it.Dir, err)
	}
	if len(task.Command) > 0 {
		it.Job = &attempt.Job{Argv: slices.Clone(task.Command)}
		if program := &it.Job.Argv[0]; strings.ContainsAny(*program, `/\`) {
			*program = d.rec.Home.Resolve(*program)
		}
		it.Route(settings, item.Route{})
		return it
	}
	prompt, err := text.ReadFile(d.rec.Home.Prompt(task.ID), timetable.MaxPrompt)
	it.Prompt = strings.TrimSpace(prompt)
	if err != nil || it.Prompt == "" {
		it.Fault = fmt.Errorf("%w; write the task's prompt in %s", cmp.Or(err, errors.New("it is empty")), d.rec.Home.Prompt(task.ID))
	}
	if agent, err := settings.Agent(task.Agent); err == nil {
		route.Only = agent.Name
	} else if task.Agent != "" {
		it.Fault = fmt.Errorf("agent: %w", err)
	}
	it.Kind = kinds.Of(it.Prompt)
	it.Route(settings, route)
	return it
}

// withTaskOptions gives an agent the task's budget and model. A model name is valid for one kind
// of agent only: the kind of the first agent at the level, task or defaults, that names the model.
func (d *dispatcher) withTaskOptions(agent config.Agent, due Due) config.Agent {
	settings, modelAgent := d.rec.Config, d.table.File.Defaults.Agent
	if due.task.OwnModel {
		modelAgent = due.task.Agent
	}
	first, _ := settings.Agent(cmp.Or(modelAgent, settings.Night.Agents[0]))
	if agent.Kind == first.Kind && (!agent.API() && agent.Kind != config.KindACP || agent.Name == first.Name) {
		agent.Model = cmp.Or(due.task.Model, agent.Model)
	}
	agent.MaxBudgetUSD = cmp.Or(due.task.MaxBudgetUSD, agent.MaxBudgetUSD)
	return agent
}
