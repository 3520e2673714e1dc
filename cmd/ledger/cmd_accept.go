package main

import (
	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/console"
	"nightledger.example/ledger/internal/workspace"
)

const aboutID = "ID is the start of an item's id or of its title."

func (c *cli) acceptCommand() *cobra.Command {
	var options app.AcceptOptions
	cmd := &cobra.Command{
		Use:   "accept [ID...]",
		Short: "Put waiting work on the branch that is checked out",
		Long: "Put one commit for each item, after those that it depends on, on the branch that is checked out. The check must pass on the result first. " +
			"It never pushes. A proposal that is named is queued.\n\nExits 1, and changes nothing, on a conflict, a failed check, or files in the way. " + aboutID,
		Example: "  ledger accept --all\n  ledger accept 3fa9c1d2 \"Add invoices\"",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && !options.All {
				return usagef("name the items to accept, or give --all")
			}
			for _, arg := range args {
				options.Items = append(options.Items, text.Decode([]byte(arg)))
			}
			w := c.openQuietly()
			ctx, stop := untilStopped(cmd.Context())
			defer stop()
			c.syncForges(ctx, w, app.ReadReplies)
			options.Checking = func(command string) { c.errOut.Print(console.Checking(words(w), command)) }
			result, err := app.Accept(ctx, w, options)
			c.printDecided(w, result)
			return err
		},
	}
	cmd.Flags().BoolVar(&options.All, "all", false, "all that waits, except flagged items and what depends on them")
	return cmd
}

func (c *cli) printDecided(w *workspace.Workspace, result app.Decided) {
	if lines := console.Decided(words(w), result); len(lines) > 0 {
		c.out.Print(lines...)
	}
}
