package main

import (
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
)

func (c *cli) skipCommand() *cobra.Command {
	return &cobra.Command{
		Use:  "skip [ID]",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			w := c.open()
			title, err := app.Skip(cmd.Context(), w, text.Decode([]byte(strings.Join(args, ""))))
			if err == nil {
				c.out.Print(words(w).F(`Ending "%s". Its work is kept, and the night goes on.`, "「%s」を終了します。作業は保存し、次の項目へ進みます。", text.Line(title)))
			}
			return err
		},
	}
}
