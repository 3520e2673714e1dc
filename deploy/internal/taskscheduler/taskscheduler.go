// Package taskscheduler keeps entries in Windows' Task Scheduler, as tasks of the root
// folder that run while their user is signed in.
//
// It uses COM and reads the event log as XML, so nothing depends on a language or a code page.
// Only those calls need Windows. The code that defines a task and interprets the answers runs on
// every system.
package taskscheduler

import (
	"context"
	"errors"
	"fmt"
	"time"

	"nightledger.example/ledger/deploy/internal/scheduler"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
)

// service is the set of Windows calls. A missing task gives errNoTask.
type service interface {
	register(ctx context.Context, name, xml string) error
	read(ctx context.Context, name string) (state, error)
	run(ctx context.Context, name string) error
	remove(ctx context.Context, name string) error
	// events returns up to limit records of the log, oldest first, or fails if it is off.
	events(ctx context.Context, query string, limit int) ([]string, error)
}

var errNoTask = errors.New("there is no such task")

type tasks struct {
	service service
	// headless is whether conhost.exe can run a program without a window.
	headless bool
	// now ignores LEDGER_NOW, since Task Scheduler uses the system's clock and zone.
	now func() time.Time
}

// New returns the user's Task Scheduler. Off Windows it can only render.
func New() scheduler.Scheduler { return tasks{system{}, hasHeadless(), clock.System{}.Now} }

func (tasks) KnowsZones() bool { return false }

// Render uses a fixed start date. Install uses the next date on which the task is due.
func (t tasks) Render(e scheduler.Entry) ([]scheduler.File, error) {
	text, err := t.define(e, time.Date(2025, 12, 31, 23, 59, 0, 0, time.UTC))
	if err != nil {
		return nil, err
	}
	return []scheduler.File{{Name: e.Name + ".xml", Text: text}}, nil
}

func (t tasks) Install(ctx context.Context, e scheduler.Entry) error {
	text, err := t.define(e, t.now())
	if err != nil {
		return err
	}
	return taskError("register", e.Name, t.service.register(ctx, e.Name, text))
}

func (t tasks) Inspect(ctx context.Context, e scheduler.Entry, from, to time.Time) (events.Entry, error) {
	now := t.now()
	found := events.Entry{Name: e.Name, Standing: events.StandingUnknown}
	want, err := t.describe(e, now)
	if err != nil {
		return found, err
	}
	switch got, err := t.service.read(ctx, e.Name); {
	case errors.Is(err, errNoTask):
		found.Standing = events.StandingMissing
	case err != nil:
		return found, taskError("read", e.Name, err)
	default:
		stored, err := parse(got.xml)
		if err != nil {
			return found, taskError("read", e.Name, err)
		}
		stored.Settings.Enabled = stored.Settings.Enabled && got.enabled
		found.Standing, found.Detail = compare(stored, want, now)
		found.LastRun, found.LastResult = got.last(now.Location())
	}
	if to.After(from) {
		found.Starts, found.Hindrances = t.history(ctx, e.Name, from, to)
	}
	return found, nil
}

func (t tasks) Fire(ctx context.Context, e scheduler.Entry) error {
	return taskError("start", e.Name, t.service.run(ctx, e.Name))
}

func (t tasks) Remove(ctx context.Context, name string) error {
	if err := t.service.remove(ctx, name); !errors.Is(err, errNoTask) {
		return taskError("remove", name, err)
	}
	return nil
}

func taskError(verb, name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s the task %s: %w", verb, name, err)
}
