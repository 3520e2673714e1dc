package wording

import (
	"strings"
	"testing"

	"nightledger.example/ledger/events"
)

func TestALongDetailKeepsTheEndThatNamesTheCause(t *testing.T) {
	detail := "first " + strings.Repeat("filler ", 100) + "last"
	for reason, want := range map[events.Reason]string{events.ReasonLaunch: "first", events.ReasonError: "last"} {
		exit := events.Exit{Status: events.StatusFailure, Reason: reason, Detail: detail}
		if got := (Words{}).Event(events.Event{Data: exit}); !strings.Contains(got, want) || len(got) > len(detail)/2 {
			t.Errorf("%s: %s", reason, got)
		}
	}
}
