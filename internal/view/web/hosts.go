package web

import (
	"context"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/page"
)

func hosts(ctx context.Context, v pageRequest) page.Page {
	p := page.Page{Title: v.say.F("Hosts", "ホスト"), Tab: "hosts"}
	all, err := app.Hosts(ctx, v.Workspace)
	if err != nil {
		return v.clusterErrorPage(err)
	} else if len(all) == 0 {
		p.Body = page.Notice{Heading: p.Title, Text: v.say.NoHosts()}
		return p
	}
	var list page.Hosts
	for _, status := range all {
		s := status.Standing
		host := page.Host{Name: s.Name, Root: "/hosts/" + s.Name, Times: v.say.Times(s.Times), Heard: v.say.Heard(s.Last, v.Now())}
		if s.Name == v.Config.Host {
			host.Root = ""
		}
		if !s.Retired {
			host.Verdict = page.Word(v.say, app.JudgedNight{Host: s.Name, Night: s.Night, State: app.NightJudged, Verdict: s.Verdict})
		}
		list = append(list, host)
	}
	p.Body = list.WorstFirst()
	return p
}

func (v pageRequest) clusterErrorPage(err error) page.Page {
	heading := v.say.F("Other hosts cannot be read", "他のホストを読み込めません")
	return page.Page{Title: heading, Tab: "hosts", Body: page.Notice{Heading: heading, Text: v.say.Error(err)}}
}

// ofHost makes a view show the host that the URL names.
func ofHost(show view) view {
	return func(ctx context.Context, v pageRequest) page.Page {
		nights, err := app.OpenHost(ctx, v.Workspace, v.PathValue("host"))
		if app.IsUnknownHost(err) {
			return notFound(ctx, v)
		} else if err != nil {
			return v.clusterErrorPage(err)
		}
		v.nights = nights
		p := show(ctx, v)
		if !nights.IsOwn() {
			p.Host, p.Root = nights.Name(), "/hosts/"+nights.Name()
		}
		return p
	}
}
