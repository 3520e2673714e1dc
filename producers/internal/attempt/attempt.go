// Package attempt makes one try at one piece of work: the gate, the spawn, the
// judging of how it ended, and the record.
package attempt

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
)

// Work is a piece of work.
type Work struct {
	Source    events.Source
	ID, Title string
	// Prompt is followed by the words on where to write the result.
	Prompt   string
	Dir      string
	Timeout  time.Duration
	Deadline time.Time
}

// Runner makes the attempts of one run.
type Runner struct {
	rec   *workspace.Recorder
	night config.Night
	// barred holds the agents that met a usage limit or failed to log in.
	barred map[string]events.Deferred
	// used holds the result files that were read from elsewhere, as they were then.
	used map[string]time.Time
}

// NewRunner returns a Runner that takes its agents, stall and check from night.
func NewRunner(rec *workspace.Recorder, night config.Night) *Runner {
	return &Runner{rec, night, map[string]events.Deferred{}, map[string]time.Time{}}
}

// Gate returns the first agent that may start. If none may, it returns why the one
// that is back soonest may not.
func (r *Runner) Gate() (config.Agent, *events.Deferred) {
	var soonest *events.Deferred
	for _, name := range r.night.Agents {
		agent := r.rec.Config.Agents[name]
		bar, barred := r.barred[name]
		switch {
		case !agent.Runnable():
		case !barred || bar.Until != nil && !bar.Until.After(r.rec.Now()):
			return agent, nil
		case soonest == nil || bar.Until != nil && (soonest.Until == nil || bar.Until.Before(soonest.Until.Time)):
			soonest = &bar
		}
	}
	if soonest == nil {
		// None can run at all. That is a failure to start, and the attempt says so.
		return r.rec.Config.Agents[r.night.Agents[0]], nil
	}
	return config.Agent{}, soonest
}

// An event holds this many characters of what an agent said.
const (
	longestSummary = 1000
	longestDetail  = 1000
)

// Try gives work to an agent. Whatever happens, a panic included, it records a
// spawn and an exit, and leaves nothing running.
func (r *Runner) Try(ctx context.Context, work Work, agent config.Agent) (exit events.Exit) {
	a := &attempt{Runner: r, work: work, agent: agent, id: events.NewID()}
	a.exit = events.Exit{Source: work.Source, Item: work.ID, Attempt: a.id, Agent: agent.Name}
	r.rec.Record(events.Spawn{
		Source: work.Source, Item: work.ID, Title: work.Title, Attempt: a.id, Agent: agent.Name, TimeoutMS: work.Timeout.Milliseconds(),
	})
	defer func() {
		if fault := recover(); fault != nil {
			a.end(events.StatusFailure, events.ReasonError, fmt.Sprint("a fault in ledger itself: ", fault))
		}
		exit = a.record()
	}()
	a.run(ctx)
	return
}

type attempt struct {
	*Runner
	work    Work
	agent   config.Agent
	id      string
	exit    events.Exit
	elapsed time.Duration
	// until is when the usage limit ends, if the attempt met one.
	until time.Time
}

func (a *attempt) end(status events.Status, reason events.Reason, detail string) {
	a.exit.Status, a.exit.Reason, a.exit.Detail = status, reason, detail
}

// Passing trouble is tried again twice, after about two and then four seconds.
const (
	retries = 2
	backoff = 2 * time.Second
)

func (a *attempt) run(ctx context.Context) {
	slot := newResultSlot(a.work.Dir, a.id)
	defer slot.close()
	tree := watchTree(ctx, a.rec.Workspace, a.work.Dir)
	for try := 0; ; try++ {
		child, err := a.spawn(ctx, slot)
		if err != nil {
			a.failToLaunch(err)
			return
		}
		a.judge(ctx, child, slot, tree)
		wait := max(0, backoff<<try*time.Duration(75+rand.IntN(50))/100-child.Elapsed)
		if a.exit.Reason != events.ReasonTransient || try == retries || a.elapsed+wait+time.Second >= a.work.Timeout {
			break
		}
		if a.elapsed += wait; !clock.Wait(ctx, a.rec.Clock, wait) {
			a.end(events.StatusInterrupted, "", "")
			return
		}
	}
	if a.exit.Status == events.StatusSuccess && a.night.Check != "" {
		a.check(ctx)
	}
}

// codeCannotStart is the exit code of a program that could not start.
const codeCannotStart = 9

func (a *attempt) failToLaunch(err error) {
	a.exit.Code = codeCannotStart
	a.end(events.StatusFailure, events.ReasonLaunch, a.rec.Config.Lang.F(
		"%v; install it, or set agents.%s.command", "%v。インストールするか、agents.%s.command を設定してください", err, a.agent.Name))
}

func (a *attempt) check(ctx context.Context) {
	step := Shell{Command: a.night.Check, Dir: a.work.Dir, Env: a.variables(), Timeout: a.night.Timeout, Output: a.id + ".check", Item: a.work.ID}
	failure, elapsed := step.Run(ctx, a.rec)
	switch a.elapsed += elapsed; {
	case failure == "":
	case ctx.Err() != nil:
		a.end(events.StatusInterrupted, "", "")
	default:
		a.end(events.StatusFailure, events.ReasonCheck, "`"+a.night.Check+"`: "+failure)
	}
}

func (a *attempt) record() events.Exit {
	// Masked before they are cut, since half of a secret would not be found.
	a.exit.Summary = text.Head(a.rec.Masker.Text(a.exit.Summary), longestSummary)
	a.exit.Detail = text.Tail(a.rec.Masker.Text(a.exit.Detail), longestDetail)
	a.exit.ElapsedMS = a.elapsed.Milliseconds()
	a.rec.Record(a.exit)
	bar := events.Deferred{Source: a.work.Source, Item: a.work.ID, Agent: a.agent.Name, Reason: a.exit.Reason}
	switch a.exit.Reason {
	case events.ReasonLimit:
		bar.Until = new(events.At(a.until))
		a.rec.Record(bar)
		bar.Reason = events.ReasonCooldown
		a.barred[a.agent.Name] = bar
	case events.ReasonAuth:
		a.barred[a.agent.Name] = bar
	default:
	}
	return a.exit
}
