package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier"
	"nightledger.example/ledger/notifier/wording"
)

func (c *cli) doctorCommand() *cobra.Command {
	var notify, scheduled, asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say whether tonight will work",
		Long: "Say whether tonight will work, as seen from the scheduler's bare environment.\n" +
			"It starts no agent and repairs nothing. Exits 1 if something is wrong.",
		Example: "  ledger doctor --notify\n  ledger deploy install --doctor 21:00",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.doctor(cmd.Context(), notify, scheduled, asJSON)
		},
	}
	cmd.Flags().BoolVar(&notify, "notify", false, "also send a test message to every channel, and ping the heartbeat")
	cmd.Flags().BoolVar(&scheduled, "scheduled", false, "say nothing unless something is wrong, and then notify")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (c *cli) doctor(ctx context.Context, notify, scheduled, asJSON bool) error {
	w := c.openQuietly()
	say := words(w)
	d, is, err := installed(ctx, w, deploy.Options{})
	if err != nil {
		return err
	}
	e := &doctor{Workspace: w, say: say, description: d, night: w.Config.Nights().Of(w.Config.Night.Start.After(w.Now(), w.Config.Zone))}
	e.entries(ctx, is)
	e.shellOnly(os.Getenv)
	atNight(w, d, func(bare *workspace.Workspace) {
		e.Workspace = bare
		e.all(ctx)
		if notify {
			testMessage(ctx, bare, &e.checks)
		}
		e.heartbeat(ctx, notify)
	})
	conclusion := say.F("Tonight will not work as it should: %s.", "このままでは今夜は正しく動きません（問題 %s）。", say.Count(len(e.problems()), "problem"))
	if e.OK && e.unproven {
		conclusion = say.F("Nothing is wrong, but it is not proven.", "問題は見つかりませんが、未実証（not proven）です。")
	} else if e.OK {
		conclusion = say.F("Tonight should work.", "今夜は動く見込みです。")
	}
	if scheduled && e.OK && !asJSON {
		return nil
	} else if scheduled && !e.OK {
		c.tellProblems(ctx, w, e)
	}
	return c.printChecks(e.checks, conclusion, asJSON)
}

func (c *cli) tellProblems(ctx context.Context, w *workspace.Workspace, e *doctor) {
	report := wording.Report{
		Night: e.night.Name, Host: w.Config.Host, Level: events.LevelWarn, Code: "doctor",
		Headline: e.say.F("⚠️ Night %s will not work as it should", "⚠️ 夜間バッチ %s はこのままでは正しく動きません", e.night.Name),
	}
	for _, problem := range e.problems() {
		report.Evidence = append(report.Evidence, w.Masker.Text(problem.Detail))
	}
	for _, delivery := range notifier.Announce(ctx, w, report) {
		if delivery.Err != nil {
			c.warn(delivery.Channel + ": " + delivery.Err.Error())
		}
	}
}

// testMessage sends a message to every channel, and adds a finding for each.
func testMessage(ctx context.Context, w *workspace.Workspace, c *checks) {
	say := words(w)
	report := wording.Report{
		Night: w.Tonight(), Host: w.Config.Host, Level: events.LevelOK, Code: "test",
		Headline: say.F("✅ A test message from Nightledger on %s", "✅ Nightledger（%s）からのテストメッセージです", w.Config.Host),
	}
	deliveries := notifier.Announce(ctx, w, report)
	if len(deliveries) == 0 {
		c.add("message", checkProblem, say.F("There is no channel for a test message. Add a [[notify]] table.", "テストメッセージの送り先がありません。[[notify]] を追加してください。"))
	}
	for _, delivery := range deliveries {
		if delivery.Err != nil {
			c.add("message", checkProblem, say.F("%s did not take the test message (%v). Check its [[notify]] table.", "%s にテストメッセージを送れません（%v）。[[notify]] を確認してください。", delivery.Channel, delivery.Err))
		} else {
			c.add("message", checkOK, say.F("A test message went to %s.", "%s にテストメッセージを送りました。", delivery.Channel))
		}
	}
}
