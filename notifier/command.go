package notifier

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/notifier/internal/program"
)

func init() {
	register(config.KindCommand, func(c channelSettings) sender { return command(c) })
}

// command gives the whole message to a program of the user's, which exits 0 once it is delivered.
type command channelSettings

func (c command) send(ctx context.Context, m message) error {
	lines := m.lines()
	fields := []string{
		"LEDGER_HEADLINE=" + text.Head(lines[0], 1000), "LEDGER_LEVEL=" + string(m.Level), "LEDGER_CODE=" + string(m.Code),
		"LEDGER_NIGHT=" + m.Night, "LEDGER_HOST=" + m.Host,
	}
	run := program.Runner{Clock: c.w.Clock, Timeout: c.Timeout, Masker: c.w.Masker}
	err := run.Run(ctx, proc.Spec{
		Argv: c.Command, Dir: string(c.w.Home), Env: slices.Concat(c.w.Config.Environ(), c.Env, fields),
		Stdin: strings.NewReader(strings.Join(lines, "\n") + "\n"),
	})
	if _, exited := errors.AsType[program.ExitError](err); exited {
		return fmt.Errorf("%w: %w; try the channel's command by hand", errRefused, err)
	} else if err != nil {
		return fmt.Errorf("%w; check the channel's command and timeout", err)
	}
	return nil
}
