package main

import (
	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
)

func (c *cli) exportCommand() *cobra.Command {
	options := app.ExportOptions{Out: c.out, Warn: c.warn}
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Print the events as hash-chained JSON lines",
		Example: "  ledger export --since 2026-01-01 --until 2026-01-31 -o january.jsonl",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return app.Export(cmd.Context(), c.open(), options)
		},
	}
	cmd.Flags().StringVar(&options.Night, "night", "", "only the night of this `date`")
	cmd.Flags().StringVar(&options.Since, "since", "", "only the nights from this `date` on")
	cmd.Flags().StringVar(&options.Until, "until", "", "only the nights up to and including this `date`")
	// The > of Windows PowerShell re-encodes text, which would break the hashes.
	cmd.Flags().StringVarP(&options.Path, "output", "o", "-", "write to this `file`; - is standard output")
	return cmd
}
