// Package job runs and records any command, for `ledger exec`.
package job

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/attempt"
	"nightledger.example/ledger/producers/internal/item"
)

// maxDoneFile is the largest done file that is parsed.
const maxDoneFile = 256 << 20

// Job is a call of `ledger exec`.
type Job struct {
	ID, Dir        string
	Argv           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Timeout applies to each try. The wait before try n+1 is n times Backoff.
	Timeout, Backoff time.Duration
	Retries          int
	OncePerDay       bool
	DoneFile         string
	Every            time.Duration
}

// Run records the trigger, and then the job's attempts. It returns the last one's exit, or
// nil if the job was skipped.
func (j Job) Run(ctx context.Context, rec *workspace.Recorder) *events.Exit {
	defer traces.JobAlive(rec.Home, j.ID).Release()
	trigger := events.Trigger{Item: j.ID, EveryMS: j.Every.Milliseconds()}
	// Repeated triggers act as retries, so they must not run at the same time.
	if j.OncePerDay || j.DoneFile != "" {
		lock, err := traces.Acquire(ctx, rec.Home, traces.JobLock(j.ID, "once"), 0)
		defer lock.Release()
		if errors.Is(err, traces.ErrHeld) {
			trigger.Skipped = events.ReasonRunning
		} else {
			trigger.Skipped = j.skipReason(ctx, rec.Workspace)
		}
	}
	rec.Record(trigger)
	if trigger.Skipped != "" {
		return nil
	}
	runner := item.NewRunner(rec, rec.Config.Night)
	input := &replay{from: j.Stdin}
	for try := 1; ; try++ {
		it := &item.Item{
			Work: attempt.Work{Source: events.SourceExec, ID: j.ID, Dir: j.Dir, Timeout: j.Timeout},
			Job:  &attempt.Job{Argv: j.Argv, Stdin: input.reader(), Stdout: j.Stdout, Stderr: j.Stderr},
		}
		it.Route(rec.Config, item.Route{})
		runner.Run(ctx, []*item.Item{it}, item.Options{})
		exit := it.Last.Exit
		transient := exit.Status == events.StatusTimeout || exit.Reason == events.ReasonTransient
		if !transient || try > j.Retries || input.lost.Load() {
			return &exit
		}
		waited := clock.Wait(ctx, rec.Clock, time.Duration(try)*j.Backoff)
		if !waited {
			return &exit
		}
	}
}

// skipReason returns why the job need not run, or "".
func (j Job) skipReason(ctx context.Context, w *workspace.Workspace) events.Reason {
	if j.DoneFile != "" {
		// A truncated file means that the run died.
		if content, err := text.ReadFile(j.DoneFile, maxDoneFile); err == nil && json.Valid([]byte(content)) {
			return events.ReasonDoneFile
		}
	}
	for offset := -1; j.OncePerDay && offset <= 1; offset++ {
		if slices.ContainsFunc(w.Decisive(w.Log.Skim(ctx, w.Config.Host, w.Day(offset), events.TypeExit)), func(e events.Event) bool {
			exit, _ := e.Data.(events.Exit)
			// A run counts for the day on which it began. Otherwise one that ends after midnight would skip
			// the next day's.
			began := e.Time.Add(-time.Duration(exit.ElapsedMS) * time.Millisecond).In(w.Config.Zone)
			return exit.Source == events.SourceExec && exit.Item == j.ID && exit.Status == events.StatusSuccess && began.Format(time.DateOnly) == w.Day(0)
		}) {
			return events.ReasonOncePerDay
		}
	}
	return ""
}
