package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
)

func (c *cli) auditCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "audit [FILE]",
		Short: "Check and heal the log, or check an export",
		Long: "Compare the log's two copies and heal each from the other. With a FILE, check that\n" +
			"export's hash chain, and compare it with the log where the log has its events.\n\n" +
			"Exits 1 when events are lost or a line was edited.",
		Example: "  ledger audit\n  ledger audit january.jsonl",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				return c.auditFile(cmd.Context(), args[0], asJSON)
			}
			return c.auditLog(cmd.Context(), asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (c *cli) auditLog(ctx context.Context, asJSON bool) error {
	w := c.open()
	say, rec := words(w), w.Recorder(w.Tonight())
	report, auditErr := w.Log.Audit(ctx)
	lines := []string{say.F("Events: %d. Nights: %d.", "イベント %d件、%d晩分。", report.Events, report.Nights)}
	for _, repair := range report.Repairs {
		rec.Record(repair)
		lines = append(lines, say.Repair(repair))
	}
	for _, lost := range report.Lost {
		lines = append(lines, "🚨 "+lost.Night+" "+lost.Host+": "+say.Loss(lost.Loss))
	}
	if len(report.Lost) == 0 && auditErr == nil {
		lines = append(lines, say.F("Both copies are whole.", "どちらの写しも完全です。"))
	}
	if !asJSON {
		c.out.Print(lines...)
	} else if err := writeJSON(c.out, report); err != nil {
		return err
	}
	switch _, down := w.Log.Health(); {
	case down != nil && w.Log.Shared():
		return fleetError(w, down)
	case auditErr != nil:
		return fmt.Errorf("%w; the other copy is in use meanwhile, so clear the cause and audit again", auditErr)
	case len(report.Lost) > 0:
		return exitCode(1)
	}
	return nil
}
