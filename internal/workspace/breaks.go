package workspace

import (
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/traces"
)

// Breaks returns night.days and the latest pause.
func (w *Workspace) Breaks() calendar.Breaks {
	return calendar.Breaks{Days: w.Config.Night.Days, Pause: traces.ReadPause(w.Home)}
}

// Off returns why a night is not due, or nil if it is.
func (w *Workspace) Off(night string) *events.Off { return Off(w.Breaks(), night) }

// Off is [Workspace.Off] for any host's breaks.
func Off(breaks calendar.Breaks, night string) *events.Off {
	switch {
	case breaks.Paused(night):
		return &events.Off{Reason: events.ReasonPaused, Until: breaks.Until}
	case breaks.Excused == night:
		return &events.Off{Reason: events.ReasonWasPaused}
	case breaks.DayOff(night):
		return &events.Off{Reason: events.ReasonDayOff}
	}
	return nil
}
