package main

import (
	"context"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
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
		Use:  "replay [NIGHT]",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.Night = strings.Join(args, "")
			return c.replay(cmd.Context(), flags)
		},
	}
	addNightChoice(cmd, &flags.NightOptions)
	cmd.Flags().BoolVar(&flags.events, "events", false, "")
	cmd.Flags().StringVar(&flags.Until, "until", "", "")
	cmd.Flags().Float64Var(&flags.speed, "speed", 0, "")
	cmd.Flags().BoolVar(&flags.json, "json", false, "")
	return cmd
}

// addNightChoice adds the flags with which replay and report choose a night.
func addNightChoice(cmd *cobra.Command, options *app.NightOptions) {
	cmd.Flags().StringVar(&options.From, "from", "", "")
	cmd.Flags().StringVar(&options.Host, "host", "", "")
}

func (c *cli) replay(ctx context.Context, flags replayFlags) error {
	disableGC()
	w := c.open()
	if flags.speed < 0 || math.IsNaN(flags.speed) {
		return app.Usage(text.F("--speed must be above 0; 600 plays ten minutes in a second", "--speed は 0 より大きくしてください。600 なら10分を1秒で再生します"))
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
