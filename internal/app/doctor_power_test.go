package app

import (
	"fmt"
	"testing"
	"time"

	"nightledger.example/ledger/internal/sys/power"
)

func TestDoctorOnModernStandby(t *testing.T) {
	for _, c := range []struct {
		standby    power.Standby
		untilNight time.Duration
		want       string
	}{
		{power.Standby{}, time.Hour, "[standby:note]"},
		{power.Standby{SleepAfter: 5 * time.Minute}, time.Hour, "[standby:problem]"},
		{power.Standby{OnBattery: true}, 12 * time.Hour, "[standby:note battery:note]"},
		{power.Standby{OnBattery: true}, time.Hour, "[standby:note battery:problem]"},
	} {
		var d doctor
		d.modernStandby(c.standby, c.untilNight)
		var got []string
		for _, found := range d.Checks {
			got = append(got, found.Name+":"+found.Level)
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
