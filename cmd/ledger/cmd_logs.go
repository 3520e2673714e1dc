package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
)

func (c *cli) logsCommand() *cobra.Command {
	var night string
	cmd := &cobra.Command{
		Use:   "logs [ITEM]",
		Short: "Show what an agent printed, by default the latest",
		Long: "Show what an agent, and then its check, printed in an item's latest attempt.\n\n" +
			"ITEM is an item's id, or words from its title. \"prepare\" shows the prepare steps.",
		Example: "  ledger logs\n  ledger logs \"search box\" --night 2026-01-31",
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.logs(cmd.Context(), app.LogsOptions{Item: strings.Join(args, " "), Night: night})
		},
	}
	cmd.Flags().StringVar(&night, "night", "", "look only in the night of this `date`")
	return cmd
}

func (c *cli) logs(ctx context.Context, options app.LogsOptions) error {
	w := c.open()
	output, err := app.Logs(ctx, w, options)
	if err != nil {
		return err
	}
	if spawn := output.Spawn; spawn != nil {
		c.errOut.Print(c.errOut.Paint(term.Dim, text.Line(output.Night+"  "+cmp.Or(spawn.Title, spawn.Item)+"  ("+spawn.Agent+")")))
	}
	for _, stream := range output.Streams {
		c.out.Print(c.out.Paint(term.Dim, "── "+stream.Name+" ──"), stream.Text)
	}
	if len(output.Streams) == 0 {
		c.warn(words(w).F("it has printed nothing (output is kept for retention.days)", "出力はありません（出力の保存期間は retention.days です）"))
	}
	return nil
}
