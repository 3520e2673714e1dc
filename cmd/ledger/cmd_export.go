package main

import (
	"bufio"
	"errors"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store"
)

func (a *app) exportCommand() *cobra.Command {
	filter := store.Filter{Envelopes: true}
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Print the events as hash-chained JSON lines",
		Example: "  ledger export --since 2026-01-01 > january.jsonl",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			w := a.open()
			if filter.Night, err = nightArg(w, filter.Night); err != nil {
				return err
			}
			if filter.Since, err = nightArg(w, filter.Since); err != nil {
				return err
			}
			out := bufio.NewWriterSize(a.out, 256<<10)
			lines := events.NewWriter(out)
			err = w.Log.Scan(cmd.Context(), filter, func(e events.Event) error {
				if e.Data.Type() == events.TypeLoss {
					a.warn(words(w).F("events of the night %s are lost; see `ledger audit`", "%s の夜のイベントが失われています。`ledger audit` で確認してください", e.Night))
				}
				return lines.Write(e)
			})
			if _, down := w.Log.Health(); down != nil {
				a.warn("read from the journal alone: " + down.Error())
			}
			return errors.Join(err, out.Flush())
		},
	}
	cmd.Flags().StringVar(&filter.Night, "night", "", "only the night of this `date`")
	cmd.Flags().StringVar(&filter.Since, "since", "", "only the nights from this `date` on")
	return cmd
}
