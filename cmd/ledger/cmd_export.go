package main

import (
	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
)

func (c *cli) exportCommand() *cobra.Command {
	options := app.ExportOptions{Out: c.out, Warn: c.warn}
	cmd := &cobra.Command{
		Use:  "export",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return app.Export(cmd.Context(), c.open(), options)
		},
	}
	cmd.Flags().StringVar(&options.Night, "night", "", "")
	cmd.Flags().StringVar(&options.Since, "since", "", "")
	cmd.Flags().StringVar(&options.Until, "until", "", "")
	// The > of Windows PowerShell re-encodes text, which would break the hashes.
	cmd.Flags().StringVarP(&options.Path, "output", "o", "-", "")
	return cmd
}
