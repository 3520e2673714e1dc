package main

import (
	"context"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/console"
)

type replayFlags struct {
	app.ReplayOptions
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
			flags.Night = strings.Join(args, "")
			return c.replay(cmd.Context(), flags)
		},
	}
	addNightChoice(cmd, &flags.NightOptions)
	cmd.Flags().BoolVar(&flags.events, "events", false, "list every event first")
	cmd.Flags().StringVar(&flags.Until, "until", "", "show the state at this `time`, HH:MM or RFC 3339")
	cmd.Flags().Float64Var(&flags.speed, "speed", 0, "play the night back at `X` times its speed")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print the verdict as JSON")
	return cmd
}

// addNightChoice adds the flags with which replay and report choose a night.
func addNightChoice(cmd *cobra.Command, options *app.NightOptions) {
	cmd.Flags().StringVar(&options.From, "from", "", "read an export `file`, not the log")
	cmd.Flags().StringVar(&options.Host, "host", "", "show another `host`")
}

func (c *cli) replay(ctx context.Context, flags replayFlags) error {
	disableGC()
	w := c.open()
	if flags.speed < 0 || math.IsNaN(flags.speed) {
		return usagef("--speed must be above 0; 600 plays ten minutes in a second")
	}
	night, err := app.Replay(ctx, w, flags.ReplayOptions)
	c.warn(night.Warnings...)
	if err != nil {
		return err
	}
	if flags.json {
		return c.printJSON(night.Report)
	}
	if flags.events || flags.speed > 0 {
		console.PlayEvents(ctx, c.out, w, night.Events, flags.speed)
	}
	c.out.Print(night.Report.Text())
	console.Timeline(c.out, w, night)
	return nil
}
