//go:build !windows

package launchd

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/deploy/internal/scheduler"
	"nightledger.example/ledger/events"
)

// standIn is a launchctl as its manual describes it. It keeps its state in files, and
// holds on to a label for one bootstrap after a bootout.
const standIn = `#!/bin/sh
cd "$HOME"
[ -s headless ] && exit 125
case $1 in
print) [ -s loaded ] || exit 113; read state < loaded
	printf 'x = {\n\tblock = {\n\t\tstate = running\n\t}\n\tstate = %s\n\tlast exit code = 9: oops\n}\n' "$state" ;;
print-disabled) [ -s disabled ] && echo '"nightledger-1-night" => disabled' ;;
enable) : > disabled ;;
bootstrap) [ -s loaded ] && exit 5; [ -s unloading ] && : > unloading && exit 5; echo waiting > loaded ;;
bootout) echo x >> bootouts; echo x > unloading; : > loaded ;;
esac
exit 0
`

func TestAnAgentsLife(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	t.Setenv("PATH", dir)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	write := func(path, text string) { must(os.WriteFile(path, []byte(text), 0o700)) }
	write(filepath.Join(dir, "launchctl"), standIn)
	var l Launchd
	e := scheduler.Entry{Name: "nightledger-1-night", Wrapper: "/夜間 <a&b>/night.sh", Args: []string{"run"}, At: 30}
	expectStanding := func(want events.Standing, detail string) events.Entry {
		t.Helper()
		got, err := l.Inspect(t.Context(), e, time.Time{}, time.Time{})
		must(err)
		if got.Standing != want || !strings.Contains(got.Detail, detail) {
			t.Errorf("got %+v, want %s", got, want)
		}
		return got
	}
	expectStanding(events.StandingMissing, "")
	must(l.Install(t.Context(), e))
	if got := expectStanding(events.StandingOK, ""); got.LastResult == nil || *got.LastResult != 9 {
		t.Errorf("got %+v", got)
	}
	// The same in another syntax, with one time in place of a list.
	same := `{Label="nightledger-1-night"; ProgramArguments=("/bin/sh","/\U591c\U9593 <a&b>/night.sh",run); StartCalendarInterval={Minute=30;Hour=0;};}`
	write(path(e.Name), same)
	expectStanding(events.StandingOK, "")
	write(path(e.Name), strings.Replace(same, "Hour=0", "Hour=0;Weekday=1", 1))
	expectStanding(events.StandingDrifted, "[30 0 * * 1], not [30 0 * * *]")

	write(filepath.Join(dir, "loaded"), "running\n")
	must(l.Install(t.Context(), e))
	if _, err := os.Stat(filepath.Join(dir, "bootouts")); err == nil {
		t.Error("a running night was ended")
	}
	expectStanding(events.StandingOK, "")
	write(filepath.Join(dir, "loaded"), "waiting\n")
	e.At = 60
	must(l.Install(t.Context(), e))
	expectStanding(events.StandingOK, "")

	write(filepath.Join(dir, "disabled"), "x")
	expectStanding(events.StandingDisabled, "")
	must(l.Remove(t.Context(), e.Name))
	expectStanding(events.StandingMissing, "")

	write(filepath.Join(dir, "headless"), "x")
	if err := l.Install(t.Context(), e); !errors.Is(err, errNoLogin) {
		t.Errorf("over SSH, got %v", err)
	}
	must(l.Remove(t.Context(), e.Name))
}
