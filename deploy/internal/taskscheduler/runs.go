package taskscheduler

import (
	"context"
	"encoding/xml"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/events"
)

// state is a registered task, as COM returns it.
type state struct {
	xml     string
	enabled bool
	// lastRun is an OLE date: days since 30 December 1899, by the local wall clock.
	lastRun float64
	// lastResult is nil if the call failed.
	lastResult *uint32
}

// last returns the last run and its result. For a task that never ran, Windows returns the zero
// date or 30 November 1999, and a placeholder result.
func (s state) last(zone *time.Location) (run *events.Time, result *int64) {
	const neverRan, failure = 0x41303, 0x80000000
	at := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC).Add(time.Duration(math.Round(s.lastRun*86400)) * time.Second)
	if at.Year() >= 2000 && (s.lastResult == nil || *s.lastResult != neverRan) {
		run = new(events.At(time.Date(at.Year(), at.Month(), at.Day(), at.Hour(), at.Minute(), at.Second(), 0, zone)))
	}
	if s.lastResult != nil && (run != nil || *s.lastResult >= failure) {
		result = new(int64(*s.lastResult))
	}
	return run, result
}

const (
	eventStarted = 100
	// maxRecords is ample for a day of a task that runs every minute.
	maxRecords = 20000
)

// hindranceEvents holds the events that explain why a task did not start on time, or was stopped.
var hindranceEvents = []int{101, 103, 104, 111, 112, 114, 135, 141, 142, 153, 203, 322, 326, 327, 328, 329, 330, 332}

// record is an entry of the TaskScheduler/Operational log.
type record struct {
	ID      int `xml:"System>EventID"`
	Created struct {
		At time.Time `xml:"SystemTime,attr"`
	} `xml:"System>TimeCreated"`
	Data []datum `xml:"EventData>Data"`
}

type datum struct {
	Name  string `xml:",attr"`
	Value string `xml:",chardata"`
}

func (r record) concerns(name string) bool {
	return slices.ContainsFunc(r.Data, func(d datum) bool {
		return d.Name == "TaskName" && strings.EqualFold(strings.TrimSpace(d.Value), `\`+name)
	})
}

// history counts a task's starts between two times, and lists the events that hindered it. It
// returns nothing if the event log is off or cannot be read.
func (t tasks) history(ctx context.Context, name string, from, to time.Time) (starts *int, hindrances []int) {
	const stamp = "2006-01-02T15:04:05.000Z"
	query := fmt.Sprintf(`*[System[TimeCreated[@SystemTime>='%s' and @SystemTime<='%s']] and EventData[Data[@Name='TaskName']='\%s']]`,
		from.UTC().Format(stamp), to.UTC().Format(stamp), name)
	records, ok := t.records(ctx, query, maxRecords)
	if !ok {
		return nil, nil
	}
	count := 0
	for _, r := range records {
		switch {
		case !r.concerns(name) || r.Created.At.Before(from) || r.Created.At.After(to):
		case r.ID == eventStarted:
			count++
		case slices.Contains(hindranceEvents, r.ID) && !slices.Contains(hindrances, r.ID):
			hindrances = append(hindrances, r.ID)
		}
	}
	// A log that was enabled, cleared or overwritten after from cannot prove that there was no
	// start.
	if count == 0 {
		if oldest, _ := t.records(ctx, "*", 1); len(oldest) == 0 || oldest[0].Created.At.After(from) {
			return nil, hindrances
		}
	}
	return &count, hindrances
}

func (t tasks) records(ctx context.Context, query string, limit int) ([]record, bool) {
	texts, err := t.service.events(ctx, query, limit)
	if err != nil {
		return nil, false
	}
	records := make([]record, len(texts))
	for i, text := range texts {
		if err := xml.Unmarshal([]byte(text), &records[i]); err != nil {
			return nil, false
		}
	}
	return records, true
}
