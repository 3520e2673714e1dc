package main

import (
	"context"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/console"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
)

func (c *cli) deployStatusCommand(options *deploy.Options) *cobra.Command {
	var selfTest, asJSON bool
	cmd := &cobra.Command{
		Use:  "status",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.deployStatus(cmd.Context(), *options, selfTest, asJSON)
		},
	}
	cmd.Flags().BoolVar(&selfTest, "self-test", false, "")
	cmd.Flags().BoolVar(&asJSON, "json", false, "")
	return cmd
}

func (c *cli) deployStatus(ctx context.Context, options deploy.Options, selfTest, asJSON bool) error {
	w := c.open()
	status, err := app.DeployStatus(ctx, w, options)
	if err != nil {
		return err
	}
	if !asJSON {
		c.out.Print(console.Deployment(words(w), status)...)
	}
	ok := len(status.Problems) == 0
	if selfTest {
		passed := runSelfTest(ctx, c.textOut(asJSON), w, &status)
		ok = ok && passed
	}
	if asJSON {
		err = c.printJSON(status)
	}
	if !ok {
		return exitCode(1)
	}
	return err
}

func runSelfTest(ctx context.Context, out *term.Out, w *workspace.Workspace, status *app.Deployment) (passed bool) {
	ctx, stop := untilStopped(ctx)
	defer stop()
	say := words(w)
	out.Print("", say.F("Self-test of %s, with a scratch entry:", "%s のセルフテスト（一時的なタスクを使います）:", status.Scheduler))
	passed = status.RunSelfTest(ctx, w, func(step app.Check) { out.Print(console.CheckLine(out, step)) })
	if !passed {
		out.Print("", say.F("A night may fail in the same way. Fix that, and test again. Linux has a second scheduler: see --scheduler.", "夜間も同じ理由で失敗するおそれがあります。原因を取り除いてから、もう一度お試しください。Linux では --scheduler で別のものも選べます。"))
	}
	return passed
}
