package attempt

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/producers/internal/agents"
	"nightledger.example/ledger/producers/internal/child"
)

// Job is a command that is no agent. Its streams, where set, are passed through as well.
type Job struct {
	Argv           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// RunJob runs a command once. Exit 0 is a success, unless its result file says otherwise.
// A job has no usage limit, and may be silent for any time.
func (a *Attempt) RunJob(ctx context.Context, job Job, used UsedResults) {
	lang := a.rec.Config.Lang
	slot := newResultSlot(a.Work.Dir, a.Exit.Attempt)
	defer slot.close()
	defer a.recordSpooled(slot, true)
	var reader agents.Reader
	ended, err := childRunner(a.rec, a.Exit.Attempt, a.Work.ID).Run(ctx, proc.Spec{
		Argv: job.Argv, Dir: a.Work.Dir, Env: slices.Concat(a.rec.Config.Environ(), a.workerVariables(slot)),
		Stdin: job.Stdin, Stdout: io.MultiWriter(&reader, ignoreErrorsWriter{job.Stdout}), Stderr: ignoreErrorsWriter{job.Stderr},
	}, proc.Watch{Timeout: a.Work.Timeout})
	a.Exit.Code = ended.Code
	a.elapsed = ended.Elapsed
	_, gone := errors.AsType[child.WorkdirError](err)
	switch said := text.LastLines(cmp.Or(ended.Stderr, ended.Stdout), 4); {
	case gone:
		a.FailToLaunch(err)
	case err != nil:
		a.FailToLaunch(errors.New(lang.F("%v; give the full path of a program that can be run", "%v。実行できるプログラムをフルパスで指定してください", err)))
	case ctx.Err() != nil && ended.Code != 0:
		a.SetStatus(events.StatusInterrupted, "", "")
	case errors.Is(ended.Ended, proc.ErrTimeout):
		a.SetStatus(events.StatusTimeout, "", child.Explain(said, child.TimedOut(lang, a.Work.Timeout)))
	case ended.Code != 0 && agents.IsTransient(ended.Stdout, ended.Stderr):
		a.SetStatus(events.StatusFailure, events.ReasonTransient, child.Explain(said, ended.State))
	case ended.Code != 0:
		a.SetStatus(events.StatusFailure, events.ReasonError, child.Explain(said, ended.State))
	default:
		a.SetStatus(events.StatusSuccess, "", "")
		file, err := slot.read(reader.Parsed().Mentions, a.paths, used)
		if file != nil || err != nil {
			a.judgeResultFile(file, err)
		}
	}
}

// ignoreErrorsWriter lets a job and its record go on after the reader of its output has gone.
type ignoreErrorsWriter struct{ to io.Writer }

func (w ignoreErrorsWriter) Write(p []byte) (int, error) {
	if w.to != nil {
		_, _ = w.to.Write(p)
	}
	return len(p), nil
}
