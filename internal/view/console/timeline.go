package console

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/night"
	"nightledger.example/ledger/projectors/timeline"
)

// These limits keep the output short. `replay --events` shows everything.
const (
	maxRows      = 40
	maxFailures  = 10
	maxMessages  = 20
	failureLines = 5
)

// The bars are ASCII: a Japanese terminal may draw block characters twice as wide.
var (
	statusMarks = map[events.Status]byte{
		events.StatusSuccess: '=', events.StatusIncomplete: '-', events.StatusEmpty: 'o', events.StatusDeferred: '-', events.StatusRunning: '>',
	}
	pauseMarks = map[timeline.Why]byte{timeline.Wait: '.', timeline.Sleep: 'z', timeline.Cooldown: '~'}
)

// Timeline prints what follows a night's verdict in replay: its charts, failures and messages.
func Timeline(out *term.Out, w *workspace.Workspace, replayed app.Replayed) {
	timelineView{out, wording.In(w.Config.Lang), w.Output(replayed.Report.Night)}.print(replayed.Events, replayed.Report.Items, replayed.End)
}

type timelineView struct {
	out    *term.Out
	say    wording.Words
	output workspace.Output
}

func (v timelineView) print(all []events.Event, items []events.Outcome, now time.Time) {
	runs, others := timeline.Fold(all, now)
	v.section("", v.chart(runs))
	v.section(v.say.F("Proof and flags", "根拠とフラグ"), v.proofs(items, night.Fold(all)))
	v.section(v.say.F("Tasks, jobs and delegations", "定期タスク・ジョブ・委譲"), v.chart(others))
	v.section(v.say.F("What went wrong", "失敗の詳細"), v.failures(slices.Concat(runs.Attempts, others.Attempts)))
	var messages []string
	for _, e := range all {
		if wording.Aside(e) {
			messages = append(messages, text.Fit(e.Time.Format("15:04  ")+v.say.Event(e), v.out.Columns()-1))
		}
	}
	v.section(v.say.F("Messages and changes", "メッセージと変更"), append(v.more(len(messages)-maxMessages), messages[max(0, len(messages)-maxMessages):]...))
}

func (v timelineView) section(title string, lines []string) {
	if len(lines) == 0 {
		return
	}
	v.out.Print("")
	if title != "" {
		v.out.Print(v.out.Paint(term.Bold, title))
	}
	v.out.Print(lines...)
}

func (v timelineView) more(n int) []string {
	if n <= 0 {
		return nil
	}
	return []string{v.say.F("… %d more; --events lists all", "…ほか%d件（--events ですべて表示）", n)}
}

func (v timelineView) chart(t timeline.Timeline) (lines []string) {
	rows := t.Rows(maxRows)
	if rows == nil {
		return nil
	}
	columns := v.out.Columns() - 1
	whatWidth, howWidth := 0, 0
	for _, row := range rows {
		what, how := v.say.Row(row)
		whatWidth = max(whatWidth, min(text.Width(what), columns*3/10))
		howWidth = max(howWidth, text.Width(how))
	}
	width := max(10, columns-whatWidth-howWidth-2)
	cell := func(at time.Time) int { return min(width-1, int(t.Place(at)*float64(width))) }
	axis := []byte(strings.Repeat(" ", width+howWidth))
	ticks, layout := t.Ticks(max(2, width/8))
	free := 0
	for _, at := range ticks {
		if cell(at) >= free {
			written := copy(axis[cell(at):], at.Format(layout))
			free = cell(at) + written + 1
		}
	}
	lines = []string{v.out.Paint(term.Dim, strings.Repeat(" ", whatWidth+1)+strings.TrimRight(string(axis), " "))}
	marked := !t.Deadline.Before(t.From) && !t.Deadline.After(t.To)
	for _, row := range rows {
		mark, style := byte(0), term.Dim
		if row.Pause != nil {
			mark = pauseMarks[row.Pause.Why]
		} else {
			mark = cmp.Or(statusMarks[row.Attempts[0].Status], 'x')
			style = statusStyle(row.Attempts[0].Status)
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
		what, how := v.say.Row(row)
		lines = append(lines, text.Pad(text.Fit(what, whatWidth), whatWidth)+" "+v.out.Paint(style, string(bar)+" "+how))
	}
	if t.Deadline.IsZero() {
		return lines
	}
	note := v.say.F("deadline %s", "締切 %s", t.Deadline.Format("15:04")) + " >"
	at := width - 1
	if marked {
		note = strings.TrimSuffix(note, ">") + "|"
		at = cell(t.Deadline)
	}
	return append(lines, v.out.Paint(term.Dim, strings.Repeat(" ", max(0, whatWidth+at+2-text.Width(note)))+note))
}

// proofs lists the items with a flag or a question in full, and then the other successes.
func (v timelineView) proofs(items []events.Outcome, n *night.Night) (lines []string) {
	var plain []string
	for _, item := range items {
		head := v.say.Ending(item)
		line := v.out.Paint(statusStyle(item.Status), head) + "  " + text.Fit(text.Line(item.Title), max(20, v.out.Columns()-text.Width(head)-3))
		var details []string
		if item.Question != "" {
			details = append(details, "❓ "+item.Question)
		}
		for _, f := range n.Findings(item.ID) {
			details = append(details, "🚩 "+string(f.Flag)+": "+v.say.Finding(f))
		}
		if len(details) > 0 {
			lines = append(lines, line)
		} else if item.Proof != "" {
			plain = append(plain, line)
		}
		for _, detail := range details {
			for _, piece := range text.Wrap(text.Line(detail), v.out.Columns()-4) {
				lines = append(lines, "   "+piece)
			}
		}
	}
	return slices.Concat(lines, plain[:min(len(plain), maxRows)], v.more(len(plain)-maxRows))
}

func (v timelineView) failures(attempts []timeline.Attempt) (lines []string) {
	failed := slices.DeleteFunc(attempts, func(a timeline.Attempt) bool {
		return !night.Fruitless(a.Status) || a.Status == events.StatusIncomplete
	})
	for _, a := range failed[:min(len(failed), maxFailures)] {
		head := a.End.Format("15:04  ") + v.say.Status(a.Status, a.Reason)
		lines = append(lines, v.out.Paint(statusStyle(a.Status), head)+"  "+text.Fit(text.Line(v.say.Attempt(a.Title, a.Source, a.Round)), max(20, v.out.Columns()-text.Width(head)-3)))
		detail := a.Detail
		// The event of an attempt that ledger ended has no error text, so add the end of its output.
		if a.Status != events.StatusFailure {
			for _, stream := range slices.Backward(slices.DeleteFunc(v.output.Read(a.Attempt, 4<<10), workspace.Stream.IsBaseline)) {
				detail = text.LastLines(stream.Text, 2) + "\n" + detail
			}
		}
		for line := range strings.Lines(text.LastLines(detail, failureLines)) {
			for _, piece := range text.Wrap(text.Head(text.Line(line), 300), v.out.Columns()-10) {
				lines = append(lines, "       "+v.out.Paint(term.Dim, "> ")+piece)
			}
		}
	}
	return append(lines, v.more(len(failed)-maxFailures)...)
}
