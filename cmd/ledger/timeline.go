package main

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/night"
	"nightledger.example/ledger/projectors/timeline"
)

// A postmortem is for one look. `replay --events` has everything.
const (
	mostRows     = 40
	mostFailures = 10
	mostAsides   = 20
	lastLines    = 5
)

// The bars are ASCII: a Japanese terminal may draw block characters twice as wide.
var (
	statusMarks = map[events.Status]byte{
		events.StatusSuccess: '=', events.StatusIncomplete: '-', events.StatusEmpty: 'o', events.StatusDeferred: '-', events.StatusRunning: '>',
	}
	pauseMarks = map[timeline.Why]byte{timeline.Wait: '.', timeline.Sleep: 'z', timeline.Cooldown: '~'}
)

// postmortem draws a night below its verdict.
type postmortem struct {
	out    *term.Out
	say    wording.Words
	output workspace.Output
}

func (p postmortem) print(all []events.Event, now time.Time) {
	runs, others := timeline.Fold(all, now)
	p.section("", p.chart(runs))
	p.section(p.say.F("Tasks, jobs and delegations", "定期タスク・ジョブ・委譲"), p.chart(others))
	p.section(p.say.F("What went wrong", "失敗の詳細"), p.failures(slices.Concat(runs.Attempts, others.Attempts)))
	var asides []string
	for _, e := range all {
		if wording.Aside(e) {
			asides = append(asides, text.Fit(e.Time.Format("15:04  ")+p.say.Event(e), p.out.Columns()-1))
		}
	}
	p.section(p.say.F("Messages and changes", "メッセージと変更"), append(p.more(len(asides)-mostAsides), asides[max(0, len(asides)-mostAsides):]...))
}

func (p postmortem) section(title string, lines []string) {
	if len(lines) == 0 {
		return
	}
	if p.out.Print(""); title != "" {
		p.out.Print(p.out.Paint(term.Bold, title))
	}
	p.out.Print(lines...)
}

func (p postmortem) more(n int) []string {
	if n <= 0 {
		return nil
	}
	return []string{p.say.F("… %d more; --events lists all", "…ほか%d件（--events ですべて表示）", n)}
}

func (p postmortem) chart(t timeline.Timeline) (lines []string) {
	rows := t.Rows(mostRows)
	if rows == nil {
		return nil
	}
	whatWidth, howWidth, columns := 0, 0, p.out.Columns()-1
	for _, row := range rows {
		what, how := p.say.Row(row)
		whatWidth, howWidth = max(whatWidth, min(text.Width(what), columns*3/10)), max(howWidth, text.Width(how))
	}
	width := max(10, columns-whatWidth-howWidth-2)
	cell := func(at time.Time) int { return min(width-1, int(t.Place(at)*float64(width))) }
	axis := []byte(strings.Repeat(" ", width+howWidth))
	ticks, layout := t.Ticks(max(2, width/8))
	free := 0
	for _, at := range ticks {
		if cell(at) >= free {
			free = cell(at) + copy(axis[cell(at):], at.Format(layout)) + 1
		}
	}
	lines = []string{p.out.Paint(term.Dim, strings.Repeat(" ", whatWidth+1)+strings.TrimRight(string(axis), " "))}
	marked := !t.Deadline.Before(t.From) && !t.Deadline.After(t.To)
	for _, row := range rows {
		mark, style := byte(0), term.Dim
		if row.Pause != nil {
			mark = pauseMarks[row.Pause.Why]
		} else {
			mark, style = cmp.Or(statusMarks[row.Attempts[0].Status], 'x'), statusStyle(row.Attempts[0].Status)
		}
		bar := []byte(strings.Repeat(" ", width))
		if marked {
			bar[cell(t.Deadline)] = '|'
		}
		for _, span := range row.Spans() {
			for i := cell(span.Start); i <= max(cell(span.Start), cell(span.End)); i++ {
				bar[i] = mark
			}
		}
		what, how := p.say.Row(row)
		lines = append(lines, text.Pad(text.Fit(what, whatWidth), whatWidth)+" "+p.out.Paint(style, string(bar)+" "+how))
	}
	if t.Deadline.IsZero() {
		return lines
	}
	note, at := p.say.F("deadline %s", "締切 %s", t.Deadline.Format("15:04"))+" >", width-1
	if marked {
		note, at = strings.TrimSuffix(note, ">")+"|", cell(t.Deadline)
	}
	return append(lines, p.out.Paint(term.Dim, strings.Repeat(" ", max(0, whatWidth+at+2-text.Width(note)))+note))
}

func (p postmortem) failures(attempts []timeline.Attempt) (lines []string) {
	failed := slices.DeleteFunc(attempts, func(a timeline.Attempt) bool {
		return !night.Fruitless(a.Status) || a.Status == events.StatusIncomplete
	})
	for _, a := range failed[:min(len(failed), mostFailures)] {
		head := a.End.Format("15:04  ") + p.say.Status(a.Status, a.Reason)
		lines = append(lines, p.out.Paint(statusStyle(a.Status), head)+"  "+text.Fit(text.Line(a.Title), max(20, p.out.Columns()-text.Width(head)-3)))
		said := a.Detail
		// The event of an attempt that was ended says only that.
		if a.Status != events.StatusFailure {
			for _, stream := range slices.Backward(p.output.Read(a.Attempt, 4<<10)) {
				said = text.LastLines(stream.Text, 2) + "\n" + said
			}
		}
		for line := range strings.Lines(text.LastLines(said, lastLines)) {
			for _, piece := range text.Wrap(text.Head(text.Line(line), 300), p.out.Columns()-10) {
				lines = append(lines, "       "+p.out.Paint(term.Dim, "> ")+piece)
			}
		}
	}
	return append(lines, p.more(len(failed)-mostFailures)...)
}
