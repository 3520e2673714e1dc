package verifier

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/verdict"
)

// maxLookBack bounds the search in nights, for a clock that was far off at the install.
const maxLookBack = 400

// lookBack adds to found the earlier nights that no verdict has reported, as after a power loss.
// It stops at the last night with a verdict, since that verdict covered the nights before it.
//
// A run that ended badly always counts. A night without a run, and a failed job, count only
// while scheduler entries were installed, since otherwise no verdict was expected.
func lookBack(ctx context.Context, w *workspace.Workspace, judged calendar.Night, found *events.Deployment) {
	expected := w.Config.Night.Enabled && slices.ContainsFunc(found.Entries, func(e events.Entry) bool { return e.Job == events.JobNight })
	hasJournal := journalIndex(w)
	night := judged
	for i := range maxLookBack {
		night = w.Config.Nights().Started(night.Start.Add(-time.Second))
		installed := found.Scheduler != "" && night.End.After(found.Since.Time)
		// The night before usually has a verdict, so it is read without listing the journals.
		if i > 0 && !installed && !hasJournal(night.Name) {
			continue
		}
		last, since := sinceLastVerdict(ctx, w, night.Name)
		ran := last != nil && last.Code == events.CodeStillRunning ||
			slices.ContainsFunc(since, func(e events.Event) bool { return e.Data.Type() == events.TypeBoot })
		untold := events.Untold{Night: night.Name}
		if installed {
			untold.Jobs = failedJobs(since, w.Now())
		}
		if ran {
			untold.Code = badEnding(ctx, w, night)
		}
		if untold.Code == "" && len(untold.Jobs) > 0 {
			untold.Code = events.CodeAttention
		}
		if untold.Code != "" {
			found.Untold = slices.Insert(found.Untold, 0, untold)
		}
		if last != nil {
			break
		}
		if !ran && expected && w.Off(night.Name) == nil && !night.Start.Before(found.Since.Time) && (found.Retimed == nil || !night.Start.Before(found.Retimed.Time)) {
			found.Missed = slices.Insert(found.Missed, 0, night.Name)
		}
	}
	dropReported(ctx, w, judged.Name, found)
}

// journalIndex returns a function that reports whether a night of this host has a journal.
// It lists the journals on first use.
func journalIndex(w *workspace.Workspace) func(night string) bool {
	sizes := sync.OnceValue(func() []store.Size { return w.Log.Sizes(w.Config.Host) })
	return func(night string) bool {
		_, found := slices.BinarySearchFunc(sizes(), night, func(s store.Size, night string) int { return strings.Compare(s.Night, night) })
		return found
	}
}

// sinceLastVerdict returns a night's last verdict, or nil, and the events that follow it.
func sinceLastVerdict(ctx context.Context, w *workspace.Workspace, night string) (*events.Verdict, []events.Event) {
	all := w.Decisive(w.Log.Skim(ctx, w.Config.Host, night, events.TypeVerdict, events.TypeBoot, events.TypeExit, events.TypeMissed))
	for i, e := range slices.Backward(all) {
		if v, own := e.OwnVerdict(); own {
			return &v, all[i+1:]
		}
	}
	return nil, all
}

// failedJobs lists the jobs and tasks that failed or were missed in some events.
func failedJobs(all []events.Event, now time.Time) (jobs []string) {
	for _, note := range verdict.Judge(all, now).Evidence {
		if note.Topic == events.TopicJobFailed || note.Topic == events.TopicJobMissed {
			jobs = append(jobs, note.Subject)
		}
	}
	slices.Sort(jobs)
	return slices.Compact(jobs)
}

// badEnding returns the code of a night whose run ended badly, or else "". It judges with
// the present run lock, since a run that died an hour ago still looks alive in the log.
func badEnding(ctx context.Context, w *workspace.Workspace, night calendar.Night) events.Code {
	all := w.Night(ctx, night.Name)
	probe := events.Probe{Start: events.At(night.Start), Lock: traces.ReadRunLock(w.Home), Trace: trace(w, night)}
	for _, e := range all {
		if e.Data.Type() != events.TypeLoss {
			probe.After = e.ID
		}
	}
	// A run that ended before the lock was read must not count as dead, so the night is read again.
	v := verdict.Judge(append(w.Night(ctx, night.Name), w.Recorder(night.Name).Event(probe)), w.Now())
	if v.Level == events.LevelOK || v.Code == events.CodeStillRunning {
		return ""
	}
	return v.Code
}

// dropReported removes the nights that the verdict of a later night has already reported. That
// happens when a scheduler catches up, and a run ends before the verify of the night before it.
func dropReported(ctx context.Context, w *workspace.Workspace, judged string, found *events.Deployment) {
	if len(found.Untold)+len(found.Missed) == 0 {
		return
	}
	for _, later := range w.NightsSince(ctx, judged, events.TypeVerdict) {
		last, _ := sinceLastVerdict(ctx, w, later)
		if later == judged || last == nil {
			continue
		}
		for _, note := range last.Evidence {
			found.Untold = slices.DeleteFunc(found.Untold, func(u events.Untold) bool {
				return note.Topic == events.TopicUntold && note.Subject == u.Night
			})
			found.Missed = slices.DeleteFunc(found.Missed, func(night string) bool {
				return note.Topic == events.TopicMissed && note.Subject <= night && night <= note.Detail
			})
		}
	}
}
