package timeline

import (
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/order"
)

// Row is a line of a drawing: one attempt, many that ended alike, or a pause.
type Row struct {
	Attempts []Attempt
	Pause    *Pause
}

// Spans returns the row's bars.
func (r Row) Spans() (spans []Span) {
	for _, attempt := range r.Attempts {
		spans = append(spans, attempt.Span)
	}
	if r.Pause != nil {
		spans = append(spans, r.Pause.Span)
	}
	return spans
}

// Rows returns the rows, sorted by start. While there would be more than limit, it merges the
// attempts of the commonest status into one row.
func (t Timeline) Rows(limit int) (rows []Row) {
	counts, shared := map[events.Status]int{}, map[events.Status]int{}
	var statuses []events.Status
	for _, attempt := range t.Attempts {
		counts[attempt.Status]++
		if counts[attempt.Status] == 1 {
			statuses = append(statuses, attempt.Status)
		}
	}
	order.By(statuses, func(a, b events.Status) int { return counts[b] - counts[a] })
	for total := len(t.Attempts); total > limit && len(statuses) > 0; statuses = statuses[1:] {
		shared[statuses[0]] = len(rows)
		rows = append(rows, Row{})
		total -= counts[statuses[0]] - 1
	}
	for _, attempt := range t.Attempts {
		if at, shares := shared[attempt.Status]; shares {
			rows[at].Attempts = append(rows[at].Attempts, attempt)
		} else {
			rows = append(rows, Row{Attempts: []Attempt{attempt}})
		}
	}
	for i := range t.Pauses[:min(len(t.Pauses), limit)] {
		rows = append(rows, Row{Pause: &t.Pauses[i]})
	}
	order.By(rows, func(a, b Row) int { return a.Spans()[0].Start.Compare(b.Spans()[0].Start) })
	return rows
}

// Place returns a time's position between From and To, from 0 to 1.
func (t Timeline) Place(at time.Time) float64 {
	return max(0, min(1, float64(at.Sub(t.From))/float64(max(1, t.To.Sub(t.From)))))
}

// Ticks returns at most limit round times for an axis, and the layout to format them with.
func (t Timeline) Ticks(limit int) (ticks []time.Time, layout string) {
	steps := []time.Duration{1, 5, 15, 30, 60, 2 * 60, 5 * 60, 10 * 60, 15 * 60, 30 * 60, 3600, 2 * 3600, 3 * 3600, 6 * 3600, 12 * 3600, 24 * 3600}
	length := t.To.Sub(t.From)
	step := length/time.Duration(limit) + time.Second
	if i := slices.IndexFunc(steps, func(s time.Duration) bool { return length/(s*time.Second) < time.Duration(limit) }); i >= 0 {
		step = steps[i] * time.Second
	}
	layout = "15:04"
	if step < time.Minute {
		layout = time.TimeOnly
	}
	// Round on the local clock, which may be half an hour off the hour.
	_, east := t.From.Zone()
	offset := time.Duration(east) * time.Second
	for at := t.From.Add(offset).Truncate(step).Add(-offset); !at.After(t.To); at = at.Add(step) {
		if !at.Before(t.From) {
			ticks = append(ticks, at)
		}
	}
	return ticks, layout
}
