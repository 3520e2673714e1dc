// Package attempt makes one try at one piece of work: the gate, the spawn, the
// judging of how it ended, and the record.
//
// A [Turn] takes its work from agent to agent:
//
//	for runner.Refresh(ctx); !turn.Over(); runner.Refresh(ctx) {
//		agent, held := runner.PickAgent(turn)
//		…
//		runner.Try(ctx, turn, agent)
//	}
package attempt

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/internal/worktree"
	"nightledger.example/ledger/producers/internal/agents"
	"nightledger.example/ledger/producers/internal/pathmap"
	"nightledger.example/ledger/projectors/cooldown"
)

// Retries is how often passing trouble is tried again, unless someone says otherwise.
const Retries = 2

// Work is a piece of work.
type Work struct {
	Source    events.Source
	Origin    events.Origin
	Kind      events.Kind
	ID, Title string
	// Background is the notes that head the TODO file.
	Prompt, Background string
	Files              []File
	Dir                string
	Timeout            time.Duration
	Deadline           time.Time
	Retries            int
	// EstimateUSD is what an attempt counts against the night's budget if it does not report its usage.
	EstimateUSD float64
	// Check is a shell command that must pass after a program's success.
	Check string
	// Worktree has a program work on a branch of its own, and not in Dir itself.
	Worktree bool
	// Slot is the occurrence of a scheduled task.
	Slot *events.Occurrence
	// Job, if set, is run in place of an agent.
	Job *Job
	// Fault is why no agent can do the work as it is written.
	Fault error
}

// File is a text that goes with the prompt.
type File struct{ Path, Text string }

// Outcome is how an attempt ended.
type Outcome struct {
	events.Exit
	// Whole is the summary, masked but not cut.
	Whole string
	// Until is when deferred work may be tried again, if that is known.
	Until *events.Time
}

// Runner makes the attempts of one run.
type Runner struct {
	// Dry is for one that only asks who would start, and records nothing.
	Dry bool

	rec   *workspace.Recorder
	night config.Night
	// used holds the result files that were read from elsewhere, as they were then.
	used map[string]time.Time
	// unusable holds the agents that this run starts no more, with the reason.
	unusable map[string]events.Reason
	// frozen names a holder of the floor who was given up on.
	frozen string
	// These are as of the last [Runner.Refresh].
	limits  *cooldown.Cooldowns
	cooling []cooldown.Cooldown
	unready map[string]error
	alone   *events.CutOff
}

// NewRunner returns a Runner that takes its stall and its steps' timeout from night.
func NewRunner(rec *workspace.Recorder, night config.Night) *Runner {
	return &Runner{rec: rec, night: night, used: map[string]time.Time{}, unusable: map[string]events.Reason{}}
}

// An event holds this many characters of what an agent said.
const (
	longestSummary = 1000
	longestDetail  = 1000
)

// Try gives a turn's work to an agent. Whatever happens, a panic included, it records
// a spawn and an exit, and leaves nothing running.
func (r *Runner) Try(ctx context.Context, turn *Turn, agent config.Agent) (outcome Outcome) {
	work := turn.Work
	a := &attempt{Runner: r, work: work, agent: agent, id: events.NewID()}
	a.exit = events.Exit{Source: work.Source, Item: work.ID, Attempt: a.id, Agent: agent.Name, Kind: work.Kind, Slot: work.Slot}
	if work.Worktree && !agent.API() && work.Fault == nil {
		a.branch = worktree.Branch(r.rec.NightName, work.Title, work.ID)
	}
	r.rec.Record(events.Spawn{
		Source: work.Source, Item: work.ID, Title: work.Title, Attempt: a.id, Agent: agent.Name, TimeoutMS: work.Timeout.Milliseconds(),
		Kind: work.Kind, Origin: work.Origin, Branch: a.branch, Slot: work.Slot, EstimatedUSD: work.EstimateUSD,
	})
	defer func() {
		if fault := recover(); fault != nil {
			a.end(events.StatusFailure, events.ReasonError, fmt.Sprint("a fault in ledger itself: ", fault))
		}
		outcome = a.record()
		turn.note(outcome, agent, a.work.Fault != nil)
	}()
	a.run(ctx)
	return
}

type attempt struct {
	*Runner
	work    Work
	agent   config.Agent
	id      string
	command agents.Command
	paths   pathmap.Mapper
	// branch and tree are set for work in a worktree.
	branch  string
	tree    *worktree.Tree
	exit    events.Exit
	elapsed time.Duration
	// until is when the usage limit ends, if the attempt met one.
	until *events.Time
	// retryAfter is how long an API asked to wait after the last transient error.
	retryAfter time.Duration
	// usageMissing is true if a run of the agent did not report all that it used.
	usageMissing bool
}

func (a *attempt) end(status events.Status, reason events.Reason, detail string) {
	a.exit.Status, a.exit.Reason, a.exit.Detail = status, reason, detail
}

func (a *attempt) run(ctx context.Context) {
	if a.work.Fault == nil && !a.agent.API() {
		a.work.Fault = checkWorkdir(a.rec.Config.Lang, a.work.Dir)
	}
	err := a.work.Fault
	if err == nil && a.work.Job == nil {
		err = agents.Ready(a.agent, a.rec.Config.Lang)
	}
	switch {
	case err != nil:
		a.failToLaunch(err)
	case a.work.Job != nil:
		a.runJob(ctx)
	case a.agent.API():
		a.persist(ctx, func() time.Duration { return a.ask(ctx) })
	case a.branch != "":
		a.inWorktree(ctx)
	default:
		a.runProgram(ctx)
		a.check(ctx)
	}
}

func (a *attempt) runProgram(ctx context.Context) {
	a.paths = pathmap.For(a.agent, a.work.Dir)
	slot := newResultSlot(a.work.Dir, a.id)
	defer slot.close()
	tree := watchTree(ctx, a.rec.Workspace, a.work.Dir, a.tree != nil)
	a.persist(ctx, func() time.Duration {
		child, err := a.spawn(ctx, slot)
		if _, gone := errors.AsType[workdirError](err); gone {
			a.failToLaunch(err)
		} else if err != nil {
			a.failToLaunch(fmt.Errorf("%w%s", err, a.rec.Config.Lang.F("; check agents.%s.command", "。agents.%s.command を確認してください", a.agent.Name)))
		} else {
			a.judge(ctx, child, slot, tree)
		}
		return child.Elapsed
	})
	a.exit.Summary = a.toHost(a.exit.Summary)
	a.exit.Detail = a.toHost(a.exit.Detail)
	if a.failIfWorkdirGone() {
		return
	}
	unfinished := slices.Contains([]events.Status{events.StatusFailure, events.StatusTimeout, events.StatusInterrupted, events.StatusIncomplete}, a.exit.Status)
	if unfinished && a.exit.Reason != events.ReasonAuth && !a.exit.Unusable {
		a.offerResume()
	}
}

// toHost translates the paths in an agent's text. It masks first, because a secret may contain a path.
func (a *attempt) toHost(said string) string { return a.paths.ToHost(a.rec.Masker.Text(said)) }

// timeLimit returns how long all of the attempt's tries may take.
func (a *attempt) timeLimit() time.Duration {
	if a.agent.API() {
		return min(a.agent.Timeout, a.work.Timeout)
	}
	return a.work.Timeout
}

func (a *attempt) offerResume() {
	if words := a.command.Resume(a.exit.SessionID); words != nil {
		a.exit.Resume = proc.Typed(a.work.Dir, words)
	}
}

// The first wait after passing trouble is backoff, and each later one twice the last.
// With many retries they begin shorter, so that they add up to under 30 s with their jitter.
const (
	backoff  = 2 * time.Second
	allWaits = 20 * time.Second
)

// persist calls try, which returns how long it took, again after passing trouble.
func (a *attempt) persist(ctx context.Context, try func() time.Duration) {
	first := min(backoff, allWaits/time.Duration(max(1, 1<<a.work.Retries-1)))
	for n := 0; ; n++ {
		wait := max(0, first<<n*time.Duration(75+rand.IntN(50))/100-try())
		wait = max(wait, a.retryAfter)
		if a.exit.Reason != events.ReasonTransient || n >= a.work.Retries || wait >= a.timeLimit()-a.elapsed-time.Second {
			return
		}
		if a.elapsed += wait; !clock.Wait(ctx, a.rec.Clock, wait) {
			a.end(events.StatusInterrupted, "", "")
			return
		}
	}
}

// codeCannotStart is the exit code of a program that could not start.
const codeCannotStart = 9

func (a *attempt) failToLaunch(err error) {
	a.exit.Code = codeCannotStart
	a.end(events.StatusFailure, events.ReasonLaunch, err.Error())
}

func (a *attempt) check(ctx context.Context) {
	if a.exit.Status != events.StatusSuccess || a.work.Check == "" {
		return
	}
	switch failure := a.step(ctx, a.work.Check, "check"); {
	case failure == "":
	case ctx.Err() != nil:
		a.end(events.StatusInterrupted, "", "")
	default:
		a.end(events.StatusFailure, events.ReasonCheck, failure)
		a.offerResume()
	}
}

// step runs a command from the settings in the working folder, and returns how it failed.
func (a *attempt) step(ctx context.Context, command, name string) string {
	shell := Shell{Command: command, Dir: a.work.Dir, Env: a.variables(), Timeout: a.night.Timeout, Output: a.id + "." + name, Item: a.work.ID}
	failure, elapsed := shell.Run(ctx, a.rec)
	if a.elapsed += elapsed; failure == "" {
		return ""
	}
	return "`" + command + "`: " + failure
}

func (a *attempt) record() Outcome {
	e := &a.exit
	// Masked before they are cut, since half of a secret would not be found.
	whole := a.rec.Masker.Text(e.Summary)
	e.Summary, e.Detail = text.Head(whole, longestSummary), text.Tail(a.rec.Masker.Text(e.Detail), longestDetail)
	if e.ElapsedMS = a.elapsed.Milliseconds(); e.CostUSD == 0 {
		e.CostUSD = (float64(e.InputTokens)*a.agent.InputUSD + float64(e.OutputTokens)*a.agent.OutputUSD) / 1e6
	}
	if a.usageMissing {
		e.EstimatedUSD = max(0, a.work.EstimateUSD-e.CostUSD)
	}
	// All but a night's items belong to the night in which they end.
	if a.rec.Aside {
		a.rec.NightName = a.rec.Tonight()
	}
	recorded := a.rec.Record(*e).Data.(events.Exit)
	if e.Reason == events.ReasonLimit {
		limit := a.work.deferred(a.agent.Name, events.ReasonLimit, a.until)
		limit.Account = a.agent.Account
		a.limits.Apply(a.rec.Record(limit))
	}
	if e.Reason == events.ReasonAuth || e.Unusable {
		a.unusable[a.agent.Name] = e.Reason
	}
	return Outcome{recorded, whole, a.until}
}

func (w Work) deferred(agent string, reason events.Reason, until *events.Time) events.Deferred {
	return events.Deferred{Source: w.Source, Item: w.ID, Agent: agent, Reason: reason, Until: until, Kind: w.Kind, Slot: w.Slot}
}
