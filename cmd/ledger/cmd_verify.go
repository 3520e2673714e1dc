package main

import (
	"context"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
)

func (c *cli) verifyCommand() *cobra.Command {
	var options app.VerifyOptions
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Judge the last night, repair what it can, and notify",
		Long: "Judge the last night, repair what it can, and notify. On a cluster it can judge\n" +
			"other hosts too, each by its own times, and with --scheduled it does.\n\n" +
			"Exits 0 whatever the verdict, and with broken settings too.",
		Example: "  ledger verify --dry\n  ledger verify --scheduled\n  ledger verify --all-hosts --dry",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.verify(cmd.Context(), options, asJSON) },
	}
	cmd.Flags().BoolVar(&options.Dry, "dry", false, "record, repair and send nothing")
	cmd.Flags().BoolVar(&options.Scheduled, "scheduled", false, "judge the latest night whose night.verify time has come")
	cmd.Flags().StringVar(&options.Night, "night", "", "judge the night of this `date`")
	cmd.Flags().StringVar(&options.Host, "host", "", "judge another `host`; without a cluster, by its imported events and as --dry does")
	cmd.Flags().BoolVar(&options.AllHosts, "all-hosts", false, "judge this host, and every other that is not retired")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the verdict as JSON; with --all-hosts, a list")
	return cmd
}

func (c *cli) verify(ctx context.Context, options app.VerifyOptions, asJSON bool) error {
	if options.AllHosts && options.Host != "" {
		return usagef("--host and --all-hosts do not go together; keep one")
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
