package console

import (
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/slots"
)

// Tasks renders a row for each task, within a terminal's width.
func Tasks(say wording.Words, tasks []app.Task, columns int) (lines []string) {
	if len(tasks) == 0 {
		return []string{say.F("There is no task. `ledger schedule add --help` shows how to make one.", "タスクはありません。追加方法は `ledger schedule add --help` を参照してください。")}
	}
	rows := [][]string{{"ID", say.F("RULE", "規則"), say.F("LAST", "前回"), say.F("NEXT", "次回"), say.F("NAME", "名前")}}
	for _, t := range tasks {
		last := "-"
		if t.Latest != nil {
			last = t.Latest.Format("01-02 15:04 ") + t.Result
		}
		rows = append(rows, []string{t.ID, t.Rule, last, t.Next, text.Line(t.Name)})
	}
	table := term.Table(rows)
	// If the table is too wide, each rule and name moves below its task.
	narrow := slices.ContainsFunc(table, func(line string) bool { return text.Width(line) > columns })
	if narrow {
		for i, row := range rows {
			rows[i] = []string{row[0], row[2], row[3]}
		}
		table = term.Table(rows)
	}
	lines = []string{table[0]}
	for i, t := range tasks {
		lines = append(lines, table[i+1])
		notes := []string{text.Line(t.Detail), t.Misses, t.NextNote}
		if narrow {
			notes = slices.Insert(notes, 0, strings.TrimPrefix(text.Line(t.Name)+": "+t.Rule, ": "))
		}
		for _, note := range slices.DeleteFunc(notes, func(note string) bool { return note == "" }) {
			for _, piece := range text.Wrap(note, columns-2) {
				lines = append(lines, "  "+piece)
			}
		}
	}
	return lines
}

// Times renders each time with its weekday.
func Times(lang text.Lang, times []time.Time) (lines []string) {
	for _, at := range times {
		lines = append(lines, at.Format("2006-01-02 15:04 ")+weekday(lang, at))
	}
	return lines
}

func weekday(lang text.Lang, t time.Time) string {
	if lang == text.Japanese {
		return string([]rune("日月火水木金土")[t.Weekday()])
	}
	return t.Format("Mon")
}

// Requests renders the changes that wait for approval.
func Requests(w *workspace.Workspace, requests []slots.Request) (lines []string) {
	say := wording.In(w.Config.Lang)
	if len(requests) == 0 {
		return []string{say.F("No request is waiting.", "承認待ちの申請はありません。")}
	}
	for _, request := range requests {
		lines = append(lines, request.ID+request.Time.In(w.Config.Zone).Format("  2006-01-02 15:04  ")+say.Request(request.Request))
		// The prompt is shown in full, since it is what would be approved.
		for line := range strings.Lines(text.Plain(request.Prompt)) {
			lines = append(lines, "  | "+strings.TrimSuffix(line, "\n"))
		}
	}
	return lines
}
