package main

import (
	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
)

func (c *cli) doctorCommand() *cobra.Command {
	var options app.DoctorOptions
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say whether tonight will work",
		Long: "Say whether tonight will work, as seen from the scheduler's bare environment.\n" +
			"It starts no agent and repairs nothing. Exits 1 if something is wrong.",
		Example: "  ledger doctor --notify\n  ledger deploy install --doctor 21:00",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			report, err := app.Doctor(cmd.Context(), c.openQuietly(), options)
			if err != nil {
				return err
			}
			if options.Scheduled && report.OK && !asJSON {
				return nil
			}
			c.warn(report.Warnings...)
			return c.printChecks(report, asJSON)
		},
	}
	cmd.Flags().BoolVar(&options.Notify, "notify", false, "also send a test message to every channel, and ping the heartbeat")
	cmd.Flags().BoolVar(&options.Scheduled, "scheduled", false, "say nothing unless something is wrong, and then notify")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
