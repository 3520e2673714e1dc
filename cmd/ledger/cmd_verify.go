package main

import (
	"context"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/deploy/verifier"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/power"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier"
	"nightledger.example/ledger/notifier/wording"
)

type verifyFlags struct {
	dry, scheduled, all, json bool
	night, host               string
}

func (c *cli) verifyCommand() *cobra.Command {
	var flags verifyFlags
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Judge the last night, mend what can be mended, and notify",
		Long: "Judge the last night, mend what can be mended, and notify. On a cluster it can judge\n" +
			"other hosts too, each by its own times, and with --scheduled it does.\n\n" +
			"Exits 0 whatever the verdict, and with broken settings too.",
		Example: "  ledger verify --dry\n  ledger verify --scheduled\n  ledger verify --all-hosts --dry",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.verify(cmd.Context(), flags) },
	}
	cmd.Flags().BoolVar(&flags.dry, "dry", false, "record, repair and send nothing")
	cmd.Flags().BoolVar(&flags.scheduled, "scheduled", false, "judge the latest night whose night.verify time has come")
	cmd.Flags().StringVar(&flags.night, "night", "", "judge the night of this `date`")
	cmd.Flags().StringVar(&flags.host, "host", "", "judge another `host`; without a cluster, by its imported events and as --dry does")
	cmd.Flags().BoolVar(&flags.all, "all-hosts", false, "judge this host, and every other that is not retired")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print the verdict as JSON; with --all-hosts, a list")
	return cmd
}

func (c *cli) verify(ctx context.Context, flags verifyFlags) error {
	if flags.all && flags.host != "" {
		return usagef("--host and --all-hosts do not go together; keep one")
	}
	w := c.open()
	if flags.dry && !flags.all {
		hurry()
		w.Log.Glance(w.Config.Host)
	}
	var err error
	if flags.night, err = nightArg(w, flags.night); err != nil {
		return err
	}
	if flags.scheduled {
		// Woken by its timer, Windows would sleep again in two minutes.
		if release, err := power.KeepAwake("Nightledger is judging a night"); err == nil {
			defer release()
		}
	}
	v := verification{cli: c, w: w, verifyFlags: flags, run: events.NewID()}
	v.sending = notifier.Session{Workspace: w, Run: v.run, WaitForNetwork: flags.scheduled}
	own := flags.host == "" || flags.host == w.Config.Host
	watches := flags.scheduled && flags.host == "" && w.Config.Log != nil && w.Config.Log.Watch
	if own {
		v.own(ctx)
	}
	// This host's message has gone by now, so the others cannot hold it up.
	if !own || flags.all || watches {
		v.others(ctx)
	}
	beatErr := v.sending.Finish(ctx, own && !flags.dry)
	if own && !flags.dry {
		prune(ctx, w)
		_ = deploy.Renew(w.Home) // Its wrapper tries again.
		w.History(ctx)           // This renews its checkpoint, for which a night has no time.
	}
	v.print()
	if beatErr != nil {
		c.warn("heartbeat: " + beatErr.Error())
	}
	return nil
}

// verification is one verify, and what it has found.
type verification struct {
	*cli
	verifyFlags
	w   *workspace.Workspace
	run string

	reports []wording.Report
	sending notifier.Session
}

func (v *verification) own(ctx context.Context) {
	night := v.night
	if night == "" {
		night = verifier.Due(ctx, v.w, v.scheduled)
	}
	if v.scheduled {
		verifier.AwaitStart(ctx, v.w, night)
	}
	var verdict events.Verdict
	if v.dry {
		verdict = verifier.Preview(ctx, v.w, night)
	} else {
		verifier.Announce(ctx, v.w)
		rec := &workspace.Recorder{Workspace: v.w, NightName: night, Run: v.run}
		verdict = verifier.Conclude(ctx, rec, verifier.Mend(ctx, rec))
		v.sending.Flush(ctx)
	}
	v.reports = append(v.reports, words(v.w).Report(v.w.Config.Host, night, verdict))
}

func (v *verification) others(ctx context.Context) {
	others, err := verifier.Others(ctx, v.w, v.host, v.night, v.scheduled)
	if err != nil {
		v.unjudged(err)
		return
	}
	if !v.dry && v.w.Log.Shared() && len(others) > 0 {
		verifier.ConcludeOthers(v.w, v.run, others)
		v.sending.Flush(ctx)
	}
	for _, s := range others {
		v.reports = append(v.reports, words(v.w).Report(s.Name, s.Night, s.Verdict))
	}
}

// unjudged tells why other hosts cannot be judged. Nothing is recorded about them: a host that
// is cut off itself must not call the others dead.
func (v *verification) unjudged(err error) {
	say, why := words(v.w), fleetError(v.w, err).Error()
	if v.host == "" {
		v.warn(say.F("the other hosts are not judged: %s", "他のホストは判定できません: %s", why))
		return
	}
	report := say.Report(v.host, v.night, events.Verdict{Level: events.LevelAlarm, Code: events.CodeUnknown})
	report.Headline, report.Evidence = say.F("🚨 The host cannot be judged", "🚨 このホストは判定できません"), []string{why}
	v.reports = append(v.reports, report)
}

func (v *verification) print() {
	switch {
	case v.json && v.all:
		_ = writeJSON(v.out, v.reports)
	case v.json:
		_ = writeJSON(v.out, v.reports[0])
	default:
		for i, report := range v.reports {
			if i > 0 {
				v.out.Print("")
			}
			v.out.Print(report.Text())
		}
	}
	if !v.dry {
		v.printDecisions(v.w, v.sending.Decisions)
	}
}

func (c *cli) printVerdict(report wording.Report, asJSON bool) error {
	if asJSON {
		return writeJSON(c.out, report)
	}
	c.out.Print(report.Text())
	return nil
}

// printDecisions says, on standard error, who was told.
func (c *cli) printDecisions(w *workspace.Workspace, decisions []events.Event) {
	say := words(w)
	if c.errOut.Live && len(notifier.Channels(w)) == 0 {
		c.warn(say.F("nobody is notified; add a [[notify]] table to %s", "通知先がありません。%s に [[notify]] を追加してください", w.Home.Settings()))
	}
	for _, e := range decisions {
		c.warn(e.Night + " → " + say.Event(e))
	}
}
