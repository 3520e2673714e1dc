// Package console renders the results of package app as text for a terminal.
package console

import (
	"context"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
)

// EventLine renders an event for tail and replay.
func EventLine(out *term.Out, say wording.Words, e events.Event, when string) string {
	style := term.Plain
	if exit, ok := e.Data.(events.Exit); ok {
		style = statusStyle(exit.Status)
	}
	if e.Shifted {
		when += "*"
	}
	return out.Paint(term.Dim, when+" "+text.Pad(string(e.Data.Type()), 12)) + " " + out.Paint(style, say.Event(e))
}

// PlayEvents prints events. With a speed above 0, it waits between them for their distance divided
// by speed. It shows times as they were recorded, in the zone of the machine that ran.
func PlayEvents(ctx context.Context, out *term.Out, w *workspace.Workspace, all []events.Event, speed float64) {
	say := wording.In(w.Config.Lang)
	for i, e := range all {
		if i > 0 && speed > 0 {
			clock.Wait(ctx, w.Clock, time.Duration(min(float64(e.Time.Sub(all[i-1].Time))/speed, float64(24*time.Hour))))
		}
		out.Print(EventLine(out, say, e, e.Time.Format(time.TimeOnly)))
	}
	if slices.ContainsFunc(all, func(e events.Event) bool { return e.Shifted }) {
		out.Print(out.Paint(term.Dim, say.F("* recorded under LEDGER_NOW", "* は LEDGER_NOW で記録されたイベント")))
	}
	out.Print("")
}

func statusStyle(status events.Status) term.Style {
	switch status {
	case events.StatusSuccess:
		return term.Green
	case events.StatusFailure, events.StatusTimeout, events.StatusInterrupted:
		return term.Red
	default:
		return term.Yellow
	}
}
