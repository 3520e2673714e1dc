package main

import (
	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/console"
)

func (c *cli) demoCommand() *cobra.Command {
	var keep bool
	cmd := &cobra.Command{
		Use:  "demo",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilStopped(cmd.Context())
			defer stop()
			demo, err := app.NewDemo(ctx, c.clock)
			if err != nil {
				return err
			}
			if !keep {
				defer demo.Remove()
				return console.PlayDemo(ctx, c.out, demo)
			}
			if err := demo.Keep(ctx); err != nil {
				return err
			}
			c.out.Print(console.KeptDemo(c.out, demo)...)
			return nil
		},
	}
	cmd.Flags().BoolVar(&keep, "keep", false, "")
	return cmd
}
