package main

import (
	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/console"
	"nightledger.example/ledger/internal/workspace"
)

func (c *cli) acceptCommand() *cobra.Command {
	var options app.AcceptOptions
	cmd := &cobra.Command{
		Use: "accept [ID...]",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && !options.All {
				return app.Usage(text.F("name the items to accept, or give --all", "取り込む項目を指定するか、--all を付けてください"))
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
	cmd.Flags().BoolVar(&options.All, "all", false, "")
	return cmd
}

func (c *cli) printDecided(w *workspace.Workspace, result app.Decided) {
	if lines := console.Decided(words(w), result); len(lines) > 0 {
		c.out.Print(lines...)
	}
}
