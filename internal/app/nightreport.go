package app

import (
	"context"

	"nightledger.example/ledger/deploy/verifier"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/verdict"
)

// JudgedNight is the result of [JudgeNight].
type JudgedNight struct {
	Host, Night string
	Verdict     events.Verdict
	// Events are those that the verdict rests on.
	Events []events.Event
	// Warnings may come with an error.
	Warnings []string
}

// JudgeNight returns a night with its present verdict. It records nothing.
func JudgeNight(ctx context.Context, w *workspace.Workspace, o NightOptions) (JudgedNight, error) {
	found, err := Night(ctx, w, o)
	judged := JudgedNight{Warnings: found.Warnings}
	if err != nil {
		return judged, err
	}
	judged.Host, judged.Night = found.Events[0].Host, found.Events[0].Night
	if o.From == "" {
		judged.Verdict, judged.Events = CurrentVerdict(ctx, w, found.Events)
	} else {
		judged.Verdict, judged.Events = verdict.Current(found.Events, w.Now())
	}
	return judged, nil
}

// CurrentVerdict returns the verdict to show for a night in the log, and the events that it rests on.
func CurrentVerdict(ctx context.Context, w *workspace.Workspace, all []events.Event) (events.Verdict, []events.Event) {
	return verifier.Current(ctx, w, all)
}
