package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/oklog/ulid/v2"
	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/sys/spool"
	"nightledger.example/ledger/internal/text"
)

func (c *cli) emitCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "emit MESSAGE",
		Short:   "Record a progress message, from an agent or any script",
		Example: `  ledger emit "tests pass, writing the docs"`,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef(`give the message, as in: %s emit "tests pass"`, text.Command())
			}
			message := text.Decode([]byte(strings.Join(args, " ")))
			if path := spool.Needed(c.home); path != "" {
				// The process that records it knows the user's secrets, and masks those too.
				if err := spool.Append(path, redact.New().Text(message)); err != nil {
					return fmt.Errorf("%w; let the agent write in its working folder", err)
				}
				return nil
			}
			// A child lacks the variables that the settings name, which is no fault of its own.
			w := c.openQuietly()
			rec := w.Recorder(w.Tonight())
			if run, night := os.Getenv("LEDGER_RUN"), os.Getenv("LEDGER_NIGHT"); events.ValidNight(night) {
				if _, err := ulid.ParseStrict(run); err == nil {
					rec.Run, rec.NightName = run, night
				}
			}
			progress := events.Progress{Message: message, Item: text.Head(os.Getenv("LEDGER_ITEM"), 64)}
			if err := w.Log.Jot(rec.Event(progress)); err != nil {
				return home.Unwritable(err)
			}
			return nil
		},
	}
}
