package notifier

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestACommandGetsTheFieldsAndOnlyTheSecretsThatItIsGiven(t *testing.T) {
	t.Setenv("HUSH", secret)
	t.Setenv("GROQ_API_KEY", "not-for-a-command")
	r := newFixture(t, commandTable("record", "$(id) & echo")+"env = { GIVEN = '${HUSH}' }")
	r.must(r.announce("evidence"))
	got := "\n" + r.read("environment")
	for _, line := range []string{
		"LEDGER_HEADLINE=" + headline, "LEDGER_LEVEL=alarm", "LEDGER_CODE=not-fired", "LEDGER_NIGHT=2026-01-01", "LEDGER_HOST=desk",
		"GIVEN=" + secret, "$(id) & echo",
	} {
		if !strings.Contains(got, "\n"+line+"\n") {
			t.Errorf("it did not get %s", line)
		}
	}
	if strings.Contains(got, "\nHUSH=") || strings.Contains(got, "\nGROQ_API_KEY=") || r.read("stdin") != headline+"\nevidence\n" {
		t.Errorf("it got a secret, or the wrong input: %s", r.read("stdin"))
	}
}

func TestACommandThatFailsOrHangsSaysSo(t *testing.T) {
	if err := newFixture(t, commandTable("fail", "this")).announce(); fmt.Sprint(err) != "refused: exit status 3: no luck with [this]; try the channel's command by hand" {
		t.Errorf("got %v", err)
	}
	r := newFixture(t, commandTable("hang")+"timeout = '2s'").racing()
	if err := r.announce(); fmt.Sprint(err) != "the program was ended after 2s; check the channel's command and timeout" || r.clock.Awake() != 2*time.Second {
		t.Errorf("after %s: %v", r.clock.Awake(), err)
	}
}
