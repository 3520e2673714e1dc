package systemd

import (
	"slices"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/deploy/internal/scheduler"
)

func TestUnitsAreComparedByValue(t *testing.T) {
	files, err := Systemd{}.Render(scheduler.Entry{Name: "n", Wrapper: `/夜 "a"/%h/$HOME\`, Args: []string{"run"}, At: 30, Zone: "Asia/Tokyo", Limit: time.Hour})
	if err != nil || !strings.Contains(files[0].Text, `ExecStart=/bin/sh "/夜 \"a\"/%%h/$$HOME\\" run`) {
		t.Fatalf("got %v, %v", files, err)
	}
	for edit, want := range map[[2]string]string{
		{"Persistent=true", "# mine\nPersistent = yes"}: "",
		{"Description=", "Description=other"}:           "",
		{"Persistent=true\n", ""}:                       "Persistent is unset, not true",
		{"00:30", "12:30"}:                              "OnCalendar is *-*-* 12:30:00 Asia/Tokyo, not *-*-* 00:30:00 Asia/Tokyo",
		{"[Unit]", "[Unit]\nConditionACPower=true"}:     "ConditionACPower is true, not unset",
	} {
		var d scheduler.Differences
		compare(&d, strings.Replace(files[1].Text, edit[0], edit[1], 1), files[1].Text)
		if strings.Join(d, "; ") != want {
			t.Errorf("%q: got %s", edit, d)
		}
	}
	if got := overrides("[Service]\nNice=5\nExecStart=\n[Unit]\nConditionACPower=true\n"); !slices.Equal(got, []string{"ConditionACPower", "ExecStart"}) {
		t.Errorf("got %v", got)
	}
}
