package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store"
	"nightledger.example/ledger/internal/home"
)

func (c *cli) exportCommand() *cobra.Command {
	filter := store.Filter{Envelopes: true}
	var until, path string
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Print the events as hash-chained JSON lines",
		Example: "  ledger export --since 2026-01-01 --until 2026-01-31 -o january.jsonl",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			w := c.open()
			if filter.Night, err = nightArg(w, filter.Night); err != nil {
				return err
			}
			if filter.Since, err = nightArg(w, filter.Since); err != nil {
				return err
			}
			if until, err = nightArg(w, until); err != nil {
				return err
			}
			if until != "" && until < filter.Since {
				return usagef("--until %s is before --since %s; swap them", until, filter.Since)
			}
			out := bufio.NewWriterSize(c.out, 256<<10)
			if path != "-" {
				if err := checkOutput(w, path); err != nil {
					return err
				}
				file, openErr := os.OpenFile(home.Tilde(path), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
				if openErr != nil {
					return fmt.Errorf("%w; give -o a file in a folder that you can write", openErr)
				}
				defer func() { err = errors.Join(err, file.Close()) }()
				out.Reset(file)
			}
			lines := events.NewWriter(out)
			err = w.Log.Scan(cmd.Context(), filter, func(e events.Event) error {
				if until != "" && e.Night > until {
					return nil
				}
				if e.Data.Type() == events.TypeLoss {
					c.warn(words(w).F("events of the night %s are lost; see `ledger audit`", "%s の夜のイベントが失われています。`ledger audit` で確認してください", e.Night))
				}
				return lines.Write(e)
			})
			if _, down := w.Log.Health(); down != nil {
				c.warn("read from the journal alone: " + down.Error())
			}
			return errors.Join(err, out.Flush())
		},
	}
	cmd.Flags().StringVar(&filter.Night, "night", "", "only the night of this `date`")
	cmd.Flags().StringVar(&filter.Since, "since", "", "only the nights from this `date` on")
	cmd.Flags().StringVar(&until, "until", "", "only the nights up to and including this `date`")
	// The > of Windows PowerShell re-encodes text, which would break the hashes.
	cmd.Flags().StringVarP(&path, "output", "o", "-", "write to this `file`; - is standard output")
	return cmd
}
