package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/console"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
)

func (c *cli) reviewCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:  "review",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			w := c.open()
			c.syncForges(cmd.Context(), w, app.ReadReplies)
			switch {
			case asJSON:
				return c.printJSON(app.Review(cmd.Context(), w))
			case term.Interactive(os.Stdin) && term.Interactive(os.Stdout):
				console.Walk(cmd.Context(), w, term.NewIn(os.Stdin), c.out, untilStopped)
				c.syncForges(cmd.Context(), w, app.PostOwed)
			default:
				c.out.Print(console.Review(words(w), c.out, app.Review(cmd.Context(), w))...)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "")
	return cmd
}

func (c *cli) syncForges(ctx context.Context, w *workspace.Workspace, d app.Direction) {
	synced := app.SyncForges(ctx, w, d)
	c.warn(synced.Warnings...)
	for _, note := range synced.Notes {
		c.errOut.Print("• " + note)
	}
}
