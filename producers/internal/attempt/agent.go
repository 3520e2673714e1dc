package attempt

import (
	"cmp"
	"context"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/sys/spool"
	"nightledger.example/ledger/producers/internal/agents"
	"nightledger.example/ledger/producers/internal/child"
	"nightledger.example/ledger/producers/internal/pathmap"
)

// AgentOptions are for an agent with tools.
type AgentOptions struct {
	// Stall is night.stall.
	Stall time.Duration
	// GitEnv is [agents.Request.GitEnv].
	GitEnv []string
	// Commits lists the agent's commits in a worktree, where the other branches move with the user's work.
	Commits func(context.Context) []string
	// Changed, if set, reports whether the agent changed its repository. It is called once the agent has ended.
	Changed func() bool
	// MustChange means that plain text is no sign of work, unless git shows a change.
	MustChange bool
	// UsedResults is shared by the attempts of a run.
	UsedResults UsedResults
}

// RunAgent gives the work to an agent with tools, and judges how it ended.
func (a *Attempt) RunAgent(ctx context.Context, driver agents.Driver, options AgentOptions) {
	a.paths = pathmap.For(a.agent, a.Work.Dir)
	slot := newResultSlot(a.Work.Dir, a.Exit.Attempt)
	defer slot.close()
	changed := options.Changed
	if changed == nil {
		before := watchChanges(ctx, a.rec.Workspace, a.Work.Dir, options.Commits)
		changed = func() bool { return before.changed(ctx) }
	}
	request := agents.Request{
		Prompt: a.agentPrompt(slot), Dir: a.Work.Dir, Stall: options.Stall, Env: a.workerVariables(slot), GitEnv: options.GitEnv,
		Checks: a.Work.Checks, Scratch: filepath.Dir(slot.path), Poll: func() { a.recordSpooled(slot, false) },
	}
	a.retryTransient(ctx, driver, request, func(result agents.Result) {
		a.recordSpooled(slot, true)
		a.Exit.Summary = result.Reply
		if result.Stop != agents.Finished {
			a.judgeStop(result)
			return
		}
		file, err := slot.read(result.Mentions, a.paths, options.UsedResults)
		a.judgeWork(result, file, err, changed)
		if options.MustChange && file == nil && result.Plain != nil && a.Exit.Status == events.StatusSuccess && !changed() {
			a.SetStatus(events.StatusEmpty, "", "")
		}
	})
	a.Exit.Summary = a.toHost(a.Exit.Summary)
	a.Exit.Detail = a.toHost(a.Exit.Detail)
	a.Exit.Refused = a.toHost(a.Exit.Refused)
	a.Exit.Question = a.toHost(a.Exit.Question)

	unfinished := slices.Contains([]events.Status{events.StatusFailure, events.StatusTimeout, events.StatusInterrupted, events.StatusIncomplete}, a.Exit.Status)
	if err := a.lostWorkdir(); err != nil {
		a.SetStatus(events.StatusFailure, events.ReasonError, err.Error())
	} else if unfinished && a.Exit.Reason != events.ReasonAuth && !a.Exit.Unusable {
		a.OfferResume()
	}
}

// AskModel gives the work to an agent without tools, and judges its answer.
func (a *Attempt) AskModel(ctx context.Context, driver agents.Driver) {
	a.retryTransient(ctx, driver, agents.Request{Prompt: a.modelPrompt()}, func(result agents.Result) {
		if result.Stop == agents.Finished {
			a.judgeAnswer(result)
		} else {
			a.judgeStop(result)
		}
	})
	if a.Exit.Answered {
		childRunner(a.rec, a.Exit.Attempt, a.Work.ID).Keep("stdout", a.Exit.Summary)
	}
}

// The first wait after a transient error is backoff, and each later one twice the last.
// With many retries they begin shorter, so that they add up to under 30 s with their jitter.
const (
	backoff  = 2 * time.Second
	allWaits = 20 * time.Second
)

// retryTransient runs the agent and calls judge, again and again while the status is a transient error.
func (a *Attempt) retryTransient(ctx context.Context, driver agents.Driver, request agents.Request, judge func(agents.Result)) {
	request.Attempt = a.Exit.Attempt
	request.Task = a.Work.Prompt + a.Work.Discussion + a.memory() + a.fixRound()
	request.Child = childRunner(a.rec, a.Exit.Attempt, a.Work.ID)
	request.AttemptTimeout = min(a.Work.Timeout, cmp.Or(driver.Capabilities().Timeout, a.Work.Timeout))
	first := min(backoff, allWaits/time.Duration(max(1, 1<<a.Work.Retries-1)))
	for retry := 0; ; retry++ {
		request.Timeout = request.AttemptTimeout - a.elapsed
		result, err := a.runOnce(ctx, driver, request)
		if err != nil {
			a.FailToLaunch(err)
			return
		}
		judge(result)
		if a.Exit.Reason != events.ReasonTransient || retry >= a.Work.Retries {
			return
		}
		wait := max(0, first<<retry*time.Duration(75+rand.IntN(50))/100-result.Elapsed, result.Failure.RetryAfter)
		if wait >= request.AttemptTimeout-a.elapsed-time.Second {
			return
		}
		a.elapsed += wait
		waited := clock.Wait(ctx, a.rec.Clock, wait)
		if !waited {
			a.SetStatus(events.StatusInterrupted, "", "")
			return
		}
	}
}

// runOnce runs the agent. A fix round goes on in the agent's session, or starts afresh if that is lost.
func (a *Attempt) runOnce(ctx context.Context, driver agents.Driver, request agents.Request) (agents.Result, error) {
	if a.Work.Fix.Round > 0 {
		request.Session = a.Session
	}
	result, err := driver.Run(ctx, request)
	if err == nil && result.SessionLost {
		request.Session = nil
		result, err = driver.Run(ctx, request)
	}
	if err != nil {
		return result, err
	}
	a.addRun(result)
	if driver.Capabilities().Resume {
		a.Session = request.Session.After(result)
	}
	return result, nil
}

// addRun adds one run of the agent to the attempt's totals.
func (a *Attempt) addRun(result agents.Result) {
	e := &a.Exit
	e.Code = result.Code
	e.SessionID = cmp.Or(result.Session, e.SessionID)
	e.Refused = cmp.Or(result.Refused, e.Refused)
	e.InputTokens += result.Usage.InputTokens
	e.OutputTokens += result.Usage.OutputTokens
	e.CostUSD += result.Usage.CostUSD
	e.Turns += result.Usage.Turns
	a.elapsed += result.Elapsed
	a.usageIncomplete = a.usageIncomplete || result.Usage.Incomplete
	a.resumeCommand = result.ResumeCommand
}

// lostWorkdir returns an error if the working folder vanished while the agent ran, and the status
// does not already have a better cause. A worktree is exempt, because its commits outlive its folder.
func (a *Attempt) lostWorkdir() error {
	if a.Work.Branch != "" || a.Exit.Status == events.StatusInterrupted || a.Exit.Status == events.StatusDeferred || a.Exit.Reason == events.ReasonLaunch {
		return nil
	}
	return child.CheckWorkdir(a.rec.Config.Lang, a.Work.Dir)
}

// OfferResume puts the command that continues the agent's session in the exit, if there is one.
func (a *Attempt) OfferResume() {
	if words := agents.ResumeWords(a.resumeCommand, a.Exit.SessionID); words != nil {
		a.Exit.Resume = proc.Typed(a.Work.Dir, words)
	}
}

// workerVariables returns all of ledger's variables for an agent or a job.
func (a *Attempt) workerVariables(slot *resultSlot) []string {
	return slices.Concat(runVariables(a.rec), a.itemVariables(), []string{"LEDGER_RESULT=" + slot.path}, spool.Environ(slot.spool.Path, a.paths.Foreign()))
}

// toHost translates the paths in an agent's text. It masks first, because a secret may contain a path.
func (a *Attempt) toHost(said string) string { return a.paths.ToHost(a.rec.Masker.Text(said)) }
