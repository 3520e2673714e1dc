package main

import (
	"cmp"
	"context"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/deploy/verifier"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/power"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier"
	"nightledger.example/ledger/producers/batch"
	"nightledger.example/ledger/producers/launcher"
)

func (c *cli) runCommand() *cobra.Command {
	var flags nightFlags
	var dry bool
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Work through the TODO file until the deadline, and report",
		Long: "Work through the TODO file, one item at a time, until the deadline, and report.\n\n" +
			"Exits 0 when the batch ended or was cut, whatever the items did; 1 after an abort\n" +
			"or an interruption; 2 for bad settings.",
		Example: "  ledger run\n  ledger run --todo HANDOFF.md --count 2 --timeout 20m",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if dry {
				return c.plan(cmd.Context(), &flags)
			}
			return c.run(cmd.Context(), &flags)
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&dry, "dry-run", false, "the same as ledger plan")
	return cmd
}

// reportGCPercent trades a few milliseconds for memory. Most of the heap is the server's blocks,
// which the collector does not have to scan.
const reportGCPercent = 50

func (c *cli) run(ctx context.Context, flags *nightFlags) error {
	ctx, stop := untilStopped(ctx)
	defer stop()
	// If the system refuses to stay awake, the night still runs, and any sleep is recorded.
	if release, err := power.KeepAwake("Nightledger is running a night"); err == nil {
		defer release()
	}
	self, _ := os.Executable()
	out := c.out
	if flags.json {
		out = c.errOut
	}
	var shown *progress
	reported := false
	code := launcher.Launch{
		Home: c.home, Clock: c.clock, Redo: flags.redo, Scheduled: flags.scheduled, Flags: flags.apply,
		Batch: []string{cmp.Or(self, os.Args[0]), batchCommandName},
		Opened: func(w *workspace.Workspace) func(events.Event, error) {
			if !w.Config.Night.Enabled && w.Broken == nil {
				c.warn(words(w).Disabled())
			}
			verifier.Announce(ctx, w)
			shown = newProgress(w, out, c.errOut)
			return shown.observe
		},
		Report: func(rec *workspace.Recorder) {
			// The report reads the whole night, and is where a run's memory peaks.
			debug.SetGCPercent(reportGCPercent)
			// The message goes first, because a terminal can block. An interruption is reported too.
			verdict, decisions := report(context.WithoutCancel(ctx), rec)
			shown.close()
			reported = true
			out.Print("")
			_ = c.printVerdict(words(rec.Workspace).Report(rec.Config.Host, rec.NightName, verdict), flags.json)
			c.printDecisions(rec.Workspace, decisions)
			rec.RenewCheckpoints(ctx)
		},
	}.Run(ctx)
	shown.close()
	if flags.json && !reported {
		_ = c.verify(ctx, verifyFlags{dry: true, json: true})
	}
	return exitCode(code)
}

// report concludes a run's night and sends what is owed.
func report(ctx context.Context, rec *workspace.Recorder) (events.Verdict, []events.Event) {
	verdict := verifier.Conclude(ctx, rec, verifier.Findings{})
	decisions, _ := notifier.Flush(ctx, rec.Workspace, rec.Run)
	refreshViews(ctx, rec.Workspace)
	prune(ctx, rec.Workspace)
	_ = deploy.Renew(rec.Home) // The verifier's wrapper tries again.
	return verdict, decisions
}

const batchCommandName = "internal-batch"

func (c *cli) batchCommand() *cobra.Command {
	return &cobra.Command{
		Use:    batchCommandName,
		Short:  "The batch's process, which only `ledger run` starts",
		Hidden: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilStopped(cmd.Context())
			defer stop()
			return batch.Serve(ctx, c.clock, os.Stdin, os.Stdout, func(rec *workspace.Recorder) { report(cmd.Context(), rec) })
		},
	}
}
