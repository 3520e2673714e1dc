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
		Use: "logs [ITEM]",
		RunE: func(cmd *cobra.Command, args []string) error {
			if raw && transcript {
				return app.Usage(text.F("--raw and --transcript do not go together; keep one", "--raw と --transcript は同時に指定できません。どちらか一方にしてください"))
			}
			return c.logs(cmd.Context(), app.LogsOptions{Item: strings.Join(args, " "), Night: night}, raw, transcript || !raw && term.Interactive(os.Stdout))
		},
	}
	cmd.Flags().StringVar(&night, "night", "", "")
	cmd.Flags().BoolVar(&raw, "raw", false, "")
	cmd.Flags().BoolVar(&transcript, "transcript", false, "")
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
