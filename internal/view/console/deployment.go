package console

import (
	"time"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/notifier/wording"
)

// Deployment renders the scheduler's entries and their problems.
func Deployment(say wording.Words, s app.Deployment) (lines []string) {
	if !s.Installed && len(s.Problems) == 0 {
		return []string{say.F("Nothing is installed. `ledger deploy install` would use %s.", "未登録です。`ledger deploy install` で %s に登録できます。", s.Scheduler)}
	}
	var rows [][]string
	for _, e := range s.Entries {
		last := say.F("not fired yet", "未発火")
		if e.LastRun != nil {
			last = say.F("last fired %s", "最終発火 %s", e.LastRun.Format(time.DateTime[:16]))
		}
		if e.LastResult != nil && *e.LastResult != 0 {
			last += ": " + say.Result(s.Scheduler, *e.LastResult)
		}
		rows = append(rows, []string{"  " + e.Name, s.When(e.Job), say.Standing(e.Standing), last})
	}
	if s.Installed {
		lines = append([]string{say.F("Entries in %s, for %s:", "%s のタスク（%s）:", s.Scheduler, text.Line(s.Binary()))}, term.Table(rows)...)
	}
	for _, problem := range s.Problems {
		lines = append(lines, "! "+problem)
	}
	if note := s.OutdatedNote(say); note != "" {
		lines = append(lines, note)
	}
	return lines
}
