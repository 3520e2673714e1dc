package main

import (
	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
)

func (c *cli) rejectCommand() *cobra.Command {
	var why string
	cmd := &cobra.Command{
		Use:  "reject ID",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			w := c.open()
			result, err := app.Reject(cmd.Context(), w, text.Decode([]byte(args[0])), text.Decode([]byte(why)))
			c.printDecided(w, result)
			if len(result.Decisions) > 0 {
				c.syncForges(cmd.Context(), w, app.PostOwed)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&why, "why", "", "")
	return cmd
}
