package dispatch

import (
	"testing"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/schedule"
	"nightledger.example/ledger/projectors/slots"
)

func TestTheForecastNamesTheDispatchThatStartsATask(t *testing.T) {
	// Its dispatches are not on the half hours of UTC.
	zone := time.FixedZone("", 5*3600+45*60)
	at := func(day, hour, minute int) time.Time { return time.Date(2026, 1, day, hour, minute, 0, 0, zone) }
	handled := func(state slots.State, failed int) slots.Slot {
		return slots.Slot{Occurrence: events.Occurrence{At: events.At(at(2, 9, 10)), Turn: 1 + failed, Failed: failed}, State: state, Ended: at(2, 9, 35)}
	}
	for name, c := range map[string]struct {
		more      string
		unseen    bool
		latest    slots.Slot
		now, free time.Time
		want      Forecast
		missed    int
	}{
		"between dispatches":     {now: at(2, 8, 0), want: Forecast{Start: at(2, 9, 30), Due: at(2, 9, 10)}},
		"due, and not started":   {now: at(2, 9, 20), want: Forecast{Start: at(2, 9, 30), Due: at(2, 9, 10)}},
		"first seen too late":    {unseen: true, now: at(2, 9, 5), want: Forecast{Start: at(3, 9, 30), Due: at(3, 9, 10)}},
		"done":                   {latest: handled(slots.Ran, 0), now: at(2, 9, 40), want: Forecast{Start: at(3, 9, 30), Due: at(3, 9, 10)}},
		"a retry":                {latest: handled(slots.Failed, 0), now: at(2, 9, 40), want: Forecast{Start: at(2, 10, 0), Due: at(2, 9, 10), Retry: true}},
		"out of retries":         {latest: handled(slots.Failed, 1), now: at(2, 10, 10), want: Forecast{Start: at(3, 9, 30), Due: at(3, 9, 10)}},
		"deferred":               {latest: handled(slots.Deferred, 0), now: at(2, 9, 40), free: at(2, 14, 5), want: Forecast{Start: at(2, 14, 30), Due: at(2, 9, 10), Deferred: true}},
		"due within a cooldown":  {now: at(2, 8, 0), free: at(2, 11, 0), want: Forecast{Start: at(2, 11, 0), Due: at(2, 9, 10), Deferred: true}},
		"no dispatch for days":   {now: at(4, 15, 0), want: Forecast{Start: at(5, 9, 30), Due: at(5, 9, 10)}, missed: 3},
		"too short for catch-up": {more: `, "catch_up_minutes": 10`, now: at(2, 8, 0)},
	} {
		file, err := schedule.Parse("", []byte(`{"tasks": [{"id": "t", "freq": "daily", "time": "09:10", "retries": 1, "command": ["x"]`+c.more+`}]}`), schedule.Checks{})
		if err != nil {
			t.Fatal(err)
		}
		state := slots.Task{Latest: c.latest}
		if !c.unseen {
			state.Rule, state.Since = hashOf(file.Tasks[0].Rule, zone), at(2, 0, 0)
		}
		got, missed := Predict(file.Tasks[0], state, c.now, c.free), 0
		for _, m := range got.Missed {
			missed += m.Count
		}
		if !got.Start.Equal(c.want.Start) || !got.Due.Equal(c.want.Due) || got.Retry != c.want.Retry || got.Deferred != c.want.Deferred || missed != c.missed {
			t.Errorf("%s: got %+v, want %+v and %d missed", name, got, c.want, c.missed)
		}
	}
}
