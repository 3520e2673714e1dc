package main

import (
	"context"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
)

func (c *cli) rehearseCommand() *cobra.Command {
	var notify, keep, asJSON bool
	cmd := &cobra.Command{
		Use:   "rehearse",
		Short: "Run tonight now, in a scratch home, with a stand-in agent",
		Long: "Run tonight now: the wrappers, the launcher, the batch and the verifier, in a\n" +
			"scratch home and the scheduler's bare environment, with your TODO file and a\n" +
			"stand-in agent. Your agents, prepare steps and check are not run.\n" +
			"Exits 1 if a trace is missing.",
		Example: "  ledger rehearse --notify",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.rehearse(cmd.Context(), notify, keep, asJSON) },
	}
	cmd.Flags().BoolVar(&notify, "notify", false, "also send a test message to your own channels")
	cmd.Flags().BoolVar(&keep, "keep", false, "keep the scratch home")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (c *cli) rehearse(ctx context.Context, notify, keep, asJSON bool) error {
	ctx, stop := untilStopped(ctx)
	defer stop()
	w := c.openQuietly()
	options := app.RehearseOptions{Notify: notify}
	if keep {
		options.Keep = func(scratch string) {
			c.warn(words(w).F("the scratch home is %s", "一時的なホームは %s です", scratch))
		}
	}
	report, err := app.Rehearse(ctx, w, options)
	if err != nil {
		return err
	}
	return c.printChecks(report, asJSON)
}
