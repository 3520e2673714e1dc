package console

import (
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
)

// Hosts renders a row for each host.
func Hosts(w *workspace.Workspace, hosts []app.HostStatus) []string {
	say := wording.In(w.Config.Lang)
	if len(hosts) == 0 {
		return []string{say.NoHosts()}
	}
	rows := [][]string{{say.F("HOST", "ホスト"), say.F("EXPECTED", "予定"), say.F("LAST HEARD", "最終受信"), say.F("NIGHT", "直近の夜")}}
	for _, host := range hosts {
		s := host.Standing
		night := say.F("retired", "廃止")
		if !s.Retired {
			night = wording.Icon(s.Verdict.Level) + " " + s.Night + " " + string(s.Verdict.Code)
		}
		rows = append(rows, []string{s.Name, say.Times(s.Times), say.Heard(s.Last, w.Now()), night})
	}
	return term.Table(rows)
}

// Host renders another host's status, and then its last verdict.
func Host(w *workspace.Workspace, host app.HostStatus) []string {
	say := wording.In(w.Config.Lang)
	lines := term.Table([][]string{
		{say.F("Host", "ホスト"), host.Host},
		{say.F("Expected", "予定"), say.Times(host.Standing.Times)},
		{say.F("Last heard", "最終受信"), say.Heard(host.Standing.Last, w.Now())},
	})
	if host.Retired {
		return append(lines, "", say.Event(events.Event{Data: events.Retired{Host: host.Host}}))
	}
	return append(lines, "", host.Verdict.Text())
}
