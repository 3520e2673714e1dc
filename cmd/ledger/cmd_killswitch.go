package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/traces"
)

func (c *cli) stopCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "stop",
		Short:   "Set the killswitch: no further item or night starts",
		Example: "  ledger stop",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			w := c.open()
			if !traces.Stopped(w.Home) {
				note := "Set by `ledger stop` at " + w.Now().Format(time.RFC3339) + ". `ledger resume` removes it.\n"
				// On a full disk the empty file is enough.
				if err := os.WriteFile(w.Home.Killswitch(), []byte(note), 0o600); !traces.Stopped(w.Home) {
					return fmt.Errorf("set the killswitch: %w; make the home writable", err)
				}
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
			say := words(c.open())
			switch err := os.Remove(c.home.Killswitch()); {
			case errors.Is(err, fs.ErrNotExist):
				c.out.Print(say.F("The killswitch was not set.", "キルスイッチは置かれていません。"))
			case err != nil:
				return fmt.Errorf("clear the killswitch: %w; remove it by hand", err)
			default:
				c.out.Print(say.F("Resumed. The next run goes ahead.", "再開しました。次回から通常どおり実行します。"))
			}
			return nil
		},
	}
}
