package main

import (
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
)

func (c *cli) emitCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "emit MESSAGE",
		Short:   "Record a progress message, from an agent or any script",
		Example: `  ledger emit "tests pass, writing the docs"`,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef(`give the message, as in: %s emit "tests pass"`, text.Command())
			}
			message := text.Decode([]byte(strings.Join(args, " ")))
			// A child of ledger lacks the variables that the settings name, so do not warn of them.
			return app.Emit(c.home, c.openQuietly, message)
		},
	}
}
