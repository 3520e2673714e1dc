package main

import (
	"context"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
)

func (c *cli) verifyCommand() *cobra.Command {
	var options app.VerifyOptions
	var asJSON bool
	cmd := &cobra.Command{
		Use:  "verify",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.verify(cmd.Context(), options, asJSON) },
	}
	cmd.Flags().BoolVar(&options.Dry, "dry", false, "")
	cmd.Flags().BoolVar(&options.Scheduled, "scheduled", false, "")
	cmd.Flags().StringVar(&options.Night, "night", "", "")
	cmd.Flags().StringVar(&options.Host, "host", "", "")
	cmd.Flags().BoolVar(&options.AllHosts, "all-hosts", false, "")
	cmd.Flags().BoolVar(&asJSON, "json", false, "")
	return cmd
}

func (c *cli) verify(ctx context.Context, options app.VerifyOptions, asJSON bool) error {
	if options.AllHosts && options.Host != "" {
		return app.Usage(text.F("--host and --all-hosts do not go together; keep one", "--host と --all-hosts は同時に指定できません。どちらか一方にしてください"))
	}
	w := c.open()
	if options.Dry && !options.AllHosts {
		disableGC()
		w.Log.Glance(w.Config.Host)
	}
	result, err := app.Verify(ctx, w, options)
	if err != nil {
		return err
	}
	c.warn(result.Warnings...)
	// A closed output does not change the exit code.
	switch {
	case asJSON && options.AllHosts:
		_ = c.printJSON(result.Reports)
	case asJSON:
		_ = c.printJSON(result.Reports[0])
	default:
		for i, report := range result.Reports {
			if i > 0 {
				c.out.Print("")
			}
			c.out.Print(report.Text())
		}
	}
	if !options.Dry {
		c.printDecisions(w, result.Decisions)
	}
	if result.HeartbeatErr != nil {
		c.warn("heartbeat: " + result.HeartbeatErr.Error())
	}
	return nil
}
