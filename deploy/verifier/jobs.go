package verifier

import (
	"context"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/verdict"
)

// deadJobs returns the jobs that began in a night, and whose process is gone without
// an exit, as after a power cut.
func deadJobs(ctx context.Context, w *workspace.Workspace, name string, read []events.Event) (dead []string) {
	open := map[string]string{}
	track := func(all []events.Event, spawns bool) {
		for _, e := range all {
			if spawn, ok := e.Data.(events.Spawn); ok && spawn.Source == events.SourceExec && spawns {
				open[spawn.Item] = spawn.Attempt
			} else if exit, ok := e.Data.(events.Exit); ok && exit.Source == events.SourceExec {
				delete(open, exit.Item)
			}
		}
	}
	track(read, true)
	for id := range open {
		if traces.JobRunning(w.Home, id) {
			delete(open, id)
		}
	}
	// It may have ended just now, or in a later night.
	if len(open) > 0 {
		for _, night := range w.NightsSince(ctx, name, events.TypeExit) {
			all := w.Decisive(w.Log.Skim(ctx, w.Config.Host, night, events.TypeExit))
			track(slices.DeleteFunc(all, func(e events.Event) bool {
				exit, _ := e.Data.(events.Exit)
				return exit.Attempt != open[exit.Item]
			}), false)
		}
	}
	for id := range open {
		dead = append(dead, id)
	}
	slices.Sort(dead)
	return dead
}

// FailedJobs returns what a night's verdict will say of the jobs and tasks that have failed in it, or
// were missed. It reads only that night, unless a job is dead.
func FailedJobs(ctx context.Context, w *workspace.Workspace, name string) []events.Note {
	all := w.Decisive(w.Log.Skim(ctx, w.Config.Host, name, events.TypeSpawn, events.TypeExit, events.TypeMissed))
	if len(all) == 0 {
		return nil
	}
	probe := w.Recorder(name).Event(events.Probe{Dead: deadJobs(ctx, w, name, all)})
	return slices.DeleteFunc(verdict.Judge(append(slices.Clip(all), probe), w.Now()).Evidence, func(n events.Note) bool {
		return n.Topic != events.TopicJobFailed && n.Topic != events.TopicJobMissed
	})
}
