package cron

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/deploy/internal/scheduler"
)

func TestALineIsReadAsCronAndShReadIt(t *testing.T) {
	e := scheduler.Entry{Name: "nightledger-1-night", Wrapper: `/夜間 100%/it's #1/night.sh`, Args: []string{"run", "--scheduled"}, At: 30}
	line, err := render(e)
	if got := parse(line); err != nil || got.command() != e.Wrapper || !got.is(e.Args) || got.when != "30 0 * * *" || !owns(line, e) {
		t.Errorf("%s is read as %+v: %v", line, got, err)
	}
	if unnamed, _, _ := strings.Cut(line, " # night"); !owns(unnamed, e) || owns(strings.Replace(line, "-1-", "-2-", 1), e) || owns("# nightledger-1-night", e) {
		t.Error("the wrong lines are taken for ours")
	}
	for line, want := range map[string]string{
		"#05\t00 * * *  a \"b c\" d\\ e": `true 5 0 * * * ["a" "b c" "d e"]`,
		"@reboot 'a%b' c":                `false @reboot ["a"]`,
		"MAILTO=me":                      `false MAILTO=me []`,
	} {
		if p := parse(line); fmt.Sprintf("%v %s %q", p.disabled, p.when, p.words) != want {
			t.Errorf("%s: got %+v", line, p)
		}
	}
	for _, e.Wrapper = range []string{`/a\b`, "/a\n* * * * * b", strings.Repeat("/long", 200)} {
		if _, err := render(e); err == nil {
			t.Errorf("%q was accepted", e.Wrapper)
		}
	}
}

func TestAnEditWaitsWhileCronLooksForChanges(t *testing.T) {
	minute := time.Date(2026, 1, 1, 7, 40, 0, 0, time.FixedZone("", 5*3600+45*60))
	for after, want := range map[time.Duration]time.Duration{0: 3 * time.Second, 1200 * time.Millisecond: 1800 * time.Millisecond, 3 * time.Second: 0, 59 * time.Second: 0} {
		if got := untilSafe(minute.Add(after)); got != want {
			t.Errorf("%v after the minute it waits %v, want %v", after, got, want)
		}
	}
}
