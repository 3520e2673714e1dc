package main

import (
	"os"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
)

func standInCommand() *cobra.Command {
	var inShop, test bool
	cmd := &cobra.Command{
		Use:    app.StandInCommand,
		Short:  "The agent of demo and rehearse",
		Hidden: true,
		RunE: func(_ *cobra.Command, files []string) error {
			if test {
				return app.TestShop(files, os.Stdout)
			}
			return app.StandIn(os.Stdin, os.Stdout, inShop)
		},
	}
	cmd.Flags().Bool("quick", false, "only claim success, which is the default")
	cmd.Flags().BoolVar(&inShop, "shop", false, "do the tasks of the demo's project")
	cmd.Flags().BoolVar(&test, "test", false, "run the tests of the demo's project instead")
	return cmd
}
