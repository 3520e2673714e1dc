package main

import (
	"context"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/console"
)

func (c *cli) planCommand() *cobra.Command {
	var flags nightFlags
	cmd := &cobra.Command{
		Use:  "plan",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.plan(cmd.Context(), &flags) },
	}
	flags.register(cmd)
	return cmd
}

func (c *cli) plan(ctx context.Context, flags *nightFlags) error {
	disableGC()
	w := c.openQuietly()
	w.Log.Glance(w.Config.Host)
	planned, err := app.Plan(ctx, w, flags.BatchOptions)
	c.warn(planned.Warnings...)
	if err != nil {
		return err
	}
	if flags.json {
		return c.printJSON(planned.Plan)
	}
	c.out.Print(console.Plan(words(w), planned)...)
	return nil
}
