package main

import (
	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/help"
)

func (c *cli) manCommand() *cobra.Command {
	return &cobra.Command{
		Use:              "man FOLDER",
		Args:             cobra.ExactArgs(1),
		PersistentPreRun: c.withoutHome,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := help.WriteManPages(cmd.Root(), home.Tilde(args[0])); err != nil {
				return text.F("%v; name a folder that you can write to", "%v。書き込めるフォルダを指定してください", err)
			}
			return nil
		},
	}
}
