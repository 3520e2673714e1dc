package main

import (
	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/console"
)

func (c *cli) statsCommand() *cobra.Command {
	var asJSON bool
	var options app.StatsOptions
	cmd := &cobra.Command{
		Use:  "stats",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if options.Days < 1 || options.Days > 36500 {
				return app.Usage(text.F("--days: write a number from 1 to 36500", "--days: 1 から 36500 の数を書いてください"))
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
	cmd.Flags().IntVar(&options.Days, "days", app.DefaultStatsNights, "")
	cmd.Flags().StringVar(&options.Host, "host", "", "")
	cmd.Flags().BoolVar(&asJSON, "json", false, "")
	return cmd
}
