package web

import (
	"context"
	"errors"

	"nightledger.example/ledger/events/store"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/fleet"
	"nightledger.example/ledger/internal/view/page"
)

func hosts(ctx context.Context, v pageRequest) page.Page {
	p := page.Page{Title: v.say.F("Hosts", "ホスト"), Tab: "hosts"}
	all, err := app.Fleet(ctx, v.Workspace)
	if err != nil {
		return v.clusterErrorPage(err)
	} else if len(all) == 0 {
		p.Body = page.Notice{Heading: p.Title, Text: v.say.NoHosts()}
		return p
	}
	var list page.Hosts
	for _, s := range all {
		host := page.Host{Name: s.Name, Root: "/hosts/" + s.Name, Times: v.say.Times(s.Times), Heard: v.say.Heard(s.Last, v.Now())}
		if s.Name == v.Config.Host {
			host.Root = ""
		}
		if !s.Retired {
			host.Verdict = new(page.Word(v.say, s.Name, s.Night, s.Verdict))
		}
		list = append(list, host)
	}
	p.Body = list.WorstFirst()
	return p
}

func (v pageRequest) clusterErrorPage(err error) page.Page {
	heading := v.say.F("Other hosts cannot be read", "他のホストを読み込めません")
	return page.Page{Title: heading, Tab: "hosts", Body: page.Notice{Heading: heading, Text: v.Masker.Text(v.say.CutOff(store.CutOff(err)))}}
}

// ofHost makes a view show the host that the URL names.
func ofHost(show view) view {
	return func(ctx context.Context, v pageRequest) page.Page {
		name := v.PathValue("host")
		if name == v.Config.Host {
			return show(ctx, v)
		}
		m, err := fleet.Find(ctx, v.Workspace, name)
		if errors.Is(err, fleet.ErrUnknown) {
			return notFound(ctx, v)
		} else if err != nil {
			return v.clusterErrorPage(err)
		}
		// Views take the host and its calendar from the workspace, so give them a copy with this host's.
		hostWorkspace, settings := *v.Workspace, *v.Config
		settings.Host = m.Name
		settings.Zone = m.Nights.Zone
		settings.Night.Start = m.Nights.Start
		settings.Night.Verify = m.Nights.Verify
		hostWorkspace.Config = &settings
		v.Workspace = &hostWorkspace
		v.other = &m
		p := show(ctx, v)
		p.Host = m.Name
		p.Root = "/hosts/" + m.Name
		return p
	}
}
