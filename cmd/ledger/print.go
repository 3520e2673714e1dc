package main

import (
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/console"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier"
	"nightledger.example/ledger/notifier/wording"
)

// warn prints messages on standard error. It respells only quoted commands, since a message may
// hold a user's or an agent's text.
func (c *cli) warn(messages ...string) {
	name := text.Command()
	for _, message := range messages {
		c.errOut.Print(name + ": " + text.Plain(strings.ReplaceAll(message, "`ledger ", "`"+name+" ")))
	}
}

func (c *cli) printJSON(value any) error { return app.WriteJSON(c.out, value) }

// textOut returns where text for people goes. With --json, standard output holds only the JSON.
func (c *cli) textOut(asJSON bool) *term.Out {
	if asJSON {
		return c.errOut
	}
	return c.out
}

func (c *cli) printVerdict(report wording.Report, asJSON bool) error {
	if asJSON {
		return c.printJSON(report)
	}
	c.out.Print(report.Text())
	return nil
}

// printDecisions prints on standard error which channels were notified.
func (c *cli) printDecisions(w *workspace.Workspace, decisions []events.Event) {
	say := words(w)
	if c.errOut.Live && len(notifier.Channels(w)) == 0 {
		c.warn(say.F("nobody is notified; add a [[notify]] table to %s", "通知先がありません。%s に [[notify]] を追加してください", w.Home.Settings()))
	}
	for _, e := range decisions {
		c.warn(e.Night + " → " + say.Event(e))
	}
}

// printChecks prints the checks and their conclusion, and returns the exit code.
func (c *cli) printChecks(report app.CheckReport, asJSON bool) (err error) {
	if asJSON {
		err = c.printJSON(report)
	} else {
		c.out.Print(console.Checks(c.out, report)...)
	}
	if !report.OK {
		return exitCode(1)
	}
	return err
}
