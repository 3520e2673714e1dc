package attempt

import (
	"context"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/excerpt"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/child"
)

// CheckRun is one run of a check.
type CheckRun struct {
	events.Checked
	// Output is what an agent is shown of a failure: the command, its output and how it ended. It is masked.
	Output string
}

// Failed reports whether the check ran, and did not pass.
func (c CheckRun) Failed() bool { return c.Result == events.CheckFailed }

// A failed check's Detail has this many characters of its command and of its output, so
// that a verdict keeps it whole. An agent gets this many bytes of the output.
const (
	longestCommand = 70
	longestQuote   = 280
	longestPassage = 8000
)

// RunCheck runs a check in dir, and records the result. check has its stage, command, folder and
// tree. A check that a signal ended has no result.
func (a *Attempt) RunCheck(ctx context.Context, check events.Checked, dir string, timeout time.Duration) CheckRun {
	stage, command := check.Stage, check.Command
	step := a.step(command, workspace.CheckOutputs[stage], dir, timeout)
	ended, passed := step.run(ctx, a.rec)
	a.checking += ended.Elapsed
	if !passed && ctx.Err() != nil {
		return CheckRun{}
	}
	run := CheckRun{Checked: events.Checked{
		Item: a.Work.ID, Attempt: a.Exit.Attempt, Stage: stage, Command: command, Folder: check.Folder, Tree: check.Tree,
		Result: events.CheckPassed, ElapsedMS: ended.Elapsed.Milliseconds(),
	}}
	if !passed {
		output := outputOf(a.rec.CheckOutput(a.rec.NightName, a.Exit.Attempt, stage), ended)
		masked := a.rec.Masker.Text(command)
		run.Result = events.CheckFailed
		run.Detail = quote(masked, output, ended.State)
		run.Output = "$ " + masked + "\n" + output.Passage(longestPassage) + "\n(" + ended.State + ")"
	}
	a.rec.Record(run.Checked)
	return run
}

func quote(command string, output excerpt.Output, state string) string {
	return "`" + text.Head(command, longestCommand) + "`: " + child.Explain(output.Quote(longestQuote), state)
}

// Quote runs a command that belongs to no attempt. It returns "" if that passed, and otherwise what
// a failed check's Detail would be.
func (s Shell) Quote(ctx context.Context, rec *workspace.Recorder) string {
	ended, passed := s.run(ctx, rec)
	if passed {
		return ""
	}
	return quote(rec.Masker.Text(s.Command), outputOf(rec.Printed(rec.NightName, s.Output), ended), ended.State)
}

// outputOf returns what was kept of a command's output. With a full disk, only the ends of its streams are known.
func outputOf(kept excerpt.Output, ended child.Ended) excerpt.Output {
	if len(kept) == 0 {
		return excerpt.Output{ended.Stdout, ended.Stderr}
	}
	return kept
}

// Remembered returns the output of a check that failed in an earlier attempt, or its Detail once
// the retention has removed that.
func Remembered(w *workspace.Workspace, night string, check events.Checked) string {
	output := w.CheckOutput(night, check.Attempt, check.Stage)
	if len(output) == 0 {
		return check.Detail
	}
	return "$ " + check.Command + "\n" + output.Passage(longestPassage)
}
