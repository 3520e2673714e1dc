// Package launcher starts a night, and leaves a trace of each step before it can
// fail: the lock, the killswitch, the settings. It then watches the batch.
package launcher

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/batch"
)

// Launch is a run of the night.
type Launch struct {
	Home            home.Dir
	Clock           clock.Clock
	Redo, Scheduled bool
	// Only is as in [batch.Request].
	Only string
	// Flags applies the command line to the settings.
	Flags func(*config.Night)
	// Batch is the command that serves a batch.
	Batch []string
	// Opened is called once the settings are read, and returns the observer of the
	// run's events.
	Opened func(*workspace.Workspace) func(events.Event, error)
	// NotDue, if set, is called in place of Report for a night that is off.
	NotDue func(*workspace.Workspace, events.Off)
	// Meanwhile, if set, runs beside the batch. The launcher waits for it before the report.
	Meanwhile func(*workspace.Workspace)
	// Report concludes the night. It is not called if another run has the lock, or
	// if night.enabled is false.
	Report func(*workspace.Recorder)
}

// Run runs the night and returns the exit code: 0 when the batch ended or was cut,
// whatever its items did; 2 for bad settings; 1 for any other abort or an interruption.
func (l Launch) Run(ctx context.Context) (code int) {
	r := &run{Launch: l, id: events.NewID(), began: l.Clock.Now()}
	_ = l.Home.Make()
	r.traceErr = traces.Append(l.Home, traces.Line{
		Time: r.began, Phase: events.PhaseStart, Text: fmt.Sprintf("pid %d", os.Getpid()), Run: r.id, Shifted: clock.Shifted(l.Clock),
	})
	w := workspace.Open(l.Home, l.Clock)
	defer w.Close()
	w.Hurried = true
	r.request = batch.Request{Settings: w.Config.Night, Redo: l.Redo, Scheduled: l.Scheduled, Only: l.Only, Began: r.began}
	l.Flags(&r.request.Settings)
	night, deadline := r.request.Times(w)
	r.rec, r.deadline = &workspace.Recorder{Workspace: w, NightName: night, Run: r.id, Observe: r.tracing(l.Opened(w))}, deadline
	if !w.Config.Night.Enabled && w.Broken == nil {
		r.trace(events.PhaseExit, "", "0 night.enabled is false")
		return 0
	}
	// A person may run a night on a day off, but not during a pause.
	if off := w.Off(night); off != nil && w.Broken == nil && (l.Scheduled || off.Reason == events.ReasonPaused) {
		r.trace(events.PhaseExit, "", "0 "+string(off.Reason))
		if l.NotDue != nil {
			l.NotDue(w, *off)
		}
		return 0
	}
	// This read opens the store, which the batch would otherwise wait for.
	r.background.Go(func() { w.Log.Skim(ctx, w.Config.Host, night, events.TypeBoot) })
	code, abort := r.runBatch(ctx)
	if abort != nil {
		r.rec.Record(*abort)
		code = 1
		if abort.Reason == events.ReasonSettings {
			code = 2
		}
	}
	r.exit(ctx, code)
	r.lock.Release()
	r.background.Wait()
	if abort == nil || abort.Reason != events.ReasonLock {
		l.Report(r.rec)
	}
	return code
}

type run struct {
	Launch
	id              string
	began, deadline time.Time
	request         batch.Request
	rec             *workspace.Recorder
	lock            *traces.RunLock
	traceErr        error
	background      sync.WaitGroup
}

func aborted(reason events.Reason, subject, detail string) *events.Boot {
	return &events.Boot{Phase: events.PhaseAbort, Reason: reason, Subject: subject, Detail: detail}
}

// runBatch runs the batch. It turns a panic in the launcher into an abort, which is reported.
func (r *run) runBatch(ctx context.Context) (code int, abort *events.Boot) {
	defer func() {
		if fault := recover(); fault != nil {
			abort = aborted(events.ReasonError, "ledger", fmt.Sprint(fault))
		}
	}()
	if abort := r.preflight(ctx); abort != nil {
		return 0, abort
	}
	if r.Meanwhile != nil {
		r.background.Go(func() { r.Meanwhile(r.rec.Workspace) })
	}
	if !batch.Supervise(ctx, r.rec, r.Batch, r.request) {
		return 1, nil
	}
	return 0, nil
}

// preflight does all that comes before the batch, and returns the abort if the run may not start.
func (r *run) preflight(ctx context.Context) *events.Boot {
	if abort := r.takeLock(ctx); abort != nil {
		return abort
	}
	// An agent of a killed run may still be writing where this run will work.
	proc.EndOrphans(r.Home)
	if r.traceErr != nil {
		r.warn(events.ReasonTrace, r.Home.BootLog(), r.traceErr.Error())
	}
	if traces.Stopped(r.Home) {
		return aborted(events.ReasonKillswitch, r.Home.Killswitch(), "")
	}
	if r.rec.Broken != nil {
		return aborted(events.ReasonSettings, "", r.rec.Broken.Error())
	}
	for _, warning := range r.rec.Config.Warnings {
		r.warn(events.ReasonSettings, "", warning)
	}
	return r.request.Obstacle()
}

// takeLock records the start, once it is known whether this run holds the lock. A
// scheduled run waits, up to its deadline, for the run of an earlier night to end.
func (r *run) takeLock(ctx context.Context) *events.Boot {
	holder := events.Lock{PID: os.Getpid(), StartedAt: events.At(r.began.In(r.rec.Config.Zone)), Run: r.id, Night: r.rec.NightName}
	var err error
	r.lock, err = traces.LockRun(ctx, r.Home, holder)
	r.rec.Record(events.Boot{Phase: events.PhaseStart, PID: os.Getpid(), Scheduled: r.Scheduled})
	for errors.Is(err, traces.ErrHeld) {
		if other := traces.ReadRunLock(r.Home); other != nil && other.Held {
			waits := r.Scheduled && other.Night < r.rec.NightName && r.rec.Now().Before(r.deadline) && !traces.Stopped(r.Home)
			if !waits || !clock.Wait(ctx, r.Clock, time.Second) {
				return aborted(events.ReasonLock, r.Home.RunLock(), fmt.Sprintf("pid %d, %s", other.PID, other.StartedAt.Format("2006-01-02 15:04")))
			}
		} else if ctx.Err() != nil {
			return aborted(events.ReasonSignal, "", "")
		}
		r.lock, err = traces.LockRun(ctx, r.Home, holder)
	}
	// Without a lock the night still runs: two runs at once do less harm than none.
	if err != nil {
		r.warn(events.ReasonTrace, r.Home.RunLock(), err.Error())
	}
	return nil
}

func (r *run) warn(reason events.Reason, subject, detail string) {
	r.rec.Record(events.Boot{Phase: events.PhaseWarn, Reason: reason, Subject: subject, Detail: detail})
}

// tracing puts each warning and abort, the batch's too, in boot.log.
func (r *run) tracing(next func(events.Event, error)) func(events.Event, error) {
	return func(e events.Event, err error) {
		if boot, ok := e.Data.(events.Boot); ok && (boot.Phase == events.PhaseWarn || boot.Phase == events.PhaseAbort) {
			r.trace(boot.Phase, boot.Reason, strings.TrimSpace(string(boot.Reason)+": "+strings.TrimSpace(boot.Subject+" "+boot.Detail)))
		}
		next(e, err)
	}
}

func (r *run) trace(phase events.Phase, reason events.Reason, text string) {
	// If boot.log cannot be written, the warning about its first line has said so.
	_ = traces.Append(r.Home, traces.Line{
		Time: r.Clock.Now(), Phase: phase, Text: r.rec.Masker.Text(text), Reason: reason, Run: r.id, Night: r.rec.NightName, Shifted: r.rec.Shifted(),
	})
}

func (r *run) exit(ctx context.Context, code int) {
	elapsed := max(0, r.Clock.Now().Sub(r.began))
	r.rec.Record(events.Boot{Phase: events.PhaseExit, Code: &code, ElapsedMS: new(elapsed.Milliseconds())})
	// Events that exist only in memory die with this process; the morning must know.
	if err, _ := r.rec.Log.Health(); err != nil {
		for _, e := range r.rec.Night(context.WithoutCancel(ctx), r.rec.NightName) {
			if loss, ok := e.Data.(events.Loss); ok && loss.Unwritten {
				r.trace(events.PhaseWarn, events.ReasonUnrecorded, "events were not recorded: "+loss.Detail)
			}
		}
	}
	r.trace(events.PhaseExit, "", fmt.Sprintf("%d after %s", code, elapsed.Round(time.Second)))
}
