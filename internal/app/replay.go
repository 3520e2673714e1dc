package app

import (
	"context"
	"errors"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/verdict"
)

// ReplayOptions chooses a night and a time in it.
type ReplayOptions struct {
	NightOptions
	// Until is HH:MM or RFC 3339. If it is empty, the whole night is replayed.
	Until string
}

// Replayed is the result of [Replay].
type Replayed struct {
	Report wording.Report
	// Events are those that the verdict rests on.
	Events []events.Event
	// End is the time up to which an attempt without an exit ran.
	End time.Time
	// Warnings may come with an error.
	Warnings []string
}

// Replay judges a night again, from its events alone.
func Replay(ctx context.Context, w *workspace.Workspace, o ReplayOptions) (Replayed, error) {
	say := words(w)
	found, err := Night(ctx, w, o.NightOptions)
	r := Replayed{End: w.Now(), Warnings: found.Warnings}
	if err != nil {
		return r, err
	}
	all, first := found.Events, found.Events[0]
	if o.Until != "" {
		r.End, err = parseUntil(o.Until, all)
		if err != nil {
			return r, err
		}
		all, err = eventsUntil(say, all, r.End)
		if err != nil {
			return r, err
		}
	}
	if isToCome(w, first.Night, all) {
		r.Report = say.Report(first.Host, first.Night, events.Verdict{Level: events.LevelOK, Code: events.CodeNotDue})
		r.Report.Headline = say.NotStarted(first.Night)
		r.Events = all
		return r, nil
	}
	again, recorded, judged := verdict.Replay(all, r.End)
	if o.Until != "" && recorded != nil && slices.ContainsFunc(all[len(judged):], startsRun) {
		// A later run has begun, so the recorded verdict is out of date.
		again = verdict.Judge(all, r.End)
		recorded = nil
		judged = all
	}
	if recorded != nil && (recorded.Code != again.Code || recorded.Counts != again.Counts) {
		r.Warnings = append(r.Warnings, say.F("this build judges the night differently; at the time it was: %s", "このビルドの判定は当時と異なります。当時の判定: %s", say.Headline(first.Night, *recorded)))
	}
	if o.Until == "" && recorded != nil && goesOn(all) {
		r.Warnings = append(r.Warnings, say.F("a run or a job follows this verdict; `ledger report %s` has the night as it stands", "この判定の後にも実行やジョブの記録があります。現在の状態は `ledger report %s` で確認できます", first.Night))
	}
	present := o.Until == "" && o.From == "" && first.Host == w.Config.Host
	if again.Code == events.CodeStillRunning && present && runningLock(w) == nil {
		r.Warnings = append(r.Warnings, say.F("its events show no end, but no run is alive here; `ledger verify` concludes it", "終了の記録はありませんが、実行中のプロセスもありません。`ledger verify` で判定を確定できます"))
	}
	// An attempt that is open at a verdict ran up to that verdict.
	if recorded != nil && len(judged) > 0 {
		r.End = judged[len(judged)-1].Time
	}
	r.Report = say.Report(first.Host, first.Night, again)
	r.Events = judged
	return r, nil
}

// eventsUntil cuts a night's events at a time. It fails if the night had not started by then.
func eventsUntil(say wording.Words, all []events.Event, end time.Time) ([]events.Event, error) {
	later := slices.IndexFunc(all, func(e events.Event) bool { return e.Time.After(end) })
	if later == 0 {
		return nil, errors.New(say.F("nothing was recorded by then; the first event is at %s", "その時刻にはまだ記録がありません。最初のイベントは %s です", all[0].Time.Format(time.DateTime)))
	}
	if later > 0 {
		all = all[:later]
	}
	if !slices.ContainsFunc(all, verdict.Concerns) {
		return nil, errors.New(say.F("the night had not started by %s", "%s の時点では夜間バッチは開始前です", end.Format(time.DateTime)))
	}
	return all, nil
}

// goesOn reports whether a run has begun, or a job has ended, since a night's last verdict.
func goesOn(all []events.Event) bool {
	for _, e := range slices.Backward(all) {
		if _, isVerdict := e.OwnVerdict(); isVerdict {
			break
		} else if boot, ok := e.Data.(events.Boot); ok && boot.Phase == events.PhaseStart {
			return true
		}
	}
	return jobsFollowVerdict(all)
}

func startsRun(e events.Event) bool { return e.Data.Type() == events.TypeBoot }

// parseUntil reads a time of day as its first occurrence from two hours before the night began,
// or was due to begin. The tasks of the day before do not count as the beginning.
func parseUntil(typed string, all []events.Event) (time.Time, error) {
	if at, err := time.Parse(time.RFC3339, typed); err == nil {
		return at, nil
	}
	at, err := calendar.ParseTimeOfDay(typed)
	if err != nil {
		return time.Time{}, Usagef("--until: %w", err)
	}
	first := all[max(0, slices.IndexFunc(all, verdict.Concerns))]
	began := first.Time
	if probe, ok := first.Data.(events.Probe); ok && !probe.Start.IsZero() {
		began = probe.Start.Time
	}
	return at.After(began.Add(-2*time.Hour), first.Time.Location()), nil
}
