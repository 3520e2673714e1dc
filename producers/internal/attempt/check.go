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

// RunCheck runs a check in the attempt's working folder, and records the result. folder is the
// item's own. A check that a signal ended has no result.
func (a *Attempt) RunCheck(ctx context.Context, stage events.CheckStage, command, folder string, timeout time.Duration) CheckRun {
	step := a.step(command, workspace.CheckOutputs[stage], timeout)
	ended, passed := step.run(ctx, a.rec)
	a.checking += ended.Elapsed
	if !passed && ctx.Err() != nil {
		return CheckRun{}
	}
	run := CheckRun{Checked: events.Checked{
		Item: a.Work.ID, Attempt: a.Exit.Attempt, Stage: stage, Command: command, Folder: folder, Result: events.CheckPassed, ElapsedMS: ended.Elapsed.Milliseconds(),
	}}
	if !passed {
		output := a.rec.CheckOutput(a.rec.NightName, a.Exit.Attempt, stage)
		// With a full disk, only the ends of the streams are known.
		if len(output) == 0 {
			output = excerpt.Output{ended.Stdout, ended.Stderr}
		}
		masked := a.rec.Masker.Text(command)
		run.Result = events.CheckFailed
		run.Detail = "`" + text.Head(masked, longestCommand) + "`: " + child.Explain(output.Quote(longestQuote), ended.State)
		run.Output = "$ " + masked + "\n" + output.Passage(longestPassage) + "\n(" + ended.State + ")"
	}
	a.rec.Record(run.Checked)
	return run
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
