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
)

// Job is a command that is no agent. Its streams, where set, are passed through as well.
type Job struct {
	Argv           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// runJob runs a command once. Exit 0 is a success, unless its result says that it had
// nothing to do. It has no usage limit of ours to meet, and may be silent for any time.
func (a *attempt) runJob(ctx context.Context) {
	job, lang := a.work.Job, a.rec.Config.Lang
	slot := newResultSlot(a.work.Dir, a.id)
	defer slot.close()
	defer a.relay(slot.spool, true)
	var reader agents.Reader
	child, err := run(ctx, a.rec, a.id, a.work.ID, proc.Spec{
		Argv: job.Argv, Dir: a.work.Dir, Stdin: job.Stdin, Stdout: io.MultiWriter(&reader, lenient{job.Stdout}), Stderr: lenient{job.Stderr},
		Env: slices.Concat(a.rec.Config.Environ(), a.workerVariables(slot)),
	}, proc.Watch{Timeout: a.work.Timeout})
	a.exit.Code, a.elapsed = child.Code, child.Elapsed
	_, gone := errors.AsType[workdirError](err)
	switch said := text.LastLines(cmp.Or(child.stderr, child.stdout), 4); {
	case gone:
		a.failToLaunch(err)
	case err != nil:
		a.failToLaunch(errors.New(lang.F("%v; give the full path of a program that can be run", "%v。実行できるプログラムをフルパスで指定してください", err)))
	case ctx.Err() != nil && child.Code != 0:
		a.end(events.StatusInterrupted, "", "")
	case errors.Is(child.Ended, proc.ErrTimeout):
		a.end(events.StatusTimeout, "", explain(said, outOfTime(lang, a.work.Timeout)))
	case child.Code != 0 && agents.IsTransient(child.stdout, child.stderr):
		a.end(events.StatusFailure, events.ReasonTransient, explain(said, child.State))
	case child.Code != 0:
		a.end(events.StatusFailure, events.ReasonError, explain(said, child.State))
	case !a.judgeResult(slot, reader.Parsed().Mentions):
		a.end(events.StatusSuccess, "", "")
	}
}

// lenient goes on after its reader has gone, so that the job and its record do too.
type lenient struct{ to io.Writer }

func (l lenient) Write(p []byte) (int, error) {
	if l.to != nil {
		_, _ = l.to.Write(p)
	}
	return len(p), nil
}
