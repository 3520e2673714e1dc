package app

import (
	"context"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/job"
)

// Exec runs and records a job. It returns nil if the job is skipped.
func Exec(ctx context.Context, w *workspace.Workspace, j job.Job, observe Observer) *events.Exit {
	j.DoneFile = home.Tilde(j.DoneFile)
	return j.Run(ctx, asideRecorder(w, observe))
}

// ForgetJob stops expecting a job, and returns a message that says what it did.
func ForgetJob(ctx context.Context, w *workspace.Workspace, id string) (message string, err error) {
	if _, expected := w.Jobs(ctx).Expected[id]; !expected {
		return words(w).F("the job %s is not expected", "ジョブ %s は監視していません", id), nil
	}
	e, err := recordNow(w, events.Trigger{Item: id, Skipped: events.ReasonForget})
	if err != nil {
		return "", err
	}
	return words(w).Event(e), nil
}
