package main

import (
	"fmt"
	"slices"

	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
)

// How a check came out. Only a problem fails the command.
const (
	checkOK      = "ok"
	checkNote    = "note"
	checkProblem = "problem"
)

// check is one finding of doctor or rehearse.
type check struct {
	Name   string `json:"name"`
	Level  string `json:"level"`
	Detail string `json:"detail"`
}

// checks is what `doctor --json` and `rehearse --json` print.
type checks struct {
	OK     bool    `json:"ok"`
	Checks []check `json:"checks"`
}

func (c *checks) add(name, level, detail string) {
	c.Checks = append(c.Checks, check{name, level, text.Line(detail)})
	c.OK = len(c.problems()) == 0
}

func (c *checks) problems() []check {
	return slices.DeleteFunc(slices.Clone(c.Checks), func(found check) bool { return found.Level != checkProblem })
}

func (c check) line(out *term.Out) string {
	mark := map[string]string{checkOK: out.Paint(term.Green, "ok  "), checkNote: out.Paint(term.Yellow, "note"), checkProblem: out.Paint(term.Red, "FAIL")}
	return fmt.Sprintf("%s  %s", mark[c.Level], text.Line(c.Detail))
}

// printChecks prints the findings and then the conclusion, and returns the exit code.
func (c *cli) printChecks(report checks, conclusion string, asJSON bool) (err error) {
	if asJSON {
		err = writeJSON(c.out, report)
	} else {
		for _, found := range report.Checks {
			c.out.Print(found.line(c.out))
		}
		c.out.Print("", conclusion)
	}
	if !report.OK {
		return exitCode(1)
	}
	return err
}
