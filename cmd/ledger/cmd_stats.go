package main

import (
	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/console"
)

func (c *cli) statsCommand() *cobra.Command {
	var asJSON bool
	var options app.StatsOptions
	cmd := &cobra.Command{
		Use:     "stats",
		Short:   "Show the last nights in figures, by agent and by kind of work",
		Long:    "Show the last nights in figures, by agent and by kind of work. It counts the work of\nagents; `ledger schedule list` has the tasks that run a command.",
		Example: "  ledger stats --days 7",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if options.Days < 1 || options.Days > 36500 {
				return usagef("--days: write a number from 1 to 36500")
			}
			w := c.open()
			report, err := app.Stats(cmd.Context(), w, options)
			if err != nil {
				return err
			}
			if asJSON {
				return c.printJSON(report)
			}
			c.out.Print(console.Stats(words(w), report)...)
			return nil
		},
	}
	cmd.Flags().IntVar(&options.Days, "days", app.DefaultStatsNights, "count the last `N` nights, and all since")
	cmd.Flags().StringVar(&options.Host, "host", "", "count the work of another `host`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
