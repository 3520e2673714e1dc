package app

import (
	"slices"

	"nightledger.example/ledger/internal/text"
)

// The levels of a check. Only a problem fails the command.
const (
	CheckOK      = "ok"
	CheckNote    = "note"
	CheckProblem = "problem"
)

// Check is one finding of [Doctor] or [Rehearse].
type Check struct {
	Name   string `json:"name"`
	Level  string `json:"level"`
	Detail string `json:"detail"`
}

// CheckReport is the result of [Doctor] and [Rehearse].
type CheckReport struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`

	Conclusion string   `json:"-"`
	Warnings   []string `json:"-"`
}

func (r *CheckReport) add(name, level, detail string) {
	r.Checks = append(r.Checks, Check{name, level, text.Line(detail)})
	r.OK = len(r.problems()) == 0
}

func (r *CheckReport) problems() []Check {
	return slices.DeleteFunc(slices.Clone(r.Checks), func(found Check) bool { return found.Level != CheckProblem })
}
