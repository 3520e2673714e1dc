package scheduler

import (
	"cmp"
	"fmt"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

// Differences collects how an entry differs from what was installed.
type Differences []string

// Compare records a difference if got is not want.
func (d *Differences) Compare(name string, got, want any) {
	if g, w := fmt.Sprint(got), fmt.Sprint(want); g != w {
		*d = append(*d, fmt.Sprintf("%s is %s, not %s", name, text.Head(cmp.Or(g, "unset"), 260), text.Head(cmp.Or(w, "unset"), 260)))
	}
}

// Standing returns the state of an entry that exists and is enabled, with the detail.
func (d Differences) Standing() (events.Standing, string) {
	if len(d) == 0 {
		return events.StandingOK, ""
	}
	return events.StandingDrifted, strings.Join(d, "; ")
}
