package main

import (
	"context"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
)

func (c *cli) stopCommand() *cobra.Command {
	var until string
	cmd := &cobra.Command{
		Use:  "stop",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			w := c.open()
			if cmd.Flags().Changed("until") {
				return c.pause(cmd.Context(), w, until)
			}
			if err := app.Stop(w); err != nil {
				return err
			}
			c.out.Print(words(w).F("Stopped. An item that is running may finish; nothing else starts until `ledger resume`.",
				"停止しました。実行中の項目は最後まで続きますが、`ledger resume` まで新しい項目は始まりません。"))
			return nil
		},
	}
	cmd.Flags().StringVar(&until, "until", "", "")
	return cmd
}

func (c *cli) pause(ctx context.Context, w *workspace.Workspace, until string) error {
	next, err := app.Pause(ctx, w, until)
	if err != nil {
		return err
	}
	say := words(w)
	c.out.Print(say.F("Paused. The next night starts at %s, or sooner after `ledger resume`. Recurring tasks go on.",
		"休止しました。次の夜は %s に始まります（`ledger resume` で早められます）。定期タスクは続きます。", next.Format("2006-01-02 15:04")))
	if traces.Stopped(w.Home) {
		c.warn(say.Killswitch(w.Home.Killswitch()))
	}
	return nil
}

func (c *cli) resumeCommand() *cobra.Command {
	return &cobra.Command{
		Use:  "resume",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			w := c.open()
			wasSet, err := app.Resume(cmd.Context(), w)
			if err != nil {
				return err
			}
			if wasSet {
				c.out.Print(words(w).F("Resumed. The next run goes ahead.", "再開しました。次回から通常どおり実行します。"))
			} else {
				c.out.Print(words(w).F("The killswitch was not set.", "キルスイッチは置かれていません。"))
			}
			return nil
		},
	}
}
