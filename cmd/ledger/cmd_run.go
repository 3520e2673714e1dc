package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/console"
	"nightledger.example/ledger/internal/workspace"
)

func (c *cli) runCommand() *cobra.Command {
	var flags nightFlags
	var dry bool
	cmd := &cobra.Command{
		Use:  "run",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if dry {
				return c.plan(cmd.Context(), &flags)
			}
			return c.run(cmd.Context(), &flags)
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&dry, "dry-run", false, "")
	return cmd
}

func (c *cli) run(ctx context.Context, flags *nightFlags) error {
	ctx, stop := untilStopped(ctx)
	defer stop()
	if flags.Only != "" {
		w := workspace.Open(c.home, c.clock)
		id, err := app.FindOnly(ctx, w, flags.BatchOptions)
		w.Close()
		if err != nil {
			return err
		}
		flags.Only = id
	}
	out := c.textOut(flags.json)
	var progress *console.Progress
	result := app.Run(ctx, app.RunOptions{
		BatchOptions: flags.BatchOptions, Home: c.home, Clock: c.clock,
		Opened: func(w *workspace.Workspace) app.Observer {
			if !w.Config.Night.Enabled && w.Broken == nil {
				c.warn(words(w).Disabled())
			}
			progress = console.NewProgress(w, out, c.errOut)
			return progress.Observe
		},
		NotDue: func(w *workspace.Workspace, off events.Off) { c.warn(words(w).Note(off.Note())) },
		Finished: func(w *workspace.Workspace, night app.FinishedNight) {
			progress.Close()
			out.Print("")
			_ = c.printVerdict(night.Report, flags.json)
			c.printDecisions(w, night.Decisions)
			if n := night.Report.Counts; !flags.Scheduled && night.Report.Code == events.CodeDeadlineCut && n.Unprocessed == n.Planned {
				c.warn(app.TooLateToRun(w)...)
			}
		},
	})
	progress.Close()
	if flags.json && !result.Finished {
		_ = c.verify(ctx, app.VerifyOptions{Dry: true}, true)
	}
	return exitCode(result.Code)
}

const batchCommandName = app.BatchCommand

func (c *cli) batchCommand() *cobra.Command {
	return &cobra.Command{
		Use:    batchCommandName,
		Short:  "The batch's process, which only `ledger run` starts",
		Hidden: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilStopped(cmd.Context())
			defer stop()
			return app.ServeBatch(ctx, c.clock, os.Stdin, os.Stdout)
		},
	}
}
