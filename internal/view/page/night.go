package page

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/night"
	"nightledger.example/ledger/projectors/timeline"
)

// A page holds up to maxPageOutput bytes of output, failures first, and up to maxStreamOutput of
// each stream. It lists the last maxEvents events.
const (
	maxPageOutput   = 3 << 20
	maxStreamOutput = 16 << 10
	maxEvents       = 500
)

// Night is the report of one night.
type Night struct {
	Verdict
	Name         string
	Runs, Others *chart
	Items, Jobs  []item
	Probe        *probe
	Decisions    []decision
	Events       []line
	Earlier      int
	// Pending means that the night is still to come, and has only other work so far.
	Served, Live, Pending bool
	Previous, Next        string
}

func (*Night) template() string { return "night" }

// Verdict is a verdict in words, without the emoji with which a message begins.
type Verdict struct {
	wording.Report
	Heading string
}

// Word turns a verdict into text.
func Word(say wording.Words, host, name string, v events.Verdict) Verdict {
	// The page shows each branch and each success with its item instead.
	v.Items = slices.Clone(v.Items)
	for i := range v.Items {
		v.Items[i].Branch = nil
		v.Items[i].Proof = ""
	}
	report := say.Report(host, name, v)
	_, heading, _ := strings.Cut(report.Headline, " ")
	for i, line := range report.Evidence {
		report.Evidence[i] = strings.TrimPrefix(line, "• ")
	}
	return Verdict{report, heading}
}

// item is a piece of work, with its attempts.
type item struct {
	events.Outcome
	Attempts  []*attempt
	CostUSD   float64
	ElapsedMS int64
	// Open items show their attempts without a click.
	Open bool
}

type attempt struct {
	timeline.Attempt
	Streams []workspace.Stream
}

type probe struct {
	events.Probe
	Time time.Time
}

type decision struct {
	Time                         time.Time
	Channel, Headline, What, Why string
	Delivery                     events.Delivery
}

type line struct {
	Time       time.Time
	Type, Text string
}

// NewNight lays out a night's events and its verdict, as of now.
func NewNight(say wording.Words, host, name string, all []events.Event, v events.Verdict, now time.Time, output workspace.Output) *Night {
	runs, others := timeline.Fold(all, now)
	n := &Night{Verdict: Word(say, host, name, v), Name: name, Runs: newChart(say, runs), Others: newChart(say, others)}
	places, attempts := map[string]int{}, []*attempt{}
	for i, outcome := range v.Items {
		places[outcome.ID] = i
		n.Items = append(n.Items, item{Outcome: outcome})
	}
	for _, a := range runs.Attempts {
		if i, planned := places[a.Item]; planned {
			attempts = append(attempts, n.Items[i].add(a))
		}
	}
	for i, a := range others.Attempts {
		n.Jobs = append(n.Jobs, item{Outcome: events.Outcome{Title: a.Title, Status: a.Status, Reason: a.Reason}})
		attempts = append(attempts, n.Jobs[i].add(a))
	}
	n.expandProblems()
	attachOutput(attempts, output)
	n.readEvents(say, all)
	return n
}

func (i *item) add(a timeline.Attempt) *attempt {
	added := &attempt{Attempt: a}
	i.Attempts = append(i.Attempts, added)
	i.CostUSD += a.CostUSD
	i.ElapsedMS += cmp.Or(a.ElapsedMS, a.End.Sub(a.Start).Milliseconds())
	return added
}

// expandProblems expands the first few items that went wrong, and the running one.
func (n *Night) expandProblems() {
	const maxExpanded = 3
	opened := 0
	for _, items := range [][]item{n.Items, n.Jobs} {
		for i := range items {
			if status := items[i].Status; status == events.StatusRunning || night.Fruitless(status) && status != events.StatusIncomplete && opened < maxExpanded {
				items[i].Open = true
				opened++
			}
		}
	}
}

func attachOutput(attempts []*attempt, output workspace.Output) {
	good := func(a *attempt) int { return map[bool]int{true: 1}[a.Status == events.StatusSuccess] }
	slices.SortStableFunc(attempts, func(a, b *attempt) int { return good(a) - good(b) })
	room := int64(maxPageOutput)
	for i, a := range attempts {
		// Successes share the remaining room equally. A failure may take all that it needs.
		limit := min(maxStreamOutput, room/int64(1+good(a)*(len(attempts)-i)))
		a.Streams = output.Read(a.Attempt.Attempt, max(256, limit))
		for _, stream := range a.Streams {
			room -= int64(len(stream.Text))
		}
	}
}

func (n *Night) readEvents(say wording.Words, all []events.Event) {
	headlines, titles := map[string]string{}, map[string]string{}
	n.Earlier = max(0, len(all)-maxEvents)
	for i, e := range all {
		about := ""
		switch data := e.Data.(type) {
		case events.Spawn:
			titles[data.Attempt] = data.Title
		case events.Exit:
			about = text.Line(cmp.Or(titles[data.Attempt], data.Item)) + ": "
		case events.Probe:
			n.Probe = &probe{data, e.Time}
		case events.Verdict:
			headlines[e.ID] = string(data.Code) + e.Time.Format(", 15:04")
			if _, own := e.OwnVerdict(); !own {
				headlines[e.ID] = text.Line(data.Host) + ": " + headlines[e.ID]
			}
		case events.Notified:
			what, why := say.Decision(data)
			n.Decisions = append(n.Decisions, decision{e.Time, text.Line(data.Channel), headlines[data.Verdict], what, why, data.Delivery})
		}
		if i >= n.Earlier {
			n.Events = append(n.Events, line{e.Time, string(e.Data.Type()), about + say.Event(e)})
		}
	}
}

// Latest returns the newest events, newest first.
func (n *Night) Latest() []line {
	const shown = 8
	latest := slices.Clone(n.Events[max(0, len(n.Events)-shown):])
	slices.Reverse(latest)
	return latest
}
