package console

import (
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/budget"
	"nightledger.example/ledger/projectors/cooldown"
)

// Budget renders the allowances and the cooldowns.
func Budget(w *workspace.Workspace, limits app.Limits) []string {
	say := wording.In(w.Config.Lang)
	var rows [][]string
	for _, day := range append([]budget.Allowance{limits.Allowance}, limits.Others...) {
		line := say.F("%d of %d unattended calls used on %s, %d left", "%[3]s は %[2]d 回中 %[1]d 回使用、残り %[4]d 回", day.Used, day.Cap, day.Day, day.Remaining)
		if day.Account != "" {
			line += say.F(" (account %s)", "（アカウント %s）", text.Line(day.Account))
		}
		rows = append(rows, []string{say.F("Allowance", "無人実行の枠"), line})
	}
	rows = append(rows, cooldownRows(w, limits.Cooldowns)...)
	if len(limits.Cooldowns) == 0 {
		rows = append(rows, []string{say.F("Cooldown", "休止中"), say.F("none", "なし")})
	}
	return term.Table(rows)
}

func cooldownRows(w *workspace.Workspace, cooldowns []cooldown.Cooldown) (rows [][]string) {
	say := wording.In(w.Config.Lang)
	for _, c := range cooldowns {
		rows = append(rows, []string{say.F("Cooldown", "休止中"),
			say.F("%s until %s (in %s)", "%s は %s まで（あと%s）", text.Line(c.Agent), c.Until.Format("2006-01-02 15:04"), say.Duration(c.Until.Sub(w.Now())))})
	}
	return rows
}
