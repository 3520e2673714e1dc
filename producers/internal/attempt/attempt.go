// Package attempt records one try at a piece of work: one Spawn, and one Exit with the status.
//
//	a := attempt.Begin(rec, work, agent)
//	a.RunAgent(ctx, driver, options)
//	outcome := a.End()
//
// Package item decides what happens between the two, and which agent tries.
package attempt

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/agents"
	"nightledger.example/ledger/producers/internal/child"
	"nightledger.example/ledger/producers/internal/kinds"
	"nightledger.example/ledger/producers/internal/pathmap"
)

// Work is what an attempt is to do.
type Work struct {
	Source    events.Source
	Origin    events.Origin
	Kind      events.Kind
	ID, Title string
	// Background is the notes at the top of the TODO file.
	Prompt, Background string
	Files              []File
	Dir                string
	Timeout            time.Duration
	Deadline           time.Time
	// Workdir is Dir as it was before a worktree replaced it. [Begin] sets it.
	Workdir string
	// Retries is how often a transient error is retried.
	Retries int
	// EstimateUSD is what the attempt counts against the night's budget if it does not report its usage.
	EstimateUSD float64
	// Branch is set for work in a worktree. Worktree names its folder, unless ID does.
	Branch, Worktree string
	// Project names the project that the work is in, if any.
	Project string
	// Slot is the occurrence of a scheduled task.
	Slot *events.Occurrence
	// Issue is set for an item from a forge. Discussion is what trusted people have said on it.
	Issue      *events.Issue
	Discussion string
	// Checks are the commands that will judge the work.
	Checks []string
	// Memory is what the item's earlier attempts left.
	Memory Memory
	// Fix is set for a fix round.
	Fix Fix
}

// Graded reports whether the work gets checks, flags and proof: a night's item, or a task in a project.
func (w Work) Graded() bool { return w.Source == events.SourceNight || w.Project != "" }

// Memory is what an item's earlier attempts left, and what a person has said since.
type Memory struct {
	// Summary is the agent's last summary, Failure the last error, and Check the last failed check's output.
	Summary, Failure, Check string
	// Work tells the agent where the unfinished work is.
	Work string
	// Answers are oldest first.
	Answers []events.Answer
}

// Fix is why an agent gets the work again.
type Fix struct {
	// Round counts from 1.
	Round int
	// Failures are the checks that failed, Conflicts the files that conflict with the night branch,
	// and Objection the reviewer's summary. One of the three is set.
	Failures  []CheckRun
	Conflicts []string
	Objection string
	// Landing means that the checks failed only on the tree that was to land.
	Landing bool
	// Session is the agent's own, to go on in, or nil.
	Session *agents.Session
}

// DefaultRetries is [Work.Retries] unless the user chose another number.
const DefaultRetries = 2

// File is a text that goes with the prompt.
type File struct{ Path, Text string }

// Attempt is an attempt between its Spawn and its Exit.
type Attempt struct {
	// Work may get another Dir before the agent runs.
	Work Work
	// Exit is the exit so far.
	Exit events.Exit

	// Session is the agent's session after its last run, or nil if it cannot be resumed.
	Session *agents.Session

	rec   *workspace.Recorder
	agent config.Agent
	paths pathmap.Mapper
	// elapsed counts against the timeout, and checking does not.
	elapsed, checking time.Duration
	// until is when the usage limit ends, if the attempt met one.
	until *events.Time
	// usageIncomplete is true if a run of the agent did not report all that it used.
	usageIncomplete bool
	resumeCommand   []string
}

// Outcome is how an attempt ended.
type Outcome struct {
	events.Exit
	// Whole is the summary, masked but not cut.
	Whole string
	// Until is when deferred work may be tried again, if that is known.
	Until *events.Time
}

// Begin records the Spawn. The caller must call [Attempt.End].
func Begin(rec *workspace.Recorder, work Work, agent config.Agent) *Attempt {
	spawn := events.Spawn{
		Source: work.Source, Item: work.ID, Title: work.Title, Attempt: events.NewID(), Agent: agent.Name, TimeoutMS: work.Timeout.Milliseconds(),
		Kind: work.Kind, Origin: work.Origin, Branch: work.Branch, Worktree: work.Worktree, Slot: work.Slot, EstimatedUSD: work.EstimateUSD, Round: work.Fix.Round,
		Issue: work.Issue,
	}
	rec.Record(spawn)
	work.Workdir = cmp.Or(work.Workdir, work.Dir)
	return &Attempt{Work: work, Exit: exitOf(spawn), Session: work.Fix.Session, rec: rec, agent: agent}
}

func exitOf(spawn events.Spawn) events.Exit {
	return events.Exit{Source: spawn.Source, Item: spawn.Item, Attempt: spawn.Attempt, Agent: spawn.Agent, Kind: spawn.Kind, Slot: spawn.Slot, Round: spawn.Round, Issue: spawn.Issue}
}

// Killed returns the Exit for a Spawn whose process died before it could record one.
func Killed(spawn events.Spawn) events.Exit {
	exit := exitOf(spawn)
	exit.Status = events.StatusInterrupted
	exit.Code = -1
	return exit
}

// SetStatus gives the attempt a status. A later call replaces it.
//
//go:noinline
func (a *Attempt) SetStatus(status events.Status, reason events.Reason, detail string) {
	a.Exit.Status, a.Exit.Reason, a.Exit.Detail = status, reason, detail
}

// codeCannotStart is the exit code of a program that could not start.
const codeCannotStart = 9

// FailToLaunch gives the attempt the status of one that could not start.
func (a *Attempt) FailToLaunch(err error) {
	a.Exit.Code = codeCannotStart
	a.SetStatus(events.StatusFailure, events.ReasonLaunch, err.Error())
}

// An event holds this many characters of what an agent said.
const (
	longestSummary = 1000
	longestDetail  = 1000
)

// Cost returns what the attempt has cost so far, and the estimate for usage that it did not report.
func (a *Attempt) Cost() (usd, estimated float64) {
	usd = cmp.Or(a.Exit.CostUSD, (float64(a.Exit.InputTokens)*a.agent.InputUSD+float64(a.Exit.OutputTokens)*a.agent.OutputUSD)/1e6)
	if a.usageIncomplete {
		estimated = max(0, a.Work.EstimateUSD-usd)
	}
	return usd, estimated
}

// Summary returns the start of the agent's summary, masked.
func (a *Attempt) Summary() string {
	return text.Head(a.rec.Masker.Text(a.Exit.Summary), longestSummary)
}

// End records the Exit.
func (a *Attempt) End() Outcome {
	e := &a.Exit
	// The texts are masked before they are cut, since half of a secret would not be found.
	whole := a.rec.Masker.Text(e.Summary)
	e.Summary = text.Head(whole, longestSummary)
	e.Detail = text.Tail(a.rec.Masker.Text(e.Detail), longestDetail)
	e.Question = text.Head(a.rec.Masker.Text(e.Question), longestSummary)
	e.ElapsedMS = (a.elapsed + a.checking).Milliseconds()
	e.CostUSD, e.EstimatedUSD = a.Cost()
	// An API model's answer is already kept, as its output.
	if e.Source == events.SourceNight && !e.Answered && whole != "" && (kinds.Talk(e.Kind) || whole != e.Summary) {
		childRunner(a.rec, e.Attempt, e.Item).Keep("answer", whole)
	}
	// All work but a night's items belongs to the night in which it ends.
	// In a night, the next spawn or the batch's end follows.
	record := a.rec.RecordWithNext
	if a.rec.Aside {
		a.rec.NightName = a.rec.Tonight()
	}
	// A branch moves once an offer is recorded.
	if a.rec.Aside || e.Offer != nil {
		record = a.rec.Record
	}
	recorded := record(*e)
	return Outcome{Exit: recorded.Data.(events.Exit), Whole: whole, Until: a.until}
}

// LongestTitle is the most characters in a [Title].
const LongestTitle = 80

// Title returns the start of a text, on one line, to name a piece of work in events. It is
// masked before it is cut short, since half of a secret would not be found.
func Title(rec *workspace.Recorder, whole string) string {
	const mostMasked = 16 << 10
	// The masker works line by line, so a long text may be shortened at a line break first.
	if len(whole) > mostMasked {
		rest, _, _ := strings.Cut(whole[mostMasked:], "\n")
		whole = whole[:mostMasked+len(rest)]
	}
	return text.Head(text.Line(rec.Masker.Text(whole)), LongestTitle)
}

// childRunner returns a runner that keeps output under a name in the night's output folder, and
// records the machine's sleeps against an item.
func childRunner(rec *workspace.Recorder, name, item string) child.Runner {
	return child.Runner{
		Output: rec.Home.Output(rec.NightName, name), Masker: rec.Masker, Clock: rec.Clock, Lang: rec.Config.Lang,
		// The launcher ends a night's children if the batch is killed.
		Watchdog:     rec.Aside,
		OnSleep:      func(slept time.Duration) { rec.Record(events.Sleep{Item: item, SleptMS: slept.Milliseconds()}) },
		OnOutputLost: func(err error) { warnOutputLost(rec, err) },
	}
}

func warnOutputLost(rec *workspace.Recorder, err error) {
	// Without the file's name, the report shows the same error only once.
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		err = named.Err
	}
	rec.Warn(events.Boot{Phase: events.PhaseWarn, Reason: events.ReasonTrace, Subject: rec.Home.Output(), Detail: err.Error()})
}

// runVariables returns the variables for every child of a run.
func runVariables(rec *workspace.Recorder) []string {
	return append(clock.Environ(rec.Clock),
		"LEDGER_HOME="+string(rec.Home), "LEDGER_RUN="+rec.Run, "LEDGER_NIGHT="+rec.NightName, "PYTHONUTF8=1", "PYTHONIOENCODING=utf-8")
}

// itemVariables returns the further variables for every child of an attempt.
func (a *Attempt) itemVariables() []string {
	return []string{"LEDGER_ITEM=" + a.Work.ID, "LEDGER_DEADLINE=" + a.Work.Deadline.UTC().Format(time.RFC3339)}
}
