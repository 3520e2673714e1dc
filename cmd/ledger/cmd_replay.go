package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/verdict"
)

type replayFlags struct {
	night, host, from, until string
	speed                    float64
	json                     bool
}

func (a *app) replayCommand() *cobra.Command {
	var flags replayFlags
	cmd := &cobra.Command{
		Use:     "replay [NIGHT]",
		Short:   "Show a night's timeline and verdict, from its events alone",
		Example: "  ledger replay\n  ledger replay 2026-01-31 --from january.jsonl --until 03:10",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.night = strings.Join(args, "")
			return a.replay(cmd.Context(), flags)
		},
	}
	cmd.Flags().StringVar(&flags.from, "from", "", "read an export `file`, not the log")
	cmd.Flags().StringVar(&flags.host, "host", "", "the `host`, if several have this night (default: this one)")
	cmd.Flags().StringVar(&flags.until, "until", "", "stop at this `time`, HH:MM or RFC 3339")
	cmd.Flags().Float64Var(&flags.speed, "speed", 0, "play the night back at `X` times its speed")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print the verdict as JSON")
	return cmd
}

func (a *app) replay(ctx context.Context, flags replayFlags) (err error) {
	hurry()
	w := a.open()
	say := words(w)
	if flags.night, err = nightArg(w, flags.night); err != nil {
		return err
	}
	if !(flags.speed >= 0) {
		return usagef("--speed must be above 0; 600 plays ten minutes in a second")
	}
	var all []events.Event
	if flags.from != "" {
		all, err = nightInFile(w, flags)
	} else {
		all = nightInLog(ctx, w, flags)
	}
	if err != nil {
		return err
	} else if len(all) == 0 {
		return errors.New(say.F("there are no events of such a night; `ledger verify --dry` judges a night that left none",
			"該当する夜のイベントがありません。記録のない夜は `ledger verify --dry` で判定できます"))
	}
	first, now := all[0], w.Now()
	if flags.until != "" {
		if now, err = parseUntil(flags.until, first.Time); err != nil {
			return err
		}
		if later := slices.IndexFunc(all, func(e events.Event) bool { return e.Time.After(now) }); later == 0 {
			return errors.New(say.F("nothing was recorded by then; the first event is at %s", "その時刻にはまだ記録がありません。最初のイベントは %s です", first.Time.Format(time.DateTime)))
		} else if later > 0 {
			all = all[:later]
		}
	}
	again, recorded, judged := verdict.Replay(all, now)
	if flags.until != "" && recorded != nil && slices.ContainsFunc(all[len(judged):], startsRun) {
		again, recorded, judged = verdict.Judge(all, now), nil, all
	}
	if recorded != nil && (recorded.Code != again.Code || recorded.Counts != again.Counts) {
		a.warn(say.F("this build judges the night differently; at the time it was: %s", "このビルドの判定は当時と異なります。当時の判定: %s", say.Headline(first.Night, *recorded)))
	}
	if !flags.json {
		a.printTimeline(ctx, w, judged, flags.speed)
	}
	return a.printVerdict(say.Report(first.Host, first.Night, again), flags.json)
}

func startsRun(e events.Event) bool { return e.Data.Type() == events.TypeBoot }

// parseUntil reads a time of day as the first from a little before the night's first event.
func parseUntil(typed string, first time.Time) (time.Time, error) {
	if at, err := time.Parse(time.RFC3339, typed); err == nil {
		return at, nil
	}
	at, err := calendar.ParseTimeOfDay(typed)
	if err != nil {
		return time.Time{}, usagef("--until: %w", err)
	}
	return at.After(first.Add(-2*time.Hour), first.Location()), nil
}

// Times are shown as they were recorded, in the zone of the machine that ran.
func (a *app) printTimeline(ctx context.Context, w *workspace.Workspace, all []events.Event, speed float64) {
	for i, e := range all {
		if i > 0 && speed > 0 {
			clock.Wait(ctx, w.Clock, time.Duration(min(float64(e.Time.Sub(all[i-1].Time))/speed, float64(24*time.Hour))))
		}
		a.out.Print(a.eventLine(words(w), e, e.Time.Format(time.TimeOnly)))
	}
	if slices.ContainsFunc(all, func(e events.Event) bool { return e.Shifted }) {
		a.out.Print(a.out.Paint(term.Dim, words(w).F("* recorded under LEDGER_NOW", "* は LEDGER_NOW で記録されたイベント")))
	}
	a.out.Print("")
}

// nightInLog returns the night that was asked for, or else the latest with a run or
// a verdict. Where this host has no such night, another's serves.
func nightInLog(ctx context.Context, w *workspace.Workspace, flags replayFlags) []events.Event {
	host := cmp.Or(flags.host, w.Config.Host)
	if flags.night != "" {
		all := w.Log.Night(ctx, host, flags.night)
		if len(all) == 0 && flags.host == "" {
			if hosts := w.Log.Hosts(ctx, flags.night); len(hosts) > 0 {
				return w.Log.Night(ctx, hosts[0], flags.night)
			}
		}
		return all
	}
	if !events.ValidName(host) {
		return nil
	}
	if flags.host == "" && len(w.Log.Sizes(host)) == 0 {
		host = cmp.Or(append(w.Log.Hosts(ctx, ""), host)...)
	}
	for _, night := range latestFirst(w, w.Log.Nights(ctx, host, events.TypeProbe)) {
		if all := w.Log.Night(ctx, host, night); slices.ContainsFunc(all, verdict.Concerns) {
			return all
		}
	}
	return nil
}

// nightInFile is [nightInLog] for an export. It reads the file twice, so that it
// holds one night at most.
func nightInFile(w *workspace.Workspace, flags replayFlags) (all []events.Event, err error) {
	var pick events.Event
	rank := func(e events.Event) string {
		if e.Host == w.Config.Host {
			return e.Night + " own"
		}
		return e.Night
	}
	err = readExport(flags.from, func(line events.Line) error {
		e := line.Event
		if (e.Night == flags.night || flags.night == "" && verdict.Concerns(e)) && e.Host == cmp.Or(flags.host, e.Host) && rank(e) > rank(pick) {
			pick = e
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	err = readExport(flags.from, func(line events.Line) error {
		if e := line.Event; e.Night == pick.Night && e.Host == pick.Host && !seen[e.ID] {
			all, seen[e.ID] = append(all, e), true
		}
		return nil
	})
	return all, err
}
