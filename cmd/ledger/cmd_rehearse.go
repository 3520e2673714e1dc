package main

import (
	"context"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
)

func (c *cli) rehearseCommand() *cobra.Command {
	var notify, keep, asJSON bool
	cmd := &cobra.Command{
		Use:  "rehearse",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.rehearse(cmd.Context(), notify, keep, asJSON) },
	}
	cmd.Flags().BoolVar(&notify, "notify", false, "")
	cmd.Flags().BoolVar(&keep, "keep", false, "")
	cmd.Flags().BoolVar(&asJSON, "json", false, "")
	return cmd
}

func (c *cli) rehearse(ctx context.Context, notify, keep, asJSON bool) error {
	ctx, stop := untilStopped(ctx)
	defer stop()
	w := c.openQuietly()
	options := app.RehearseOptions{Notify: notify}
	if keep {
		options.Keep = func(scratch string) {
			c.warn(words(w).F("the scratch home is %s", "一時的なホームは %s です", scratch))
		}
	}
	report, err := app.Rehearse(ctx, w, options)
	if err != nil {
		return err
	}
	return c.printChecks(report, asJSON)
}
