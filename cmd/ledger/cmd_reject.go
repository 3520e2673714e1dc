package main

import (
	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
)

func (c *cli) rejectCommand() *cobra.Command {
	var why string
	cmd := &cobra.Command{
		Use:   "reject ID",
		Short: "Reject waiting work; with a reason, the item runs again",
		Long: "Reject an item's waiting work. Its branch is kept, and no later night builds on it. With a reason, the item runs again with that in its prompt. " +
			"With none, it does not run until its text changes.\n\n" + aboutID,
		Example: "  ledger reject \"Add invoices\" --why \"Use the existing PDF helper\"",
		Args:    cobra.ExactArgs(1),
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
	cmd.Flags().StringVar(&why, "why", "", "the `reason`, for the agent's next try")
	return cmd
}
