package page

import (
	"cmp"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/transcript"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/night"
)

// A page lists the last maxEvents events. It unfolds up to maxUnfolded items that went wrong.
const (
	maxEvents   = 500
	maxUnfolded = 3
)

// Night is the report of one night.
type Night struct {
	Verdict      *Verdict
	Name         string
	Runs, Others *chart
	Items, Jobs  []item
	Prepare      []workspace.Stream
	NoOutput     string
	Probe        *probe
	Messages     []message
	Events       []line
	Earlier      int
	// Previous and Next name the neighbouring nights of a served page.
	Previous, Next string
	// Live is set for tonight's page. Coming is then the next night, if it has other work already.
	Live   bool
	Coming *Night
}

func (*Night) template() string { return "night" }

// item is a piece of work in a night.
type item struct {
	*app.Work
	Night string
	// Open items show their attempts without a click.
	Open bool
}

// Result returns the item's last result, or nil.
func (i item) Result() *app.Result {
	if len(i.Results) == 0 {
		return nil
	}
	return i.Results[len(i.Results)-1]
}

// Current returns the item's last attempt that is no review. The item must have one.
func (i item) Current() *app.Attempt {
	for _, a := range slices.Backward(i.Attempts) {
		if a.Source != events.SourceReview {
			return a
		}
	}
	return i.Attempts[0]
}

// LastStep returns the agent's latest tool call, or the last line that it said.
func (i item) LastStep() string {
	for _, entry := range slices.Backward(i.Current().Transcript) {
		if entry.Kind != transcript.Result {
			return text.Head(text.Line(entry.Tool+" "+text.LastLines(entry.Text, 1)), 200)
		}
	}
	return ""
}

type probe struct {
	events.Probe
	Time time.Time
}

// message is a verdict that was sent to a channel, or was not.
type message struct {
	Time                         time.Time
	Channel, Headline, What, Why string
	Delivery                     events.Delivery
}

type line struct {
	Time       time.Time
	Type, Text string
}

// NewNight lays out a night's report.
func NewNight(say wording.Words, r app.NightReport) *Night {
	n := &Night{
		Verdict: Word(say, r.JudgedNight), Name: r.Night, Runs: newChart(say, r.Runs), Others: newChart(say, r.Others), Prepare: r.Prepare, NoOutput: r.NoOutput,
	}
	unfolded := 0
	layOut := func(works []*app.Work) (items []item) {
		for _, work := range works {
			wentWrong := night.Fruitless(work.Status) && work.Status != events.StatusIncomplete && work.Reason != events.ReasonSkipped && unfolded < maxUnfolded
			if wentWrong {
				unfolded++
			}
			items = append(items, item{work, r.Night, wentWrong || work.Status == events.StatusRunning})
		}
		return items
	}
	n.Items = layOut(r.Items)
	n.Jobs = layOut(r.Jobs)
	n.readEvents(say, r.Events)
	return n
}

// NewLiveNight lays out tonight's page. coming may be nil.
func NewLiveNight(say wording.Words, latest app.NightReport, coming *app.NightReport) *Night {
	n := NewNight(say, latest)
	n.Live = true
	if coming != nil {
		n.Coming = NewNight(say, *coming)
	}
	return n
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
		case events.Checked:
			about = text.Line(cmp.Or(titles[data.Attempt], data.Item)) + ": "
		case events.Probe:
			n.Probe = &probe{data, e.Time}
		case events.Verdict:
			headlines[e.ID] = nameOf(say, codeNames, data.Code) + e.Time.Format(", 15:04")
			if _, own := e.OwnVerdict(); !own {
				headlines[e.ID] = text.Line(data.Host) + ": " + headlines[e.ID]
			}
		case events.Notified:
			what, why := say.Decision(data)
			n.Messages = append(n.Messages, message{e.Time, text.Line(data.Channel), headlines[data.Verdict], what, why, data.Delivery})
		}
		if i >= n.Earlier {
			n.Events = append(n.Events, line{e.Time, nameOf(say, typeNames, e.Data.Type()), about + describe(say, e)})
		}
	}
}

// describe words an event. A verdict reads as its heading does, and each flag has its name on the page.
func describe(say wording.Words, e events.Event) string {
	if v, ok := e.Data.(events.Verdict); ok {
		return heading(say, say.Headline(e.Night, v))
	}
	if flagged, ok := e.Data.(events.Flagged); ok {
		flagged.Findings = slices.Clone(flagged.Findings)
		for i, f := range flagged.Findings {
			flagged.Findings[i].Flag = events.Flag(nameOf(say, flagNames, f.Flag))
		}
		e.Data = flagged
	}
	return withoutEmoji(say, say.Event(e))
}

// Running returns the items that are running now.
func (n *Night) Running() []item {
	return slices.DeleteFunc(slices.Clone(n.Items), func(i item) bool { return i.Status != events.StatusRunning || len(i.Attempts) == 0 })
}

// Latest returns the newest events, newest first.
func (n *Night) Latest() []line {
	const shown = 6
	all := n.Events
	if n.Coming != nil {
		all = slices.Concat(all, n.Coming.Events)
	}
	latest := slices.Clone(all[max(0, len(all)-shown):])
	slices.Reverse(latest)
	return latest
}
