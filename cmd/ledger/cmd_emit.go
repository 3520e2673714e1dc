package main

import (
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
)

func (c *cli) emitCommand() *cobra.Command {
	return &cobra.Command{
		Use: "emit MESSAGE",
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return app.Usage(text.F(`give the message, as in: %s emit "tests pass"`, `メッセージを指定してください（例: %s emit "テストが通りました"）`, text.Command()))
			}
			message := text.Decode([]byte(strings.Join(args, " ")))
			// A child of ledger lacks the variables that the settings name, so do not warn of them.
			return app.Emit(c.home, c.openQuietly, message)
		},
	}
}
