package main

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/metrics"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier"
	"nightledger.example/ledger/projectors/cooldown"
)

// projector is something that `project` can run.
type projector struct {
	// pass brings it up to date, from the start if rebuild is set.
	pass func(ctx context.Context, w *workspace.Workspace, rebuild bool) error
	// minds reports whether an event calls for another pass.
	minds func(events.Event) bool
}

// A follower also makes a pass now and then, to try again what failed.
const passEvery = time.Minute

func (c *cli) projectCommand() *cobra.Command {
	var rebuild, follow bool
	projectors := map[string]projector{
		"verdict":   {writeVerdictViews, func(e events.Event) bool { return e.Data.Type() != events.TypeProgress }},
		"cooldowns": {views(writeCooldownViews), func(e events.Event) bool { return slices.Contains(cooldown.Types(), e.Data.Type()) }},
		"budget":    {views(writeBudgetView), func(e events.Event) bool { return e.Data.Type() == events.TypeClaim }},
		"metrics":   {writeMetrics, func(e events.Event) bool { return e.Data.Type() != events.TypeProgress }},
		"notify":    {c.sendOwed, func(e events.Event) bool { return e.Data.Type() == events.TypeVerdict }},
	}
	cmd := &cobra.Command{
		Use:   "project verdict|cooldowns|budget|metrics|notify",
		Short: "Run one projector as its own process",
		Long: "Run one projector as its own process. It goes on from where it stopped.\n\n" +
			"  verdict     writes each night's verdict to verdicts/NIGHT.json\n" +
			"  cooldowns   writes AGENT-cooldown.json while an agent cools down\n" +
			"  budget      writes the day's allowance to executor-budget.json\n" +
			"  metrics     writes gauges for Prometheus to metrics.prom\n" +
			"  notify      sends the verdicts that are still owed; exits 1 if any still is",
		Example:   "  ledger project notify\n  ledger project verdict --follow",
		Args:      cobra.ExactArgs(1),
		ValidArgs: []string{"verdict", "cooldowns", "budget", "metrics", "notify"},
		RunE: func(cmd *cobra.Command, args []string) error {
			p, known := projectors[args[0]]
			if !known {
				return usagef("this build has no projector %q%s", text.Head(args[0], 40), text.Suggest(args[0], cmd.ValidArgs))
			}
			if follow {
				return c.follow(cmd.Context(), p, rebuild)
			}
			return p.pass(cmd.Context(), c.open(), rebuild)
		},
	}
	cmd.Flags().BoolVar(&rebuild, "rebuild", false, "start over from the first event")
	cmd.Flags().BoolVar(&follow, "follow", false, "keep running, and take each new event")
	return cmd
}

func (c *cli) follow(ctx context.Context, p projector, rebuild bool) error {
	ctx, stop := untilStopped(ctx)
	defer stop()
	w := c.open()
	wake := make(chan struct{}, 1)
	go func() {
		// The last old event is asked for too: it wakes a pass once following has begun.
		_ = w.Log.Follow(ctx, 1, p.minds, func(events.Event) error {
			select {
			case wake <- struct{}{}:
			default:
			}
			return nil
		})
	}()
	for ; ; rebuild = false {
		if err := p.pass(ctx, w, rebuild); err != nil && ctx.Err() == nil {
			c.warn(err.Error())
		}
		select {
		case <-ctx.Done():
			return nil
		case <-wake:
		case <-time.After(passEvery):
		}
	}
}

func writeMetrics(ctx context.Context, w *workspace.Workspace, rebuild bool) error {
	if rebuild {
		metrics.Forget(w)
	}
	return writeLocked(ctx, w, "metrics", 10*time.Second, metrics.Write)
}

func (c *cli) sendOwed(ctx context.Context, w *workspace.Workspace, rebuild bool) error {
	if rebuild {
		notifier.Forget(w)
	}
	decisions, settled := notifier.Flush(ctx, w, events.NewID())
	if c.printDecisions(w, decisions); !settled {
		return errors.New(words(w).F("a verdict is still owed; `ledger status` shows why", "未送信の判定が残っています。理由は `ledger status` で確認できます"))
	}
	return nil
}
