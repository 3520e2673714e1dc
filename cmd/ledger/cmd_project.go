package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/metrics"
)

// projectors lists what `ledger project` can run, in the order of its help. The help and the
// completions are made from this list.
func (c *cli) projectors() []app.Projector {
	return []app.Projector{
		app.VerdictProjector,
		app.CooldownsProjector,
		app.BudgetProjector,
		metrics.Projector,
		app.NotifyProjector(c.printDecisions),
		app.ForgesProjector,
	}
}

func (c *cli) projectCommand() *cobra.Command {
	var rebuild, follow bool
	var names, summaries []string
	projectors := c.projectors()
	for _, p := range projectors {
		names = append(names, p.Name)
		summaries = append(summaries, fmt.Sprintf("  %-11s %s", p.Name, p.Summary))
	}
	cmd := &cobra.Command{
		Use:       "project " + strings.Join(names, "|"),
		Short:     "Run one projector as its own process",
		Long:      "Run one projector as its own process. It goes on from where it stopped.\n\n" + strings.Join(summaries, "\n"),
		Example:   "  ledger project notify\n  ledger project verdict --follow",
		Args:      cobra.ExactArgs(1),
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			i := slices.Index(names, args[0])
			if i < 0 {
				return usagef("this build has no projector %q%s", text.Head(args[0], 40), text.Suggest(args[0], names))
			}
			if !follow {
				return projectors[i].Pass(cmd.Context(), c.open(), rebuild)
			}
			ctx, stop := untilStopped(cmd.Context())
			defer stop()
			projectors[i].Follow(ctx, c.open(), rebuild, func(err error) { c.warn(err.Error()) })
			return nil
		},
	}
	cmd.Flags().BoolVar(&rebuild, "rebuild", false, "start over from the first event")
	cmd.Flags().BoolVar(&follow, "follow", false, "keep running, and take each new event")
	return cmd
}
