package main

import (
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/deploy/verifier"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/fleet"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier"
	"nightledger.example/ledger/producers/dispatch"
)

func (c *cli) dispatchCommand() *cobra.Command {
	var dry, asJSON bool
	cmd := &cobra.Command{
		Use:   "dispatch",
		Short: "Run the tasks of schedule.json that are due",
		Long: "Run the tasks of schedule.json that are due, one at a time. `ledger deploy install`\n" +
			"has this done every half hour. Exits 0 whatever the tasks did.",
		Example: "  ledger dispatch --dry-run",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.dispatch(cmd.Context(), dry, asJSON) },
	}
	cmd.Flags().BoolVar(&dry, "dry-run", false, "only list what is due")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (c *cli) dispatch(ctx context.Context, dry, asJSON bool) error {
	ctx, stop := untilStopped(ctx)
	defer stop()
	w, err := c.usable()
	if !dry {
		// Before the tasks, which may take hours, and with broken settings too.
		c.keepWatch(ctx, w)
		// A long history may take minutes, so that waits for the tasks. The verdict tells of a failure.
		defer func() { _ = w.Log.CatchUp(ctx) }()
	}
	if err != nil {
		return err
	}
	say, out := words(w), c.out
	if asJSON {
		out = c.errOut
	}
	var found dispatch.Report
	if dry {
		found = dispatch.Preview(ctx, w)
	} else {
		rec := w.Recorder(w.Tonight())
		rec.Aside, rec.Observe = true, c.aside(w, func(e events.Event) {
			switch data := e.Data.(type) {
			case events.Exit:
				out.Print(data.Item + ": " + say.Event(e))
			case events.Deferred:
				out.Print(data.Item + ": " + say.Event(e))
			case events.Missed, events.Schedule:
				out.Print(say.Event(e))
			}
		})
		found = dispatch.Run(ctx, rec, func() {
			// The next dispatch closes its task's record, and the morning tells.
			time.AfterFunc(5*time.Second, func() { os.Exit(1) })
			c.warn(say.F("no progress for two hours beyond the task's timeout; run `ledger dispatch` again, or wait for the next",
				"タスクのタイムアウトから2時間進んでいません。`ledger dispatch` をやり直すか、次回を待ってください"))
		})
	}
	if len(found.Ran) > 0 {
		refreshViews(context.WithoutCancel(ctx), w)
	}
	c.printDispatch(w, found, dry && !asJSON)
	if asJSON {
		return writeJSON(c.out, found)
	}
	return nil
}

// keepWatch stands in for a verifier whose entry is out of order, and sends what is owed.
func (c *cli) keepWatch(ctx context.Context, w *workspace.Workspace) {
	// Not verifier.Announce, which would use up a home ID every half hour.
	if w.Log.Shared() {
		installed, _ := deploy.Load(w.Home)
		fleet.Publish(ctx, w, installed != nil)
	}
	night, untold := verifier.Unwatched(ctx, w)
	rec := w.Recorder(night)
	if untold {
		verifier.Conclude(ctx, rec, verifier.Findings{})
	}
	if notifier.MayOwe(w) {
		decisions, _ := notifier.Flush(ctx, w, rec.Run)
		c.printDecisions(w, decisions)
	}
}

func (c *cli) printDispatch(w *workspace.Workspace, found dispatch.Report, list bool) {
	say := words(w)
	if found.Snag != nil {
		c.warn(say.Snag(*found.Snag))
	}
	if found.Busy {
		c.warn(say.F("another dispatcher is at work", "別のディスパッチャーが実行中です"))
	} else if found.Killswitch && len(found.Due) > 0 {
		c.warn(say.Killswitch(w.Home.Killswitch()))
	}
	if !list {
		return
	}
	for _, missed := range found.Missed {
		c.out.Print(say.Event(events.Event{Data: missed}))
	}
	for _, due := range found.Due {
		c.out.Print(due.At.Format("2006-01-02 15:04  ") + text.Line(due.ID))
	}
	if len(found.Due) == 0 {
		c.out.Print(say.F("Nothing is due.", "実行予定のタスクはありません。"))
	}
}
