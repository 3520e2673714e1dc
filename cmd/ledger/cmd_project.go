package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/metrics"
)

// projectors lists what `ledger project` can run. Its usage line and the completions are made
// from this list.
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
	var names []string
	projectors := c.projectors()
	for _, p := range projectors {
		names = append(names, p.Name)
	}
	cmd := &cobra.Command{
		Use:       "project " + strings.Join(names, "|"),
		Args:      cobra.ExactArgs(1),
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			i := slices.Index(names, args[0])
			if i < 0 {
				return app.Usage(text.F("this build has no projector %q%v", "このビルドにプロジェクター %q はありません%v", text.Head(args[0], 40), text.Suggest(args[0], names)))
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
	cmd.Flags().BoolVar(&rebuild, "rebuild", false, "")
	cmd.Flags().BoolVar(&follow, "follow", false, "")
	return cmd
}
