package main

import (
	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
)

func (c *cli) doctorCommand() *cobra.Command {
	var options app.DoctorOptions
	var asJSON bool
	cmd := &cobra.Command{
		Use:  "doctor",
		Args: cobra.NoArgs,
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
	cmd.Flags().BoolVar(&options.Notify, "notify", false, "")
	cmd.Flags().BoolVar(&options.Scheduled, "scheduled", false, "")
	cmd.Flags().BoolVar(&asJSON, "json", false, "")
	return cmd
}
