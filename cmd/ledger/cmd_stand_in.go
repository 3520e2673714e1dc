package main

import (
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/clock"
)

func standInCommand() *cobra.Command {
	var quick bool
	cmd := &cobra.Command{
		Use:    app.StandInCommand,
		Short:  "The agent of demo and rehearse",
		Hidden: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, _ = io.Copy(io.Discard, os.Stdin)
			now, err := clock.FromEnv(os.Getenv)
			if err != nil {
				return err
			}
			// Late in the night it takes just long enough to leave no room for another item.
			work := 300 * time.Millisecond
			deadline, _ := time.Parse(time.RFC3339, os.Getenv("LEDGER_DEADLINE"))
			if spare := deadline.Sub(now.Now()) - 10*time.Minute; spare < 5*time.Second {
				work += max(0, spare)
			}
			if !quick {
				clock.Wait(cmd.Context(), now, work)
			}
			// A kept demo also uses this command as a channel, which writes no result.
			result := os.Getenv("LEDGER_RESULT")
			if result == "" {
				return nil
			}
			return os.WriteFile(result, []byte(`{"completed": true}`), 0o600)
		},
	}
	cmd.Flags().BoolVar(&quick, "quick", false, "take no time")
	return cmd
}
