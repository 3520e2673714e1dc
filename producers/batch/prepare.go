package batch

import (
	"context"
	"fmt"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/attempt"
)

const prepareTime = 10 * time.Minute

// prepare runs the prepare steps, and returns the abort if a required one fails. They
// run in the batch's process, so that they are watched as an agent is.
func prepare(ctx context.Context, rec *workspace.Recorder, r Request) *events.Boot {
	// A run that fired after its deadline starts nothing, not even these.
	if _, deadline := r.Times(rec.Workspace); !r.Began.Before(deadline) {
		return nil
	}
	for i, step := range r.Settings.Prepare {
		shell := attempt.Shell{Command: step.Run, Dir: r.Workdir(), Timeout: prepareTime, Output: fmt.Sprintf("%s.prepare%d", rec.Run, i+1)}
		failure, _ := shell.Run(ctx, rec)
		switch {
		case ctx.Err() != nil:
			return &events.Boot{Phase: events.PhaseAbort, Reason: stopReason(ctx)}
		case failure != "" && step.Required:
			return &events.Boot{Phase: events.PhaseAbort, Reason: events.ReasonPrepare, Subject: step.Run, Detail: failure}
		case failure != "":
			rec.Record(events.Boot{Phase: events.PhaseWarn, Reason: events.ReasonPrepare, Subject: step.Run, Detail: failure})
		}
	}
	return nil
}
