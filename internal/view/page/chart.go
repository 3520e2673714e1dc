package page

import (
	"time"

	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/timeline"
)

// A phone has room for maxTicks labels, or for maxLongTicks with seconds. A label that
// is nearer to an end than the share edge would leave the screen.
const (
	maxRows      = 60
	maxTicks     = 6
	maxLongTicks = 4
	edge         = 0.05
)

// chart is a timeline laid out for SVG. A row's label is text above its bar, so it wraps on a phone.
type chart struct {
	Ticks []tick
	Rows  []row
	// Deadline has no X if it lies beyond the drawing.
	Deadline *tick
}

type tick struct{ X, Label, Anchor string }

type row struct {
	Class, What, How, Link string
	Bars                   []bar
}

type bar struct{ X, Width, Times string }

func newChart(say wording.Words, t timeline.Timeline) *chart {
	rows := t.Rows(maxRows)
	if rows == nil {
		return nil
	}
	c := &chart{}
	ticks, layout := t.Ticks(maxTicks)
	if layout == time.TimeOnly {
		ticks, layout = t.Ticks(maxLongTicks)
	}
	for _, at := range ticks {
		// A label that was moved in from the edge would run into its neighbour.
		if share := t.Place(at); share >= edge && share <= 1-edge {
			c.Ticks = append(c.Ticks, tick{percent(share), at.Format(layout), "middle"})
		}
	}
	if !t.Deadline.IsZero() {
		c.Deadline = new(newTick(t.Place(t.Deadline), say.F("deadline %s", "締切 %s", t.Deadline.Format("15:04"))))
		if t.Deadline.After(t.To) {
			c.Deadline = &tick{Label: c.Deadline.Label}
		}
	}
	for _, r := range rows {
		var drawn row
		drawn.What, drawn.How = say.Row(r)
		if r.Pause != nil {
			drawn.Class = string(r.Pause.Why)
		} else {
			drawn.Class = string(r.Attempts[0].Status)
			drawn.Link = r.Attempts[0].Attempt
		}
		for _, span := range r.Spans() {
			// A minimum width keeps the shortest attempt visible.
			const minWidth = 0.006
			from := min(t.Place(span.Start), 1-minWidth)
			drawn.Bars = append(drawn.Bars, bar{percent(from), percent(max(minWidth, t.Place(span.End)-from)), span.Start.Format("15:04:05 – ") + span.End.Format("15:04:05")})
		}
		c.Rows = append(c.Rows, drawn)
	}
	return c
}

// newTick keeps a label at either end inside the drawing.
func newTick(share float64, label string) tick {
	t := tick{percent(share), label, "middle"}
	if share < 0.1 {
		t.Anchor = "start"
	} else if share > 0.88 {
		t.Anchor = "end"
	}
	return t
}
