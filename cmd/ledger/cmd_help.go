package main

import (
	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/help"
)

// addHelp replaces cobra's help.
func (c *cli) addHelp(root *cobra.Command) {
	var all bool
	explain := &cobra.Command{
		Use:              "help [COMMAND…]",
		GroupID:          help.SetUp,
		PersistentPreRun: c.withoutHome,
		RunE: func(_ *cobra.Command, args []string) error {
			switch cmd, rest, _ := root.Find(args); {
			case len(rest) > 0 && cmd.HasSubCommands():
				return app.Usage(help.NoSuchCommand(cmd, rest[0]))
			case all && cmd == root:
				c.out.Print(help.AllSummaries(root, c.lang())...)
			default:
				c.out.Print(help.Screen(cmd, c.lang())...)
			}
			return nil
		},
	}
	explain.Flags().BoolVar(&all, "all", false, "")
	root.SetHelpCommand(explain)
	root.AddCommand(explain)
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) {
		if help.UnknownCommand(cmd) == nil {
			c.out.Print(help.Screen(cmd, c.lang())...)
		}
	})
}
