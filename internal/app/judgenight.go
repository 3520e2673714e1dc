package app

import (
	"context"
	"slices"
	"time"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/deploy/verifier"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/verdict"
)

// NightState says whether a night has a verdict, or why not.
type NightState string

// The states.
const (
	NightJudged NightState = "judged"
	// NightToCome is a night whose start is in the future, and in which no run has begun.
	NightToCome NightState = "to-come"
	// NightPreparing is a night whose run has no plan yet.
	NightPreparing NightState = "preparing"
	// NightUnused is a past night in which no run began, and none was expected.
	NightUnused NightState = "unused"
)

// JudgedNight is a night as it stands now.
type JudgedNight struct {
	Host, Night string
	State       NightState
	// Verdict counts only for [NightJudged].
	Verdict events.Verdict
	// Events leaves out a rehearsal, if the night has a real run.
	Events []events.Event

	// answers are those that a person has given since.
	answers []events.Answer
}

// latestNight returns the night that [Status] reports: the running one, or else the latest that is due.
func latestNight(ctx context.Context, w *workspace.Workspace) string {
	if night := RunningNight(w); night != "" {
		return night
	}
	return verifier.Due(ctx, w, false)
}

// judgeLatest judges this host's latest night with the machine's present state.
func judgeLatest(ctx context.Context, w *workspace.Workspace, night string) JudgedNight {
	n := JudgedNight{Host: w.Config.Host, Night: night, State: NightJudged}
	running := runningLock(w) != nil
	n.Verdict = verifier.Preview(ctx, w, night)
	switch code := n.Verdict.Code; {
	case running && n.Verdict.Deadline == nil && code != events.CodeLogDamaged:
		n.State = NightPreparing
	case code == events.CodeNotFired && len(traces.Read(w.Home)) == 0 && !isInstalled(w) && w.LastVerdict(ctx) == nil:
		n.State = NightUnused
	}
	return n
}

// latestName returns the night that `ledger status` reports for the host.
func (h *HostNights) latestName(ctx context.Context) string {
	if h.other != nil {
		return h.judgedLatest(ctx).Night
	}
	if h.latest.Night == "" {
		h.latest.Night = latestNight(ctx, h.w)
	}
	return h.latest.Night
}

// judgedLatest returns that night, without its events.
func (h *HostNights) judgedLatest(ctx context.Context) JudgedNight {
	switch {
	case h.latest.State != "":
	case h.other == nil:
		h.latest = judgeLatest(ctx, h.w, h.latestName(ctx))
	default:
		s, err := h.other.Stand(ctx, h.w, "", false)
		h.latest = JudgedNight{Host: h.Name(), Night: s.Night, State: NightJudged, Verdict: s.Verdict}
		if err != nil || h.other.Retired {
			h.latest.State = NightUnused
		}
	}
	return h.latest
}

// judge returns a night with its events. It reports false if there is neither an event nor a verdict.
func (h *HostNights) judge(ctx context.Context, night string) (JudgedNight, bool) {
	if !events.ValidNight(night) {
		return JudgedNight{}, false
	}
	// The verdict is taken first, so that the events hold all that it rests on.
	if night == h.latestName(ctx) {
		h.judgedLatest(ctx)
	}
	n := h.judgeEvents(ctx, night, h.w.Log.Night(ctx, h.Name(), night))
	return n, len(n.Events) > 0 || n.State == NightJudged
}

// judgeEvents gives the latest night the verdict of `ledger status`. The machine's present state says
// nothing about an earlier night, so that is judged by its events.
func (h *HostNights) judgeEvents(ctx context.Context, night string, all []events.Event) JudgedNight {
	w := h.w
	n := JudgedNight{Host: h.Name(), Night: night, State: NightJudged, Events: all}
	ran := slices.ContainsFunc(all, verdict.Concerns)
	onlyRehearsed := ran && !slices.ContainsFunc(w.Decisive(all), verdict.Concerns)
	switch {
	case ran && h.other != nil:
		n.Verdict = h.other.Judge(w, night, all)
	case night == h.latestName(ctx) && !onlyRehearsed:
		n = h.judgedLatest(ctx)
		n.Events = w.Decisive(all)
	case ran:
		n.Verdict, n.Events = verifier.Current(ctx, w, all)
		if jobsFollowVerdict(n.Events) {
			n.Verdict = verdict.Judge(n.Events, n.Events[len(n.Events)-1].Time)
		}
	case isToCome(w, night, all):
		n.State = NightToCome
	case h.other == nil && wasScheduled(w, night):
		probe := events.Probe{Start: events.At(startOf(w, night)), Off: w.Off(night)}
		n.Verdict = verdict.Judge(append(slices.Clip(all), w.Recorder(night).Event(probe)), w.Now())
	default:
		n.State = NightUnused
	}
	return n
}

func startOf(w *workspace.Workspace, night string) time.Time {
	named, _ := w.Config.Nights().Named(night)
	return named.Start
}

func isToCome(w *workspace.Workspace, night string, all []events.Event) bool {
	return startOf(w, night).After(w.Now()) && !slices.ContainsFunc(all, verdict.Concerns)
}

// wasScheduled reports whether the scheduler's present entries should have started a past night.
func wasScheduled(w *workspace.Workspace, night string) bool {
	installed, _ := deploy.Load(w.Home)
	start := startOf(w, night)
	return installed != nil && w.Config.Night.Enabled && !start.Before(installed.Since) && !start.Before(installed.Retimed)
}

// jobsFollowVerdict reports whether a job or a task has ended, or was missed, since the verdict on a
// night whose runs were over.
func jobsFollowVerdict(all []events.Event) (follow bool) {
	for _, e := range slices.Backward(all) {
		if v, ok := e.OwnVerdict(); ok {
			return follow && v.Code != events.CodeStillRunning
		}
		switch data := e.Data.(type) {
		case events.Boot:
			if data.Phase == events.PhaseStart {
				return false
			}
		case events.Exit:
			follow = follow || data.Source == events.SourceExec || data.Source == events.SourceSchedule
		case events.Missed:
			follow = true
		}
	}
	return false
}
