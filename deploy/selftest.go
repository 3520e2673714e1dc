package deploy

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"nightledger.example/ledger/deploy/internal/scheduler"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/workspace"
)

// The steps of a self-test.
const (
	StepRegister = "register"
	StepCompare  = "compare"
	StepFire     = "fire"
	StepRead     = "read"
	StepRemove   = "remove"
)

// firingTimeout allows for cron, which fires at the next whole minute.
const firingTimeout = 130 * time.Second

// AccessCommand is the hidden subcommand of `ledger deploy` that the self-test's entry runs.
// It reads the night's files with the rights that the scheduler gives.
const AccessCommand = "check-access"

// SelfTest registers, compares, fires, reads and removes a scratch entry in the real
// scheduler, and reports each step as it ends. The entry is removed whatever fails.
func (d *Description) SelfTest(ctx context.Context, w *workspace.Workspace, report func(step string, err error)) {
	// Schedule it hours ahead, so that only this test starts it.
	j := job{Name: selfTestJob, Args: []string{"help"}, At: timeOfDay(clock.System{}.Now().Add(12 * time.Hour))}
	j.Form = form
	// Another installed build may lack the command.
	if SameFile(Self(), d.Binary) {
		j.Args = []string{"deploy", AccessCommand}
	}
	s := d.scheduler()
	if d.Scheduler == Cron {
		j.EveryMinutes = 1
	}
	entry := d.entry(j)
	entry.Wake = true
	removeFiles := func() {
		for _, ending := range []string{".fired", ".code", ".log"} {
			_ = os.Remove(d.Home.Deploy(j.Name + ending))
		}
	}
	standing := func(ctx context.Context, want events.Standing) (events.Entry, error) {
		found, err := s.Inspect(ctx, entry, time.Time{}, time.Time{})
		if err == nil && found.Standing != want {
			err = fmt.Errorf("it reads back as %s %s", found.Standing, found.Detail)
		}
		return found, err
	}
	defer func() {
		cleanupCtx := context.WithoutCancel(ctx)
		err := s.Remove(cleanupCtx, entry.Name)
		_ = os.Remove(entry.Wrapper)
		if err == nil {
			_, err = standing(cleanupCtx, events.StandingMissing)
		}
		removeFiles()
		report(StepRemove, err)
	}()
	removeFiles()
	err := d.writeJob(ctx, j, false)
	if err == nil {
		err = s.Install(ctx, entry)
	}
	report(StepRegister, err)
	if err != nil {
		return
	}
	_, err = standing(ctx, events.StandingOK)
	report(StepCompare, err)
	if err = s.Fire(ctx, entry); err == nil || errors.Is(err, scheduler.ErrCannotFire) {
		err = d.await(ctx, w, j.Name)
	}
	report(StepFire, err)
	if err != nil {
		return
	}
	found, err := s.Inspect(ctx, entry, time.Time{}, time.Time{})
	if err == nil && found.LastRun == nil && (d.Scheduler == Windows || d.Scheduler == Systemd) {
		err = errors.New("the scheduler shows no last run")
	}
	report(StepRead, err)
}

// await waits for a job's wrapper to end.
func (d *Description) await(ctx context.Context, w *workspace.Workspace, job string) error {
	for meter := clock.NewMeter(w.Clock); meter.Elapsed() < firingTimeout; meter.Tick() {
		waited := clock.Wait(ctx, w.Clock, clock.Poll)
		if !waited {
			break
		}
		if _, code := d.lastFiring(w, job); code != nil && *code != 0 {
			return fmt.Errorf("it fired, and ended with code %d: %s", *code, d.outputHead(job))
		} else if code != nil {
			return nil
		}
	}
	return errors.New("it did not fire; check that the scheduler is running")
}
