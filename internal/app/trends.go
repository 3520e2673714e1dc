package app

import (
	"context"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/stats"
)

// TrendsOptions chooses the nights of [Trends].
type TrendsOptions struct {
	Days int
	// OtherHost means that the workspace reads another host's events.
	OtherHost bool
}

// TrendsReport is the result of [Trends].
type TrendsReport struct {
	Total         stats.Figures
	Agents, Kinds []stats.Group
	// Nights has an element for each night, oldest first, under its name.
	Nights []stats.Group
}

// Trends counts the same work as [Stats], night by night, up to and including tonight.
func Trends(ctx context.Context, w *workspace.Workspace, o TrendsOptions) TrendsReport {
	last := nightDate(w.Tonight())
	names := make([]string, o.Days)
	fold := &byNight{nights: map[string]*stats.Stats{}}
	for i := range names {
		names[i] = last.AddDate(0, 0, i+1-o.Days).Format(time.DateOnly)
		fold.nights[names[i]] = new(stats.Stats)
	}
	surveyWork(ctx, w, o.OtherHost, fold, names)
	report := TrendsReport{Total: fold.whole.Total(), Agents: fold.whole.ByAgent(), Kinds: fold.whole.ByKind()}
	for _, name := range names {
		report.Nights = append(report.Nights, stats.Group{Name: name, Figures: fold.nights[name].Total()})
	}
	return report
}

// byNight keeps each night's figures and the totals.
type byNight struct {
	whole  stats.Stats
	nights map[string]*stats.Stats
}

func (b *byNight) Apply(e events.Event) {
	if night := b.nights[e.Night]; night != nil {
		night.Apply(e)
		b.whole.Apply(e)
	}
}
