package page

import (
	"strings"
	"testing"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/notifier/wording"
)

func TestAJapaneseEventHasNoneOfTheLogsOwnWords(t *testing.T) {
	secret := events.Finding{Flag: events.FlagSecret, Reason: events.ReasonSecretFile, Path: "鍵"}
	all := []events.Data{events.Flagged{Findings: []events.Finding{secret, secret}}}
	for _, reason := range []events.Reason{
		events.ReasonDeadline, events.ReasonLate, events.ReasonSignal, events.ReasonKillswitch, events.ReasonPaused, events.ReasonMaxWaiting, events.ReasonBudget,
		events.ReasonLauncherDied, events.ReasonBatchDied,
	} {
		all = append(all, events.BatchEnd{Reason: reason})
	}
	for _, data := range all {
		if line := describe(wording.In(text.Japanese), events.Event{Data: data}); strings.ContainsAny(line, "aeiou") {
			t.Errorf("got %q", line)
		}
	}
}
