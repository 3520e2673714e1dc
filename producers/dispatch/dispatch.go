// Package dispatch runs the scheduled tasks that are due, and changes the schedule.
//
// The spawn event of an occurrence is synced before its child starts, and only one dispatcher
// works at a time. So nothing runs twice, however the dispatcher is killed.
package dispatch

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/power"
	"nightledger.example/ledger/internal/timetable"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/attempt"
	"nightledger.example/ledger/producers/internal/item"
	"nightledger.example/ledger/projectors/slots"
)

// Report is what a dispatch found. It is what `dispatch --json` prints.
type Report struct {
	Due    []Due           `json:"due"`
	Missed []events.Missed `json:"missed"`
	// Ran holds how each task that was started ended.
	Ran []events.Exit `json:"ran"`
	// Busy means that another dispatcher is at work, and Killswitch that nothing may start.
	Busy       bool         `json:"busy,omitempty"`
	Killswitch bool         `json:"killswitch,omitempty"`
	Snag       *events.Snag `json:"snag,omitempty"`
}

func report(a agenda) Report {
	return Report{Due: append([]Due{}, a.due...), Missed: append([]events.Missed{}, a.missed...), Ran: []events.Exit{}}
}

// Preview returns what a dispatch would do now. It records nothing.
func Preview(ctx context.Context, w *workspace.Workspace) Report {
	t := timetable.Load(ctx, w)
	r := report(plan(t.File, t.Slots, w.Now()))
	r.Killswitch, r.Snag = traces.Stopped(w.Home), t.Snag
	return r
}

// maxQuiet is the longest time for which a dispatch trusts the tick file, in case it is wrong.
const maxQuiet = 6 * time.Hour

// inputsHash hashes everything outside the log that decides when the next task is due.
func inputsHash(w *workspace.Workspace, raw []byte) string {
	return timetable.Hash(slices.Concat(raw, []byte(w.Config.Source.TOML+w.Config.Host+w.Now().Format("-07:00"))))[:32]
}

// Run runs the due tasks one at a time. With nothing due it does not open the log. It calls hung
// from another goroutine if this process stops making progress.
func Run(ctx context.Context, rec *workspace.Recorder, hung func()) Report {
	timetable.EncryptCopies(ctx, rec.Home)
	before := traces.ReadTick(rec.Home, rec.Shifted())
	machine, _ := power.Machine(rec.Now())
	trace := traces.Tick{Time: rec.Now(), AsleepMS: machine.AsleepMS}
	raw, err := timetable.Read(rec.Home)
	if err == nil && before.Seal == inputsHash(rec.Workspace, raw) && !trace.Time.Before(before.Time) && trace.Time.Before(before.Quiet) {
		trace.Quiet, trace.Seal = before.Quiet, before.Seal
	}
	traces.WriteTick(rec.Home, rec.Shifted(), trace)
	if trace.Seal != "" {
		return report(agenda{})
	}
	lock, err := acquireLock(ctx, rec, hung)
	if errors.Is(err, traces.ErrHeld) {
		r := report(agenda{})
		r.Busy = true
		return r
	}
	defer lock.release()
	d := dispatcher{rec: rec, lock: lock, runner: item.NewRunner(rec, rec.Config.Night)}
	r := d.dispatch(ctx)
	// The next dispatch may skip the log only if nothing is left to run or record.
	a := plan(d.table.File, d.table.Slots, rec.Now())
	trace.Time = rec.Now()
	if d.table.Snag == nil && len(a.due)+len(a.missed)+len(a.seen) == 0 {
		trace.Quiet, trace.Seal = trace.Time.Add(maxQuiet), inputsHash(rec.Workspace, d.table.Raw)
		if !a.next.IsZero() && a.next.Before(trace.Quiet) {
			trace.Quiet = a.next
		}
	}
	traces.WriteTick(rec.Home, rec.Shifted(), trace)
	return r
}

type dispatcher struct {
	rec    *workspace.Recorder
	lock   *dispatchLock
	runner *item.Runner
	table  *timetable.Timetable
}

func (d *dispatcher) dispatch(ctx context.Context) Report {
	d.load(ctx)
	observe := d.rec.Observe
	defer func() { d.rec.Observe = observe }()
	d.rec.Observe = func(e events.Event, err error) {
		d.table.Apply(e)
		if observe != nil {
			observe(e, err)
		}
	}
	d.recordCrash()
	a := plan(d.table.File, d.table.Slots, d.rec.Now())
	// Missed occurrences are recorded first, since a new rule replaces the one that they belong
	// to.
	for _, missed := range a.missed {
		d.rec.Record(missed)
	}
	const maxSeenPerEvent = 25 // This many fit, even if each lists every minute of the day.
	for tasks := range slices.Chunk(a.seen, maxSeenPerEvent) {
		d.rec.Record(events.Seen{Number: d.table.Sightings + 1, Tasks: tasks, Since: events.At(a.since)})
	}
	r := report(a)
	r.Snag = d.table.Snag
	if len(a.due) > 0 {
		release, _ := power.KeepAwake("Nightledger is running scheduled tasks")
		defer release()
	}
	for _, due := range a.due {
		due, ok := d.stillDue(ctx, due)
		if !ok {
			continue
		}
		if exit := d.run(ctx, due); exit != nil {
			r.Ran = append(r.Ran, *exit)
		}
	}
	r.Killswitch = traces.Stopped(d.rec.Home)
	return r
}

// stillDue reports whether an occurrence should still run after the tasks before it, and returns
// it with the task's current settings. A changed rule is left to the next dispatch.
func (d *dispatcher) stillDue(ctx context.Context, due Due) (Due, bool) {
	if raw, _ := timetable.Read(d.rec.Home); !bytes.Equal(raw, d.table.Raw) {
		d.load(ctx)
	}
	for _, task := range d.table.File.Tasks {
		if task.ID == due.ID && task.Enabled && task.Rule.String() == due.task.Rule.String() {
			due.task = task
			return due, true
		}
	}
	return due, false
}

// load accepts the current schedule.json. If it cannot, it records the reason once a night.
func (d *dispatcher) load(ctx context.Context) {
	defer timetable.Lock(ctx, d.rec.Home).Release()
	d.table = timetable.Load(ctx, d.rec.Workspace)
	if d.table.Snag == nil {
		d.table.Accept(ctx, d.rec, d.table.Raw, d.table.File, "edit")
		return
	}
	snag := d.rec.Event(*d.table.Snag).Data
	recorded := d.rec.Decisive(d.rec.Log.Skim(ctx, d.rec.Config.Host, d.rec.NightName, events.TypeSnag))
	if !slices.ContainsFunc(recorded, func(e events.Event) bool { return e.Data.Type() == events.TypeSnag && e.Data == snag }) {
		d.rec.Record(snag)
	}
}

// recordCrash records an exit for each attempt that a dead dispatcher left open.
func (d *dispatcher) recordCrash() {
	for id, task := range d.table.Tasks {
		if open := task.Latest; open.State == slots.Running {
			exit := attempt.Killed(events.Spawn{Source: events.SourceSchedule, Item: id, Attempt: open.Attempt, Agent: open.Agent, Slot: &open.Occurrence})
			exit.Detail = d.rec.Config.Lang.F("its dispatcher died", "ディスパッチャーが異常終了しました")
			d.rec.Record(exit)
		}
	}
}
