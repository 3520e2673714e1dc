package main

import (
	"context"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/console"
)

func (c *cli) auditCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:  "audit [FILE]",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				return c.auditFile(cmd.Context(), args[0], asJSON)
			}
			return c.auditLog(cmd.Context(), asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "")
	return cmd
}

func (c *cli) auditLog(ctx context.Context, asJSON bool) error {
	w := c.open()
	audit, auditErr := app.Audit(ctx, w)
	if !asJSON {
		c.out.Print(console.LogAudit(words(w), audit)...)
	} else if err := c.printJSON(audit); err != nil {
		return err
	}
	if auditErr == nil && len(audit.Lost) > 0 {
		return exitCode(1)
	}
	return auditErr
}

func (c *cli) auditFile(ctx context.Context, path string, asJSON bool) error {
	w := c.open()
	audit, err := app.AuditFile(ctx, w, path)
	if err != nil {
		return err
	}
	if audit.Lines == 0 {
		c.warn(words(w).F("%s is empty; if you expected events, export again", "%s は空です。イベントがあるはずなら、もう一度エクスポートしてください", path))
	}
	if !asJSON {
		c.out.Print(console.FileAudit(words(w), path, audit)...)
	} else if err := c.printJSON(audit); err != nil {
		return err
	}
	return exitCode(min(1, len(audit.Faults)))
}
