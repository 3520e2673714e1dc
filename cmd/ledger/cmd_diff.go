package main

import (
	"os"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/console"
	"nightledger.example/ledger/internal/view/term"
)

func (c *cli) diffCommand() *cobra.Command {
	return &cobra.Command{
		Use:  "diff ID",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			w := c.open()
			patch, err := app.Diff(cmd.Context(), w, text.Decode([]byte(args[0])))
			if err != nil {
				return err
			}
			if term.Interactive(os.Stdout) {
				return console.PagePatch(cmd.Context(), c.out, w.Masker, patch)
			}
			return patch.Write(cmd.Context(), c.out, true)
		},
	}
}
