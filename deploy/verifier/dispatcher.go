package verifier

import (
	"context"
	"slices"
	"strconv"
	"time"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/power"
	"nightledger.example/ledger/internal/timetable"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/slots"
)

// maxTickGap is the awake time without a dispatch after which the dispatcher counts as stopped. It
// is three ticks.
const maxTickGap = 90 * time.Minute

// lookAtSchedule returns nil for a home without a schedule. Dead lists the tasks whose dispatcher died.
func lookAtSchedule(ctx context.Context, w *workspace.Workspace, probe events.Probe) (found *events.Dispatcher, dead []string) {
	if !timetable.Used(w.Home) {
		return nil, nil
	}
	table, now := timetable.Look(ctx, w), w.Now()
	found = &events.Dispatcher{Requests: len(table.Requests), NewRequests: newRequests(ctx, w, table.Requests)}
	if table.Snag != nil {
		found.Snags = append(found.Snags, *table.Snag)
	}
	if holder := traces.HolderOf(w.Home, traces.Dispatcher); table.Busy && holder.Hung(now, w.Shifted()) {
		found.Snags = append(found.Snags, events.Snag{Reason: events.ReasonStalled, Subject: strconv.Itoa(holder.PID)})
	}
	enabled := false
	for _, task := range table.File.Tasks {
		enabled = enabled || task.Enabled
		switch latest := table.Tasks[task.ID].Latest; {
		case latest.State == slots.Running && !table.Busy:
			dead = append(dead, task.ID)
		case !task.Enabled:
		case latest.At.After(now.Add(slots.FarAhead)):
			found.Ahead = append(found.Ahead, events.Missed{Item: task.ID, First: latest.At, Last: latest.At})
		case latest.State == slots.Deferred && !latest.At.Before(table.Tasks[task.ID].Since):
			found.Waiting = append(found.Waiting, events.Deferred{Source: events.SourceSchedule, Item: task.ID, Agent: latest.Agent, Reason: latest.Reason, Slot: &latest.Occurrence})
		}
	}
	found.Held = enabled && probe.Killswitch != ""
	d := probe.Deployment
	if enabled && !table.Busy && d != nil && slices.ContainsFunc(d.Entries, func(e events.Entry) bool { return e.Job == events.JobDispatch }) {
		tick := traces.ReadTick(w.Home, w.Shifted())
		found.Silent = power.CountsSleep() && awakeSinceTick(tick, probe, now) > maxTickGap
		if found.Silent && !tick.Time.IsZero() {
			found.LastTick = new(events.At(tick.Time.In(now.Location())))
		}
	}
	return found, dead
}

// awakeSinceTick is how long the machine has been awake since the last tick, or else the install.
func awakeSinceTick(tick traces.Tick, probe events.Probe, now time.Time) time.Duration {
	since := tick.Time
	if since.Before(probe.Deployment.Since.Time) {
		since, tick.AsleepMS = probe.Deployment.Since.Time, 0
	}
	m := probe.Machine
	if m == nil {
		return now.Sub(since)
	}
	if since.Before(m.Booted.Time) {
		since, tick.AsleepMS = m.Booted.Time, 0
	}
	return now.Sub(since) - time.Duration(m.AsleepMS-tick.AsleepMS)*time.Millisecond
}

// Unwatched reports whether the verifier's scheduler entry is out of order and the latest ended
// night has no probe that says so. The dispatcher must then report it, since the verifier will not
// run.
func Unwatched(ctx context.Context, w *workspace.Workspace) (night string, unreported bool) {
	installed, _ := deploy.Load(w.Home)
	if installed == nil {
		return "", false
	}
	standing := installed.Verifier(ctx, w)
	if standing == events.StandingOK || standing == events.StandingUnknown {
		return "", false
	}
	night = w.Config.Nights().Ended(w.Now()).Name
	reported := false
	for _, e := range w.Decisive(w.Log.Skim(ctx, w.Config.Host, night, events.TypeProbe)) {
		if probe, ok := e.Data.(events.Probe); ok && probe.Deployment != nil {
			reported = slices.ContainsFunc(probe.Deployment.Entries, func(entry events.Entry) bool {
				return entry.Job == events.JobVerify && entry.Standing == standing && !entry.Repaired
			})
		}
	}
	return night, !reported
}
