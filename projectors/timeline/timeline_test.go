package timeline

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/events"
)

// The zone is half an hour off the hour.
var midnight = time.Date(2026, 1, 1, 0, 0, 0, 0, time.FixedZone("", 5*3600+1800))

func minute(n int) time.Time { return midnight.Add(time.Duration(n) * time.Minute) }

type story []events.Event

func (s *story) at(n int, data events.Data) {
	*s = append(*s, events.Event{ID: events.NewID(), Time: minute(n), Run: "r", Data: data})
}

func (s *story) attempt(from, to int, id string, status events.Status) {
	s.at(from, events.Spawn{Source: events.SourceNight, Item: id, Attempt: id})
	s.at(to, events.Exit{Source: events.SourceNight, Item: id, Attempt: id, Status: status})
}

func drawn(t Timeline) string {
	var lines []string
	for _, row := range t.Rows(40) {
		what := ""
		spans := row.Spans()
		if row.Pause != nil {
			what = string(row.Pause.Why)
		} else {
			what = fmt.Sprint(len(row.Attempts), " ", row.Attempts[0].Status)
		}
		lines = append(lines, what+spans[0].Start.Format(" 15:04-")+spans[len(spans)-1].End.Format("15:04"))
	}
	return strings.Join(lines, ", ")
}

func TestPausesAreDrawnAsLongAsTheyLasted(t *testing.T) {
	var s story
	s.at(30, events.Manifest{Deadline: events.At(minute(450))})
	s.attempt(30, 40, "a", events.StatusDeferred)
	for _, item := range []string{"a", "b"} {
		s.at(40, events.Deferred{Source: events.SourceNight, Item: item, Agent: "claude", Reason: events.ReasonLimit, Until: new(events.At(minute(1200)))})
	}
	s.at(41, events.Wait{Agent: "claude", Until: events.At(minute(400))})
	s.at(200, events.Spawn{Source: events.SourceNight, Item: "b", Attempt: "b"})
	s.at(260, events.Sleep{Item: "b", SleptMS: time.Hour.Milliseconds() / 2})
	s.at(300, events.Exit{Source: events.SourceNight, Item: "b", Attempt: "b", Status: events.StatusSuccess})
	s.at(310, events.Exit{Source: events.SourceExec, Item: "job", Attempt: "j", Status: events.StatusFailure, ElapsedMS: 600_000})
	s.at(311, events.BatchEnd{})
	runs, others := Fold(s, minute(600))
	if got, want := drawn(runs), "1 deferred 00:30-00:40, cooldown 00:40-20:00, wait 00:41-03:20, 1 success 03:20-05:00, sleep 03:50-04:20"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got := drawn(others); got != "1 failure 05:00-05:10" {
		t.Errorf("the job is drawn as %s", got)
	}
	ticks, layout := runs.Ticks(8)
	if !runs.To.Equal(minute(450)) || runs.Place(minute(240)) != 0.5 || runs.Place(minute(1200)) != 1 || len(ticks) != 7 || ticks[0].Format(layout) != "01:00" {
		t.Errorf("it runs to %v, with ticks %v", runs.To, ticks)
	}
}

func TestAnAttemptWithoutAnExitRunsOrWasInterrupted(t *testing.T) {
	var s story
	s.at(30, events.Manifest{Deadline: events.At(minute(450))})
	s.at(30, events.Spawn{Source: events.SourceNight, Item: "a", Attempt: "a", TimeoutMS: time.Hour.Milliseconds()})
	s.at(40, events.Progress{Item: "a"})
	for now, want := range map[int]string{50: "1 running 00:30-00:50", 900: "1 interrupted 00:30-00:40"} {
		if runs, _ := Fold(s, minute(now)); drawn(runs) != want {
			t.Errorf("at minute %d: %s, want %s", now, drawn(runs), want)
		}
	}
}

func TestInALongNightTheRareOutcomesKeepTheirRows(t *testing.T) {
	var s story
	for i := range 1000 {
		status := events.StatusSuccess
		if i%500 == 7 {
			status = events.StatusFailure
		}
		s.attempt(i, i+1, fmt.Sprint(i), status)
	}
	runs, _ := Fold(s, minute(2000))
	if got, want := drawn(runs), "998 success 00:00-16:40, 1 failure 00:07-00:08, 1 failure 08:27-08:28"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
