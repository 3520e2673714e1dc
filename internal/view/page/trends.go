package page

import (
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/projectors/stats"
)

// Trends is the figures of some nights.
type Trends struct{ app.TrendsReport }

func (Trends) template() string { return "trends" }

// Ranges are the numbers of nights on offer.
func (Trends) Ranges() []int { return []int{14, 30, 90, 365} }

// Reviewed reports whether any work waits, or was decided in these nights.
func (t Trends) Reviewed() bool { return t.Waiting+t.Total.Accepted+t.Total.Rejected > 0 }

// plot is a bar chart with a column for each night.
type plot struct {
	Most    float64
	Columns []column
}

type column struct {
	stats.Group
	X, Width string
	Parts    []part
}

type part struct {
	Class     events.Status
	Y, Height string
}

type amount struct {
	class events.Status
	value float64
}

// Outcomes stacks each night's attempts, the worst on top.
func (t Trends) Outcomes() plot {
	return t.plot(func(f stats.Figures) []amount {
		return []amount{
			{events.StatusSuccess, float64(f.Success)}, {events.StatusIncomplete, float64(f.Incomplete + f.Empty)},
			{events.StatusFailure, float64(f.Failure + f.Timeout + f.Interrupted)},
		}
	})
}

// Costs has each night's cost.
func (t Trends) Costs() plot {
	return t.plot(func(f stats.Figures) []amount { return []amount{{"cost", f.CostUSD}} })
}

func (t Trends) plot(amounts func(stats.Figures) []amount) (p plot) {
	for _, night := range t.Nights {
		sum := 0.0
		for _, a := range amounts(night.Figures) {
			sum += a.value
		}
		p.Most = max(p.Most, sum)
	}
	slot := 1 / float64(len(t.Nights))
	for i, night := range t.Nights {
		c := column{Group: night, X: percent((float64(i) + 0.12) * slot), Width: percent(0.76 * slot)}
		top := 1.0
		for _, a := range amounts(night.Figures) {
			if a.value > 0 {
				top -= a.value / p.Most
				c.Parts = append(c.Parts, part{a.class, percent(top), percent(a.value / p.Most)})
			}
		}
		p.Columns = append(p.Columns, c)
	}
	return p
}

// Ahead reports whether there is a column after the nights, for the work since the last of them.
func (t Trends) Ahead() bool { return len(t.Nights) > t.Days }

// First and Last are the names of the first and the last night.
func (t Trends) First() string { return t.Nights[0].Name }
func (t Trends) Last() string  { return t.Nights[len(t.Nights)-1].Name }
