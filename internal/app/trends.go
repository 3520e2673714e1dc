package app

import (
	"context"
	"maps"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/projectors/stats"
)

// TrendsReport is the result of [HostNights.Trends].
type TrendsReport struct {
	Days          int
	Total         stats.Figures
	Agents, Kinds []stats.Group
	// Nights has an element for each of Days nights, oldest first, and for each later one in which an agent has worked.
	Nights []stats.Group
	// Waiting counts the work of all nights that waits for review. It is 0 for another host, whose
	// repositories cannot be seen.
	Waiting int
}

// Trends returns the figures of [Stats], and those of each night. It records nothing.
func (h *HostNights) Trends(ctx context.Context, days int) (TrendsReport, error) {
	report := h.trends(ctx, days)
	return report, h.cutOff()
}

func (h *HostNights) trends(ctx context.Context, days int) TrendsReport {
	since, _ := h.lastNights(days)
	fold := &byNight{nights: map[string]*stats.Stats{}}
	for i := range days {
		fold.nights[addNights(since, i)] = new(stats.Stats)
	}
	h.surveyWork(ctx, fold, since)
	report := TrendsReport{Days: days}
	if h.other == nil && h.w.HasWorktrees() {
		// Stats would record these decisions, and then count them.
		state := h.w.Review(ctx)
		for _, decision := range landing.ByHand(ctx, h.w, state) {
			e := events.Event{Night: h.w.Tonight(), Data: decision}
			state.Apply(e)
			fold.Apply(e)
		}
		report.Waiting = len(state.Waiting())
	}
	report.Total, report.Agents, report.Kinds = fold.whole.Total(), fold.whole.ByAgent(), fold.whole.ByKind()
	for i, name := range slices.Sorted(maps.Keys(fold.nights)) {
		if figures := fold.nights[name].Total(); i < days || figures.Attempts+figures.Deferred > 0 || figures.CostUSD > 0 {
			report.Nights = append(report.Nights, stats.Group{Name: name, Figures: figures})
		}
	}
	return report
}

// byNight keeps each night's figures and the totals.
type byNight struct {
	whole  stats.Stats
	nights map[string]*stats.Stats
}

func (b *byNight) Apply(e events.Event) {
	if b.nights[e.Night] == nil {
		b.nights[e.Night] = new(stats.Stats)
	}
	b.nights[e.Night].Apply(e)
	b.whole.Apply(e)
}
