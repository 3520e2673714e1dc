package app

import (
	"context"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/delegate"
	"nightledger.example/ledger/projectors/timeline"
	"nightledger.example/ledger/projectors/verdict"
)

// NightReport is all that a page shows of a night.
type NightReport struct {
	JudgedNight
	// Runs is the timeline of Items, and Others that of Jobs: the tasks, jobs and delegations.
	Runs, Others timeline.Timeline
	Items, Jobs  []*Work
	// Prepare is what the prepare steps of each run printed.
	Prepare []workspace.Stream
	// NoOutput says why the attempts' output is missing, if it is.
	NoOutput string
	// Warnings may come with an error.
	Warnings []string
}

// Report returns the night that `ledger report` writes. It records nothing.
func Report(ctx context.Context, w *workspace.Workspace, o NightOptions) (NightReport, error) {
	found, err := Night(ctx, w, o)
	host, night := o.Host, o.Night
	if err == nil {
		host, night = found.Events[0].Host, found.Events[0].Night
	}
	if o.From == "" && (host == "" || host == w.Config.Host || w.Log.Shared()) {
		// A night that was missed has a verdict, and no events.
		if h, unknown := OpenHost(ctx, w, host); unknown == nil {
			if report, ok := h.Night(ctx, night); ok {
				return report, nil
			}
		}
	}
	if err != nil {
		return NightReport{Warnings: found.Warnings}, err
	}
	// The events are from an export, or were imported, so this machine knows nothing more of them.
	judged := JudgedNight{Host: host, Night: night, State: NightJudged}
	judged.Verdict, judged.Events = verdict.Current(found.Events, w.Now())
	if isToCome(w, night, found.Events) {
		judged.State = NightToCome
	}
	report := newNightReport(w, judged, judged.Events, func(_ events.Event, guess bool) bool { return guess })
	report.Warnings = found.Warnings
	if o.From == "" {
		report.readFates(ctx, w)
		return report, nil
	}
	return report, report.readFatesIn(o.From)
}

// Night returns a night's report. It reports false if the night has neither an event nor a verdict.
func (h *HostNights) Night(ctx context.Context, night string) (NightReport, bool) {
	judged, ok := h.judge(ctx, night)
	if !ok {
		return NightReport{}, false
	}
	judged.readAnswers(ctx, h.w, func() []string { return h.w.Log.Nights(ctx, h.Name(), events.TypeAnswer) })
	report := newNightReport(h.w, judged, slices.Concat(judged.Events, h.lateExits(ctx, judged)), h.liveness(judged))
	report.readFates(ctx, h.w)
	if h.other == nil {
		report.settleFates(ctx, h.w)
		report.readFiles(ctx, h.w)
	}
	return report, true
}

// Tonight returns the night that is running, or else the latest that was due. It stays so until the next
// one starts. Coming is that next night, if tasks or other work have been recorded in it.
func (h *HostNights) Tonight(ctx context.Context) (latest, coming *NightReport) {
	name := h.latestName(ctx)
	if report, ok := h.Night(ctx, name); ok {
		latest = &report
	}
	if next := h.w.Tonight(); next > name {
		if report, ok := h.Night(ctx, next); ok {
			coming = &report
		}
	}
	if latest == nil {
		return coming, nil
	}
	return latest, coming
}

// lateExits returns the exits of the night's jobs that ended in the night after it.
func (h *HostNights) lateExits(ctx context.Context, n JudgedNight) []events.Event {
	open := map[string]bool{}
	for _, e := range n.Events {
		if spawn, ok := e.Data.(events.Spawn); ok && spawn.Source != events.SourceNight {
			open[spawn.Attempt] = true
		} else if exit, ok := e.Data.(events.Exit); ok {
			delete(open, exit.Attempt)
		}
	}
	if len(open) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(h.w.Log.Skim(ctx, n.Host, addNights(n.Night, 1), events.TypeExit)), func(e events.Event) bool {
		exit, _ := e.Data.(events.Exit)
		return !open[exit.Attempt]
	})
}

// liveness tells running work from dead work by its locks, or on another host by the verdict.
func (h *HostNights) liveness(n JudgedNight) timeline.Liveness {
	dir, lock := h.w.Home, runningLock(h.w)
	lastStart := map[string]string{}
	for _, e := range n.Events {
		if spawn, ok := e.Data.(events.Spawn); ok && spawn.Source == events.SourceExec {
			lastStart[spawn.Item] = spawn.Attempt
		}
	}
	return func(e events.Event, guess bool) bool {
		spawn, _ := e.Data.(events.Spawn)
		switch {
		case h.other != nil && spawn.Source != events.SourceNight:
			return guess
		case spawn.Source == events.SourceExec:
			return guess && lastStart[spawn.Item] == spawn.Attempt && traces.JobRunning(dir, spawn.Item)
		case spawn.Source == events.SourceSchedule:
			return guess && traces.Held(dir, traces.Dispatcher)
		// The reviewer of a task runs under the dispatcher.
		case spawn.Source == events.SourceReview && guess && traces.Held(dir, traces.Dispatcher):
			return true
		case spawn.Source == events.SourceDelegate:
			return delegate.Running(dir, e.Run)
		}
		return h.other == nil && lock != nil && lock.Run == e.Run || guess && n.Verdict.Code == events.CodeStillRunning
	}
}
