package web

import (
	"context"
	"errors"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/console"
	"nightledger.example/ledger/internal/view/page"
)

func notFound(_ context.Context, v pageRequest) page.Page {
	heading := v.say.F("Nothing is here", "ページが見つかりません")
	return page.Page{Title: heading, Body: page.Notice{Heading: heading, Text: v.say.F("No such page or night is on record. Nights has those that are.", "該当するページや夜の記録はありません。「履歴」から選んでください。")}}
}

func home(ctx context.Context, v pageRequest) page.Page {
	status := v.nights.Status(ctx)
	h := page.NewHome(v.say, status, v.nights.Calendar(ctx, v.URL.Query().Get("until")))
	if v.nights.IsOwn() {
		h.Review = app.PreviewReview(ctx, v.Workspace)
		h.Facts = console.StatusRows(v.Workspace, status)
	}
	return page.Page{Title: v.say.F("Nights", "履歴"), Tab: "nights", Body: h}
}

func namedNight(ctx context.Context, v pageRequest) page.Page {
	report, ok := v.nights.Night(ctx, v.PathValue("night"))
	if !ok {
		return notFound(ctx, v)
	}
	n := page.NewNight(v.say, report)
	n.Previous, n.Next = v.nights.Neighbours(ctx, report.Night)
	return page.Page{Title: report.Night, Tab: "nights", Body: n}
}

func tonight(ctx context.Context, v pageRequest) page.Page {
	p := page.Page{Title: v.say.F("Tonight", "今夜"), Tab: "tonight"}
	if latest, coming := v.nights.Tonight(ctx); latest != nil {
		p.Body = page.NewLiveNight(v.say, *latest, coming)
		return p
	}
	p.Body = page.Notice{
		Heading: v.say.F("Nothing has happened yet in the night of %s", "%s の夜はまだ始まっていません", v.Tonight()), Command: text.Respell("ledger plan"),
		Text: v.say.F("Each step will appear here as it is recorded. To see what is planned:", "記録されたイベントはここに順次表示されます。予定を確認するには:"),
	}
	return p
}

func review(ctx context.Context, v pageRequest) page.Page {
	sheet := app.ReadReviewSheet(ctx, v.Workspace, v.URL.Query().Get("work"), v.number("page"))
	return page.Page{Title: v.say.F("Review", "レビュー"), Tab: "review", Body: page.Review{ReviewSheet: sheet}}
}

func queue(ctx context.Context, v pageRequest) page.Page {
	return page.Page{Title: v.say.F("Queue", "追加"), Tab: "queue", Body: page.Queue{Queue: app.ReadQueue(ctx, v.Workspace)}}
}

func diff(ctx context.Context, v pageRequest) page.Page {
	options := app.DiffOptions{Night: v.PathValue("night"), Attempt: v.PathValue("attempt"), Page: v.number("page"), File: v.URL.Query().Get("file"), Part: v.number("part")}
	p := page.Page{Title: v.say.F("Changes", "変更内容"), Tab: "diff"}
	found, err := app.DiffOf(ctx, v.Workspace, options)
	switch {
	case errors.Is(err, app.ErrNoChange):
		return notFound(ctx, v)
	case err != nil:
		p.Body = page.Notice{Heading: v.say.F("The change cannot be shown", "変更内容を表示できません"), Text: v.say.Error(err)}
	default:
		p.Body = page.Diff{AttemptDiff: found, OneFile: options.File != ""}
	}
	return p
}

func schedule(ctx context.Context, v pageRequest) page.Page {
	s := page.Schedule{Agenda: app.ReadAgenda(ctx, v.Workspace)}
	if s.Killswitch {
		s.Warnings = append(s.Warnings, v.say.Killswitch(v.Home.Killswitch()))
	}
	if !s.Installed {
		s.Warnings = append(s.Warnings, v.say.F("Nothing starts by itself until you run `ledger deploy install`.", "`ledger deploy install` を実行するまで、自動では何も始まりません。"))
	}
	if s.Snag != nil {
		s.Warnings = append(s.Warnings, v.say.Snag(*s.Snag))
	}
	return page.Page{Title: v.say.F("Schedule", "予定"), Tab: "schedule", Body: s}
}

func trends(ctx context.Context, v pageRequest) page.Page {
	const mostNights = 365
	days := v.number("days")
	if days < 1 || days > mostNights {
		days = app.DefaultStatsNights
	}
	report, err := v.nights.Trends(ctx, days)
	if err != nil {
		return v.clusterErrorPage(err)
	}
	return page.Page{Title: v.say.F("Trends", "推移"), Tab: "trends", Body: page.Trends{TrendsReport: report}}
}
