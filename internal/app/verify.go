package app

import (
	"context"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/deploy/verifier"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/sys/power"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier"
	"nightledger.example/ledger/notifier/wording"
)

// VerifyOptions chooses the night and the hosts to judge.
type VerifyOptions struct {
	// Dry records, repairs and sends nothing.
	Dry bool
	// Scheduled judges the latest night whose night.verify time has come.
	Scheduled   bool
	AllHosts    bool
	Night, Host string
}

// Verification is the result of [Verify].
type Verification struct {
	// Reports has a verdict for each host, this host's first.
	Reports []wording.Report
	// Decisions are the notifier's events.
	Decisions    []events.Event
	Warnings     []string
	HeartbeatErr error
}

// Verify judges a night, repairs what it can, and notifies.
func Verify(ctx context.Context, w *workspace.Workspace, o VerifyOptions) (_ Verification, err error) {
	o.Night, err = parseNight(w, o.Night)
	if err != nil {
		return Verification{}, err
	}
	if o.Scheduled {
		// Woken by its timer, Windows would sleep again in two minutes.
		if release, err := power.KeepAwake("Nightledger is judging a night"); err == nil {
			defer release()
		}
	}
	v := verifyRun{VerifyOptions: o, w: w, run: events.NewID()}
	v.sending = notifier.Session{Workspace: w, Run: v.run, WaitForNetwork: o.Scheduled}
	own := o.Host == "" || o.Host == w.Config.Host
	watches := o.Scheduled && o.Host == "" && w.Config.Log != nil && w.Config.Log.Watch
	if own {
		v.own(ctx)
	}
	// This host's message has been sent by now, so the others cannot delay it.
	if !own || o.AllHosts || watches {
		v.others(ctx)
	}
	v.HeartbeatErr = v.sending.Finish(ctx, own && !o.Dry)
	v.Decisions = v.sending.Decisions
	if own && !o.Dry {
		prune(ctx, w)
		_ = deploy.Renew(w.Home) // The verifier's wrapper tries again.
		landing.Notice(ctx, w)   // This also renews the history's checkpoint, so that a night need not.
	}
	return v.Verification, nil
}

// verifyRun is one call of [Verify].
type verifyRun struct {
	VerifyOptions
	Verification
	w       *workspace.Workspace
	run     string
	sending notifier.Session
}

func (v *verifyRun) own(ctx context.Context) {
	night := v.Night
	if night == "" {
		night = verifier.Due(ctx, v.w, v.Scheduled)
	}
	if v.Scheduled {
		verifier.AwaitStart(ctx, v.w, night)
	}
	var verdict events.Verdict
	if v.Dry {
		verdict = verifier.Preview(ctx, v.w, night)
	} else {
		verifier.Announce(ctx, v.w)
		rec := &workspace.Recorder{Workspace: v.w, NightName: night, Run: v.run}
		found := verifier.Mend(ctx, rec)
		exchangeForVerdict(ctx, rec, ReadReplies|PostOwed)
		verdict = verifier.Conclude(ctx, rec, found)
		v.sending.Flush(ctx)
	}
	v.Reports = append(v.Reports, linkedReport(v.w, night, verdict))
}

func (v *verifyRun) others(ctx context.Context) {
	others, err := verifier.Others(ctx, v.w, v.Host, v.Night, v.Scheduled)
	if err != nil {
		v.reportUnjudged(err)
		return
	}
	if !v.Dry && v.w.Log.Shared() && len(others) > 0 {
		verifier.ConcludeOthers(v.w, v.run, others)
		v.sending.Flush(ctx)
	}
	for _, s := range others {
		v.Reports = append(v.Reports, words(v.w).Report(s.Name, s.Night, s.Verdict))
	}
}

// reportUnjudged reports why other hosts cannot be judged. Nothing is recorded about them: a host that
// is cut off itself must not report the others as dead.
func (v *verifyRun) reportUnjudged(err error) {
	say := words(v.w)
	why := v.w.Config.Lang.Error(fleetError(v.w, err))
	if v.Host == "" {
		v.Warnings = append(v.Warnings, say.F("the other hosts are not judged: %s", "他のホストは判定できません: %s", why))
		return
	}
	report := say.Report(v.Host, v.Night, events.Verdict{Level: events.LevelAlarm, Code: events.CodeUnknown})
	report.Headline = say.F("🚨 The host cannot be judged", "🚨 このホストは判定できません")
	report.Evidence = []string{why}
	v.Reports = append(v.Reports, report)
}
