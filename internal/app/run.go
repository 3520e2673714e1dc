package app

import (
	"cmp"
	"context"
	"io"
	"os"
	"sync"
	"time"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/deploy/verifier"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/power"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/producers/batch"
	"nightledger.example/ledger/producers/launcher"
)

// BatchCommand is the hidden command that calls [ServeBatch].
const BatchCommand = "internal-batch"

// longestPlanning is how long other work waits for a night's plan.
const longestPlanning = 250 * time.Millisecond

// RunOptions says which home to run, and how to follow the run.
type RunOptions struct {
	BatchOptions
	// Run opens the home itself, because it leaves a trace before it reads the settings.
	Home  home.Dir
	Clock clock.Clock
	// Opened is called once the settings are read, and returns the observer of the run's events.
	Opened func(*workspace.Workspace) Observer
	// NotDue, if set, is called for a night that night.days or a pause leaves out.
	NotDue func(*workspace.Workspace, events.Off)
	// Finished is called once the verdict has been sent. It is not called if another run has the
	// lock, or if the night is off.
	Finished func(*workspace.Workspace, FinishedNight)
}

// RunResult is the result of [Run].
type RunResult struct {
	// Code is the exit code of `ledger run`.
	Code int
	// Finished means that RunOptions.Finished was called.
	Finished bool
}

// Run works through the TODO file until the deadline, and then calls [FinishNight]. The batch runs
// in a child process. Run changes the garbage collector's setting, so it should have a process to itself.
func Run(ctx context.Context, o RunOptions) (result RunResult) {
	limitGarbage()
	// Work that the first item does not need waits until the night is planned, and so leaves the processor to that.
	planning, planned := context.WithTimeout(context.WithoutCancel(ctx), longestPlanning)
	// If the system refuses to stay awake, the night still runs, and any sleep is recorded.
	release := func() {}
	var asking sync.WaitGroup
	asking.Go(func() {
		<-planning.Done()
		if granted, err := power.KeepAwake("Nightledger is running a night"); err == nil {
			release = granted
		}
	})
	defer func() {
		planned()
		asking.Wait()
		release()
	}()
	self, _ := os.Executable()
	launch := launcher.Launch{
		Home: o.Home, Clock: o.Clock, Redo: o.Redo, Scheduled: o.Scheduled, Only: o.Only, Flags: o.apply, NotDue: o.NotDue,
		Batch: []string{cmp.Or(self, os.Args[0]), BatchCommand},
		Opened: func(w *workspace.Workspace) Observer {
			observe := o.Opened(w)
			verifier.Announce(ctx, w)
			return func(e events.Event, err error) {
				if e.Data.Type() == events.TypeManifest {
					planned()
				}
				observe(e, err)
			}
		},
		Meanwhile: func(w *workspace.Workspace) {
			<-planning.Done()
			pruneOutput(ctx, w)
		},
		Report: func(rec *workspace.Recorder) {
			// The message goes first, because a terminal can block. An interruption is reported too.
			finished := FinishNight(context.WithoutCancel(ctx), rec)
			result.Finished = true
			o.Finished(rec.Workspace, finished)
			rec.RenewCheckpoints(ctx)
		},
	}
	result.Code = launch.Run(ctx)
	return result
}

// ServeBatch is the child process of [Run]. It reads its job from in, and writes its events to out.
// It finishes the night itself only if the launcher has died.
func ServeBatch(ctx context.Context, c clock.Clock, in io.Reader, out io.Writer) error {
	limitGarbage()
	return batch.Serve(ctx, c, in, out, func(rec *workspace.Recorder) { FinishNight(context.WithoutCancel(ctx), rec) })
}

// FinishedNight is the result of [FinishNight].
type FinishedNight struct {
	Report wording.Report
	// Decisions are the notifier's events.
	Decisions []events.Event
}

// FinishNight posts what the forges are owed, records and sends the verdict of a run's night, and cleans up.
func FinishNight(ctx context.Context, rec *workspace.Recorder) FinishedNight {
	var views sync.WaitGroup
	defer views.Wait()
	views.Go(func() { refreshLimitViews(ctx, rec.Workspace) })
	exchangeForVerdict(ctx, rec, PostOwed)
	verdict := verifier.Conclude(ctx, rec, verifier.Findings{})
	decisions, _ := notifier.Flush(ctx, rec.Workspace, rec.Run)
	prune(ctx, rec.Workspace)
	_ = deploy.Renew(rec.Home) // The verifier's wrapper tries again.
	return FinishedNight{linkedReport(rec.Workspace, rec.NightName, verdict), decisions}
}
