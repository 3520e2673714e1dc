package web

import (
	"context"
	"slices"
	"strconv"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/page"
)

func schedule(ctx context.Context, v pageRequest) page.Page {
	outlook := app.ReadOutlook(ctx, v.Workspace, v.say.Lang)
	s := page.Schedule{NextNight: outlook.NextNight, Tasks: outlook.Tasks, Allowance: v.Today(ctx), Cooldowns: v.Cooling(ctx)}
	if outlook.Killswitch {
		s.Warnings = append(s.Warnings, v.say.Killswitch(v.Home.Killswitch()))
	}
	if !outlook.Installed {
		s.Warnings = append(s.Warnings, v.say.F("Nothing starts by itself until you run `ledger deploy install`.", "`ledger deploy install` を実行するまで、自動では何も始まりません。"))
	}
	if outlook.Snag != nil {
		s.Warnings = append(s.Warnings, v.say.Snag(*outlook.Snag))
	}
	return page.Page{Title: v.say.F("Schedule", "予定"), Tab: "schedule", Body: s}
}

func trends(ctx context.Context, v pageRequest) page.Page {
	t := page.Trends{Days: 30}
	if days, _ := strconv.Atoi(v.URL.Query().Get("days")); slices.Contains(t.Ranges(), days) {
		t.Days = days
	}
	t.TrendsReport = app.Trends(ctx, v.Workspace, app.TrendsOptions{Days: t.Days, OtherHost: v.other != nil})
	return page.Page{Title: v.say.F("Trends", "推移"), Tab: "trends", Body: t}
}
