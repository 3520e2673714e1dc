package main

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/console"
	"nightledger.example/ledger/internal/view/term"
)

func (c *cli) logsCommand() *cobra.Command {
	var night string
	var raw, transcript bool
	cmd := &cobra.Command{
		Use:   "logs [ITEM]",
		Short: "Show what an agent printed, by default the latest",
		Long: "Show an item's latest attempt. At a terminal this is a transcript of all its rounds: what the agent said, " +
			"each tool call, errors, the checks and the whole answer. In a pipe it is the streams that the agent and the checks printed in the last round.\n\n" +
			"ITEM is an item's id, or words from its title. \"prepare\" shows the prepare steps.",
		Example: "  ledger logs\n  ledger logs \"search box\" --night 2026-01-31\n  ledger logs --transcript | less",
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.logs(cmd.Context(), app.LogsOptions{Item: strings.Join(args, " "), Night: night}, raw, transcript || !raw && term.Interactive(os.Stdout))
		},
	}
	cmd.Flags().StringVar(&night, "night", "", "look only in the night of this `date`")
	cmd.Flags().BoolVar(&raw, "raw", false, "print every stream of every round, as it is kept")
	cmd.Flags().BoolVar(&transcript, "transcript", false, "print the transcript, also in a pipe")
	cmd.MarkFlagsMutuallyExclusive("raw", "transcript")
	return cmd
}

func (c *cli) logs(ctx context.Context, options app.LogsOptions, raw, transcript bool) error {
	w := c.open()
	output, err := app.Logs(ctx, w, options)
	if err != nil {
		return err
	}
	if spawn := output.Spawn; spawn != nil {
		c.errOut.Print(c.errOut.Paint(term.Dim, text.Line(output.Night+"  "+cmp.Or(spawn.Title, spawn.Item)+"  ("+spawn.Agent+")")))
	}
	switch {
	case output.Spawn == nil:
		console.Streams(c.out, output.Streams)
	case transcript:
		console.Transcript(c.out, words(w), output.Rounds)
	case raw:
		console.Raw(c.out, words(w), output.Rounds)
	default:
		console.Streams(c.out, output.Latest())
	}
	if len(output.Streams) == 0 && !transcript {
		c.warn(words(w).F("it has printed nothing (output is kept for retention.days)", "出力はありません（出力の保存期間は retention.days です）"))
	}
	return nil
}
