// Package timeline folds one night's events into bars against the clock, for any view to draw.
package timeline

import (
	"cmp"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/projectors/night"
)

// Timeline is a period with its attempts and pauses.
type Timeline struct {
	From, To time.Time
	// Deadline is zero if there is none. It lies after To if the work ended long before it.
	Deadline time.Time
	Attempts []Attempt
	Pauses   []Pause
}

// Span is from one time to another.
type Span struct{ Start, End time.Time }

// Attempt is one try at a piece of work. Without an exit, its Status is derived.
type Attempt struct {
	Span
	Title string
	events.Exit
}

// Why is a kind of [Pause].
type Why string

// The kinds of pause.
const (
	Wait     Why = "wait"
	Sleep    Why = "sleep"
	Cooldown Why = "cooldown"
)

// Pause is a time in which the run waited, the machine slept, or an agent was in a cooldown.
type Pause struct {
	Span
	Why   Why
	Agent string
}

// Fold returns the timeline of the night's own runs, and that of its tasks, jobs and
// delegations, which are spread over the whole day. Times are in the zone of the first event.
func Fold(all []events.Event, now time.Time) (runs, others Timeline) {
	return FoldWith(all, now, func(_ events.Event, guess bool) bool { return guess })
}

// Liveness reports whether the process that recorded a spawn or a wait is still at it. guess is what
// the events alone suggest.
type Liveness func(e events.Event, guess bool) bool

// FoldWith is [Fold] for a caller that can see the processes. It asks only about what has not ended.
func FoldWith(all []events.Event, now time.Time, alive Liveness) (runs, others Timeline) {
	f := builder{night: night.Fold(all), now: now, alive: alive, open: map[string]int{}, ended: map[string]bool{}}
	for _, e := range all {
		if exit, ok := e.Data.(events.Exit); ok {
			f.ended[exit.Attempt] = true
		}
	}
	for _, e := range all {
		e.Time = e.Time.In(all[0].Time.Location())
		f.apply(e)
	}
	for _, attempt := range f.attempts {
		if attempt.Source == events.SourceNight || attempt.Source == events.SourceReview {
			runs.Attempts = append(runs.Attempts, attempt)
		} else {
			others.Attempts = append(others.Attempts, attempt)
		}
	}
	runs.Pauses = f.pauses[true]
	others.Pauses = f.pauses[false]
	for _, r := range f.night.Runs {
		if r.Manifest != nil && len(runs.Attempts)+len(runs.Pauses) > 0 {
			runs.Deadline = r.Manifest.Deadline.Time
		}
	}
	runs.setBounds()
	others.setBounds()
	return runs, others
}

type builder struct {
	night    *night.Night
	now      time.Time
	attempts []Attempt
	alive    Liveness
	open     map[string]int
	ended    map[string]bool
	// pauses holds the night's own pauses under true, and the others under false.
	pauses map[bool][]Pause
}

func (f *builder) pause(own bool, p Pause) {
	if f.pauses == nil {
		f.pauses = map[bool][]Pause{}
	}
	// Every item that a cooldown defers records it, so drop the duplicates.
	if !slices.ContainsFunc(f.pauses[own], func(other Pause) bool {
		return p.Why == Cooldown && other.Why == Cooldown && other.Agent == p.Agent && other.End.Equal(p.End)
	}) {
		f.pauses[own] = append(f.pauses[own], p)
	}
}

func (f *builder) apply(e events.Event) {
	run := f.night.Run(e.Run)
	switch data := e.Data.(type) {
	case events.Spawn:
		attempt := Attempt{Span{e.Time, e.Time}, cmp.Or(data.Title, data.Item), events.Exit{
			Source: data.Source, Item: data.Item, Attempt: data.Attempt, Agent: data.Agent, Round: data.Round, Status: events.StatusInterrupted,
		}}
		alive := f.now.Before(e.Time.Add(time.Duration(data.TimeoutMS) * time.Millisecond))
		if run != nil {
			alive = f.night.Alive(run, f.now)
			attempt.End = run.Last
		}
		if !f.ended[data.Attempt] && f.alive(e, alive) {
			attempt.Status = events.StatusRunning
			attempt.End = f.now
		}
		f.open[data.Attempt] = len(f.attempts)
		f.attempts = append(f.attempts, attempt)
	case events.Exit:
		// A job may have begun in the night before.
		if _, began := f.open[data.Attempt]; !began {
			start := e.Time.Add(-time.Duration(data.ElapsedMS) * time.Millisecond)
			f.open[data.Attempt] = len(f.attempts)
			f.attempts = append(f.attempts, Attempt{Span: Span{Start: start}, Title: data.Item})
		}
		attempt := &f.attempts[f.open[data.Attempt]]
		attempt.End = e.Time
		attempt.Exit = data
	case events.Progress:
		// Progress is the last known time of an attempt that has no exit.
		if n := len(f.attempts) - 1; n >= 0 && f.attempts[n].Item == data.Item && f.attempts[n].ElapsedMS == 0 && e.Time.After(f.attempts[n].End) {
			f.attempts[n].End = e.Time
		}
	case events.Sleep:
		f.pause(run != nil, Pause{Span{e.Time.Add(-time.Duration(data.SleptMS) * time.Millisecond), e.Time}, Sleep, ""})
	case events.Deferred:
		if data.Until != nil && data.Reason != events.ReasonBudget {
			f.pause(run != nil, Pause{Span{e.Time, data.Until.Time}, Cooldown, data.Agent})
		}
	case events.Wait:
		end := data.Until.Time
		if run != nil && !f.alive(e, f.night.Alive(run, f.now)) {
			end = earliest(end, run.Last)
		}
		f.pause(true, Pause{Span{e.Time, earliest(end, f.now)}, Wait, data.Agent})
	}
	// A spawn ends a wait early, as when the user clears a cooldown.
	if own := f.pauses[true]; e.Data.Type() == events.TypeSpawn && run != nil {
		for i := range own {
			if own[i].Why == Wait {
				own[i].End = earliest(own[i].End, e.Time)
			}
		}
	}
}

func earliest(a, b time.Time) time.Time { return slices.MinFunc([]time.Time{a, b}, time.Time.Compare) }

// setBounds sets From and To. It ignores a cooldown's end, which may be weeks away.
func (t *Timeline) setBounds() {
	var times []time.Time
	for _, attempt := range t.Attempts {
		times = append(times, attempt.Start, attempt.End)
	}
	for _, pause := range t.Pauses {
		times = append(times, pause.Start)
		if pause.Why != Cooldown {
			times = append(times, pause.End)
		}
	}
	if times == nil {
		return
	}
	t.From = slices.MinFunc(times, time.Time.Compare)
	t.To = slices.MaxFunc(times, time.Time.Compare)
	length := max(t.To.Sub(t.From), time.Second)
	t.To = t.From.Add(length)
	if t.Deadline.After(t.To) && t.Deadline.Sub(t.To) <= length {
		t.To = t.Deadline
	}
}
