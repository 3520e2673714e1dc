package main

import (
	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
)

func (c *cli) stopCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "stop",
		Short:   "Set the killswitch: no further item or night starts",
		Example: "  ledger stop",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			w := c.open()
			if err := app.Stop(w); err != nil {
				return err
			}
			c.out.Print(words(w).F("Stopped. An item that is running may finish; nothing else starts until `ledger resume`.",
				"停止しました。実行中の項目は最後まで続きますが、`ledger resume` まで新しい項目は始まりません。"))
			return nil
		},
	}
}

func (c *cli) resumeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "resume",
		Short:   "Clear the killswitch",
		Example: "  ledger resume",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			w := c.open()
			wasSet, err := app.Resume(w)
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
