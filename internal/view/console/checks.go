package console

import (
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
)

// Checks renders the findings of doctor or rehearse, and then their conclusion.
func Checks(out *term.Out, report app.CheckReport) (lines []string) {
	for _, check := range report.Checks {
		lines = append(lines, CheckLine(out, check))
	}
	return append(lines, "", report.Conclusion)
}

// CheckLine renders one finding.
func CheckLine(out *term.Out, check app.Check) string {
	marks := map[string]string{
		app.CheckOK:      out.Paint(term.Green, "ok  "),
		app.CheckNote:    out.Paint(term.Yellow, "note"),
		app.CheckProblem: out.Paint(term.Red, "FAIL"),
	}
	return marks[check.Level] + "  " + text.Line(check.Detail)
}
