package main

import (
	"context"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/console"
)

func (c *cli) budgetCommand() *cobra.Command {
	var asJSON bool
	var agent string
	cmd := &cobra.Command{
		Use:  "budget",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			w := c.openQuietly()
			if cmd.Flags().Changed("clear") {
				message, err := app.ClearCooldown(cmd.Context(), w, agent)
				if err != nil {
					return err
				}
				c.warn(message)
			} else {
				w.Log.Glance(w.Config.Host)
			}
			return c.budget(cmd.Context(), asJSON)
		},
	}
	cmd.Flags().StringVar(&agent, "clear", "", "")
	cmd.Flags().BoolVar(&asJSON, "json", false, "")
	return cmd
}

func (c *cli) budget(ctx context.Context, asJSON bool) error {
	w := c.open()
	limits := app.Budget(ctx, w)
	if limits.CutOff != nil {
		c.warn(words(w).Event(events.Event{Data: *limits.CutOff}))
	}
	if asJSON {
		return c.printJSON(limits)
	}
	c.out.Print(console.Budget(w, limits)...)
	return nil
}
