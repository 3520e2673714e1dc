package page

import (
	"slices"
	"time"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/notifier/wording"
)

// Home is what waits for the reader, the status, and a calendar of nights.
type Home struct {
	app.Calendar
	Weeks [][]Day
	// Latest is nil if no night has run.
	Latest  *Verdict
	Running bool
	// FailedSince is as in the status.
	FailedSince []string
	// Review and Facts are empty for another host. Each fact is a label and a text.
	Review app.ReviewList
	Facts  [][]string
}

func (*Home) template() string { return "home" }

// Day is a night in the calendar.
type Day struct {
	*Verdict
	Date time.Time
	// Linked is whether the night has a page.
	Linked bool
}

// NewHome lays out a status and a calendar.
func NewHome(say wording.Words, status app.StatusReport, calendar app.Calendar) *Home {
	h := &Home{Calendar: calendar, Running: status.Running != nil, FailedSince: status.FailedSince}
	if status.Latest.State != app.NightUnused {
		h.Latest = Word(say, status.Latest)
	}
	var days []Day
	for _, day := range calendar.Days {
		date, _ := time.Parse(time.DateOnly, day.Night)
		days = append(days, Day{Word(say, day.JudgedNight), date, day.HasEvents || day.State == app.NightJudged})
	}
	h.Weeks = slices.Collect(slices.Chunk(days, 7))
	return h
}

// First and Last are the calendar's bounds.
func (h *Home) First() string { return h.Days[0].Night }
func (h *Home) Last() string  { return h.Days[len(h.Days)-1].Night }

// FirstWaiting returns the few items that the home page names.
func (h *Home) FirstWaiting() []app.WaitingItem { return h.Review.Items[:min(len(h.Review.Items), 3)] }

// Schedule is what is to come, and what holds it back.
type Schedule struct {
	app.Agenda
	Warnings []string
}

func (Schedule) template() string { return "schedule" }
