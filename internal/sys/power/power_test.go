package power

import (
	"encoding/json"
	"testing"
	"time"
)

var now = time.Date(2026, 1, 1, 8, 0, 0, 0, time.UTC)

func TestUptimeIsCountedBackFromNow(t *testing.T) {
	const h, booted = time.Hour, `{"booted":"2025-12-31T22:00:00Z"`
	for _, c := range []struct {
		uptime
		want string
	}{
		{uptime{total: 10 * h, awake: 10*h - 15*time.Millisecond}, booted + `}`},
		{uptime{total: 10 * h, awake: 9 * h}, booted + `,"asleep_ms":3600000}`},
		{uptime{total: 10 * h, awake: 9 * h, slept: 2 * h, woke: 3 * h}, booted + `,"slept":"2026-01-01T00:00:00Z","woke":"2026-01-01T01:00:00Z","asleep_ms":3600000}`},
		{uptime{total: 10 * h, awake: 10 * h, slept: 2 * h, woke: 11 * h}, booted + `}`},
		{uptime{total: 10 * h, awake: 9 * h, standby: true}, booted + `}`},
	} {
		if got, _ := json.Marshal(c.at(now)); string(got) != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestTheSystemTellsItsBoot(t *testing.T) {
	m, ok := Machine(now)
	if !ok || m.Booted.After(now) || m.AsleepMS > now.Sub(m.Booted.Time).Milliseconds() {
		t.Errorf("got %+v, %v", m, ok)
	}
	t.Log(m)
	t.Log(WakeTimers())
	t.Log(ModernStandby())
}

func TestThePowerSourceIsReadFromPmset(t *testing.T) {
	for output, want := range map[string]bool{
		"Now drawing from 'AC Power'\n": false,
		"Now drawing from 'AC Power'\n -InternalBattery-0 (id=7)\t64%; charging; 1:10 remaining present: true\n":         false,
		"Now drawing from 'Battery Power'\n -InternalBattery-0 (id=7)\t64%; discharging; 4:02 remaining present: true\n": true,
		"Now drawing from 'UPS Power'\n": true,
		"":                               false,
	} {
		if got := drawsFromBattery(output); got != want {
			t.Errorf("%q: got %v", output, got)
		}
	}
}
