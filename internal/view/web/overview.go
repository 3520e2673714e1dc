package web

import (
	"context"
	"slices"
	"strconv"
	"time"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/timetable"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/view/page"
	"nightledger.example/ledger/producers/delegate"
	"nightledger.example/ledger/projectors/stats"
)

func schedule(ctx context.Context, v pageRequest) page.Page {
	s := page.Schedule{Allowance: v.Today(ctx), Cooldowns: v.Cooling(ctx)}
	if v.Config.Night.Enabled {
		s.NextNight = new(v.Config.Night.Start.After(v.Now(), v.Config.Zone))
	}
	if traces.Stopped(v.Home) {
		s.Warnings = append(s.Warnings, v.say.Killswitch(v.Home.Killswitch()))
	}
	if installed, _ := deploy.Load(v.Home); installed == nil {
		s.Warnings = append(s.Warnings, v.say.F("Nothing starts by itself until you run `ledger deploy install`.", "`ledger deploy install` を実行するまで、自動では何も始まりません。"))
	}
	if timetable.Used(v.Home) {
		table := timetable.Look(ctx, v.Workspace)
		s.Tasks = table.List(v.say.Lang, v.say.Status)
		if table.Snag != nil {
			s.Warnings = append(s.Warnings, v.say.Snag(*table.Snag))
		}
	}
	return page.Page{Title: v.say.F("Schedule", "予定"), Tab: "schedule", Body: s}
}

func trends(ctx context.Context, v pageRequest) page.Page {
	t := page.Trends{Days: 30}
	if days, _ := strconv.Atoi(v.URL.Query().Get("days")); slices.Contains(t.Ranges(), days) {
		t.Days = days
	}
	last, _ := time.Parse(time.DateOnly, v.Tonight())
	names := make([]string, t.Days)
	for i := range names {
		names[i] = last.AddDate(0, 0, i+1-t.Days).Format(time.DateOnly)
	}
	fold := &byNight{nights: map[string]*stats.Stats{}}
	for _, name := range names {
		fold.nights[name] = new(stats.Stats)
	}
	// Only its own host can tell a killed delegation from a running one.
	if v.other == nil {
		delegate.Survey(ctx, v.Workspace, fold, names, stats.Types()...)
	} else {
		v.Survey(ctx, fold, names, stats.Types()...)
	}
	for _, name := range names {
		t.Nights = append(t.Nights, stats.Group{Name: name, Figures: fold.nights[name].Total()})
	}
	t.Total = fold.whole.Total()
	t.Agents = fold.whole.ByAgent()
	t.Kinds = fold.whole.ByKind()
	return page.Page{Title: v.say.F("Trends", "推移"), Tab: "trends", Body: t}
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
