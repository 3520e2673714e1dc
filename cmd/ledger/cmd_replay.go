package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/verdict"
)

type replayFlags struct {
	nightChoice
	until        string
	speed        float64
	events, json bool
}

func (c *cli) replayCommand() *cobra.Command {
	var flags replayFlags
	cmd := &cobra.Command{
		Use:     "replay [NIGHT]",
		Short:   "Show a night's verdict, timeline and failures, from its events alone",
		Example: "  ledger replay\n  ledger replay 2026-01-31 --from january.jsonl --until 03:10",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.night = strings.Join(args, "")
			return c.replay(cmd.Context(), flags)
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&flags.events, "events", false, "list every event first")
	cmd.Flags().StringVar(&flags.until, "until", "", "show the state at this `time`, HH:MM or RFC 3339")
	cmd.Flags().Float64Var(&flags.speed, "speed", 0, "play the night back at `X` times its speed")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print the verdict as JSON")
	return cmd
}

func (c *cli) replay(ctx context.Context, flags replayFlags) error {
	hurry()
	w := c.open()
	say := words(w)
	if !(flags.speed >= 0) {
		return usagef("--speed must be above 0; 600 plays ten minutes in a second")
	}
	all, err := c.chosenNight(ctx, w, flags.nightChoice)
	if err != nil {
		return err
	}
	first, now := all[0], w.Now()
	if flags.until != "" {
		if now, err = parseUntil(flags.until, all); err != nil {
			return err
		}
		if later := slices.IndexFunc(all, func(e events.Event) bool { return e.Time.After(now) }); later == 0 {
			return errors.New(say.F("nothing was recorded by then; the first event is at %s", "その時刻にはまだ記録がありません。最初のイベントは %s です", first.Time.Format(time.DateTime)))
		} else if later > 0 {
			all = all[:later]
		}
		if !slices.ContainsFunc(all, verdict.Concerns) {
			return errors.New(say.F("the night had not started by %s", "%s の時点では夜間バッチは開始前です", now.Format(time.DateTime)))
		}
	}
	again, recorded, judged := verdict.Replay(all, now)
	if flags.until != "" && recorded != nil && slices.ContainsFunc(all[len(judged):], startsRun) {
		again, recorded, judged = verdict.Judge(all, now), nil, all
	}
	if recorded != nil && (recorded.Code != again.Code || recorded.Counts != again.Counts) {
		c.warn(say.F("this build judges the night differently; at the time it was: %s", "このビルドの判定は当時と異なります。当時の判定: %s", say.Headline(first.Night, *recorded)))
	}
	if lock := traces.ReadRunLock(w.Home); again.Code == events.CodeStillRunning && flags.until+flags.from == "" && first.Host == w.Config.Host && (lock == nil || !lock.Held) {
		c.warn(say.F("its events show no end, but no run is alive here; `ledger verify` concludes it", "終了の記録はありませんが、実行中のプロセスもありません。`ledger verify` で判定を確定できます"))
	}
	if !flags.json && (flags.events || flags.speed > 0) {
		c.playEvents(ctx, w, judged, flags.speed)
	}
	if err := c.printVerdict(say.Report(first.Host, first.Night, again), flags.json); err != nil || flags.json {
		return err
	}
	// An attempt that is open at a verdict ran up to that verdict.
	if recorded != nil && len(judged) > 0 {
		now = judged[len(judged)-1].Time
	}
	postmortem{c.out, say, w.Output(first.Night)}.print(judged, now)
	return nil
}

func startsRun(e events.Event) bool { return e.Data.Type() == events.TypeBoot }

// parseUntil reads a time of day as the first from a little before the night began, or was
// due to. The tasks of the day before do not count.
func parseUntil(typed string, all []events.Event) (time.Time, error) {
	if at, err := time.Parse(time.RFC3339, typed); err == nil {
		return at, nil
	}
	at, err := calendar.ParseTimeOfDay(typed)
	if err != nil {
		return time.Time{}, usagef("--until: %w", err)
	}
	first := all[max(0, slices.IndexFunc(all, verdict.Concerns))]
	began := first.Time
	if probe, ok := first.Data.(events.Probe); ok && !probe.Start.IsZero() {
		began = probe.Start.Time
	}
	return at.After(began.Add(-2*time.Hour), first.Time.Location()), nil
}

// Times are shown as they were recorded, in the zone of the machine that ran.
func (c *cli) playEvents(ctx context.Context, w *workspace.Workspace, all []events.Event, speed float64) {
	for i, e := range all {
		if i > 0 && speed > 0 {
			clock.Wait(ctx, w.Clock, time.Duration(min(float64(e.Time.Sub(all[i-1].Time))/speed, float64(24*time.Hour))))
		}
		c.out.Print(c.eventLine(words(w), e, e.Time.Format(time.TimeOnly)))
	}
	if slices.ContainsFunc(all, func(e events.Event) bool { return e.Shifted }) {
		c.out.Print(c.out.Paint(term.Dim, words(w).F("* recorded under LEDGER_NOW", "* は LEDGER_NOW で記録されたイベント")))
	}
	c.out.Print("")
}
