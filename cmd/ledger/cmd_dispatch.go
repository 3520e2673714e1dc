package main

import (
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/dispatch"
)

func (c *cli) dispatchCommand() *cobra.Command {
	var dry, asJSON bool
	cmd := &cobra.Command{
		Use:  "dispatch",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.dispatch(cmd.Context(), dry, asJSON) },
	}
	cmd.Flags().BoolVar(&dry, "dry-run", false, "")
	cmd.Flags().BoolVar(&asJSON, "json", false, "")
	return cmd
}

func (c *cli) dispatch(ctx context.Context, dry, asJSON bool) error {
	ctx, stop := untilStopped(ctx)
	defer stop()
	w, err := c.openStrictly()
	if !dry {
		// This comes before the tasks, which may take hours.
		app.CoverForVerifier(ctx, w, c.printDecisions)
		// Shipping a long history may take minutes, so it comes last. The verdict reports a failure.
		defer func() { _ = w.Log.CatchUp(ctx) }()
	}
	if err != nil {
		return err
	}
	found := app.Dispatch(ctx, w, app.DispatchOptions{
		DryRun:  dry,
		Observe: c.dispatchObserver(w, c.textOut(asJSON)),
		Hung: func() {
			// The next dispatch closes the task's record, and the next verdict reports it.
			time.AfterFunc(5*time.Second, func() { os.Exit(1) })
			c.warn(words(w).F("no progress for two hours beyond the task's timeout; run `ledger dispatch` again, or wait for the next",
				"タスクのタイムアウトから2時間進んでいません。`ledger dispatch` をやり直すか、次回を待ってください"))
		},
	})
	c.printDispatch(w, found, dry && !asJSON)
	if asJSON {
		return c.printJSON(found)
	}
	return nil
}

func (c *cli) dispatchObserver(w *workspace.Workspace, out *term.Out) app.Observer {
	say := words(w)
	return c.observer(w, func(e events.Event) {
		switch data := e.Data.(type) {
		case events.Exit:
			out.Print(data.Item + ": " + say.Event(e))
		case events.Deferred:
			out.Print(data.Item + ": " + say.Event(e))
		case events.Missed, events.Schedule:
			out.Print(say.Event(e))
		}
	})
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
