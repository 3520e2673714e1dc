package verifier

import (
	"context"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/sys/power"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier"
)

const traceLines = 20

// takeProbe observes the state outside the log. Call it after reading the night's events, so that every run
// among them had taken its lock before the lock is checked.
func takeProbe(ctx context.Context, w *workspace.Workspace, name string, read []events.Event, seen *entries) events.Probe {
	due, _ := w.Config.Nights().Named(name)
	probe := events.Probe{
		Start:    events.At(due.Start),
		Disabled: !w.Config.Night.Enabled,
		Off:      w.Off(name),
		Lock:     traces.ReadRunLock(w.Home),
		Trace:    trace(w, due),
	}
	// The entries are taken as they were before their repair.
	if seen == nil {
		seen = lookAtEntries(ctx, w, name)
	}
	probe.Deployment = seen.deployment
	probe.Undescribed = seen.undescribed
	probe.Dead = deadJobs(ctx, w, name, read)
	// The machine's boot time is meaningless on a shifted clock.
	if machine, known := power.Machine(w.Now()); known && !w.Shifted() {
		probe.Machine = &machine
	}
	// A loss that a read reports may not be in the log when the night is replayed.
	for _, e := range read {
		if e.Data.Type() != events.TypeLoss {
			probe.After = e.ID
		}
	}
	if traces.Stopped(w.Home) {
		probe.Killswitch = w.Home.Killswitch()
	}
	var dead []string
	probe.Dispatcher, dead = lookAtSchedule(ctx, w, probe)
	probe.Dead = append(probe.Dead, dead...)
	probe.Heartbeat = notifier.HeartbeatError(ctx, w)
	if w.Broken != nil {
		probe.Settings = w.Broken.Error()
	}
	if err, _ := w.Log.Health(); err != nil {
		probe.Journal = err.Error()
	}
	return probe
}

// trace returns the end of what boot.log holds for a night. A line that names no
// night belongs to the one that holds its time.
func trace(w *workspace.Workspace, n calendar.Night) (lines []events.TraceLine) {
	for _, line := range traces.Read(w.Home) {
		// A wrapper runs only for the scheduler, and so for the latest start.
		if line.Reason == events.ReasonWrapper {
			line.Night = w.Config.Nights().Started(line.Time.Add(calendar.Early)).Name
		}
		within := line.Night == "" && !line.Time.Before(n.Begin) && line.Time.Before(n.End)
		if (line.Night == n.Name || within) && (w.Shifted() || !line.Shifted) {
			kept := events.TraceLine{Phase: line.Phase, Reason: line.Reason, Code: line.Code()}
			line.Reason, line.Run, line.Night, line.Shifted = "", "", "", false
			line.Time = line.Time.In(w.Config.Zone)
			kept.Text = line.String()
			lines = append(lines, kept)
		}
	}
	return lines[max(0, len(lines)-traceLines):]
}
