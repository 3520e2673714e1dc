package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/batch"
)

func (c *cli) rehearseCommand() *cobra.Command {
	var notify, keep, asJSON bool
	cmd := &cobra.Command{
		Use:   "rehearse",
		Short: "Run tonight now, in a scratch home, with a stand-in agent",
		Long: "Run tonight now: the wrappers, the launcher, the batch and the verifier, in a\n" +
			"scratch home and the scheduler's bare environment, with your TODO file and a\n" +
			"stand-in agent. Your agents, prepare steps and check are not run.\n" +
			"Exits 1 if a trace is missing.",
		Example: "  ledger rehearse --notify",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.rehearse(cmd.Context(), notify, keep, asJSON) },
	}
	cmd.Flags().BoolVar(&notify, "notify", false, "also send a test message to your own channels")
	cmd.Flags().BoolVar(&keep, "keep", false, "keep the scratch home")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (c *cli) rehearse(ctx context.Context, notify, keep, asJSON bool) error {
	ctx, stop := untilStopped(ctx)
	defer stop()
	w := c.openQuietly()
	if w.Broken != nil {
		return w.Broken
	}
	say := words(w)
	d, _, err := installed(ctx, w, deploy.Options{})
	if err != nil {
		return err
	}
	scratch, err := scratchHome("rehearsal")
	if err != nil {
		return err
	}
	if keep {
		c.warn(say.F("the scratch home is %s", "一時的なホームは %s です", scratch))
	} else {
		defer os.RemoveAll(scratch)
	}
	r := rehearsal{own: w, say: say, scratch: home.Dir(scratch)}
	atNight(w, d, func(bare *workspace.Workspace) {
		r.expect("settings", bare.Broken == nil, say.F("Your settings can be read in the scheduler's environment.", "スケジューラの環境でも設定を読めます。"),
			say.Trouble(events.ReasonSettings, "", fmt.Sprint(bare.Broken)))
		if abort := (batch.Request{Settings: w.Config.Night}).Obstacle(); abort != nil {
			r.add("settings", checkProblem, say.Trouble(abort.Reason, abort.Subject, abort.Detail))
		}
	})
	if err := r.perform(ctx, d); err != nil {
		return err
	}
	if notify {
		atNight(w, d, func(bare *workspace.Workspace) { testMessage(ctx, bare, &r.checks) })
	}
	conclusion := say.F("The rehearsal failed; --keep leaves its home to look into.", "リハーサルは失敗しました。--keep で一時的なホームを残して調べられます。")
	if r.OK {
		conclusion = say.F("The rehearsal went through. Only `ledger run --max 1` proves the real agent.", "リハーサルは通りました。本物のエージェントは `ledger run --max 1` で確認してください。")
	}
	return c.printChecks(r.checks, strings.TrimSpace(r.message+"\n\n"+conclusion), asJSON)
}
