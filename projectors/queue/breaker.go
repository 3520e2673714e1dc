package queue

import (
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

// streak is some items in a row that failed in the same way.
type streak struct {
	count int
	// detail is the latest failure's text, and kind is that without what differs from run to run.
	detail, kind string
}

func (q *Queue) tripped(s streak) bool { return q.rules.Breaker > 0 && s.count >= q.rules.Breaker }

// countFailure takes an item's last exit. A failure with no text, to launch, or by a conflict, changes nothing.
func (q *Queue) countFailure(folder string, exit events.Exit) {
	s := q.streaks[folder]
	if q.rules.Breaker == 0 || q.tripped(s) || exit.Status == events.StatusDeferred || exit.Reason == events.ReasonLaunch || exit.Reason == events.ReasonConflict {
		return
	}
	if exit.Status != events.StatusFailure {
		delete(q.streaks, folder)
		return
	}
	kind := kindOf(exit.Detail)
	if kind == "" {
		return
	}
	if kind != s.kind {
		s.count = 0
	}
	q.streaks[folder] = streak{s.count + 1, exit.Detail, kind}
}

var (
	// frame matches what ledger puts around a program's text: a check's command, and how it ended.
	frame = text.Pattern("^`(?s:.*?)`: |\\(?(?:exit status \\w+|signal: [\\w ]+)\\)?$")
	paths = text.Pattern(`[\w.~:@+-]*(?:[/\\]+[\w.~@+%=-]+)+[/\\]?`)
	// ids matches hashes, UUIDs and the like, and numbers those with their separators and units.
	ids     = text.Pattern(`\b(?:[0-9a-fA-F-]{7,}|[0-9A-Za-z]{16,}|0x[0-9a-fA-F]+)\b`)
	numbers = text.Pattern(`(?:\d[\d.,:_T+-]*(?:[nµum]?s|[mhZ]|[KMG]i?B)?)+`)
	dates   = text.Pattern(`\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|[AaPp][Mm])\b`)
)

// kindOf returns an error text without its numbers, times and paths.
func kindOf(detail string) string {
	kind := paths().ReplaceAllString(frame().ReplaceAllString(strings.TrimSpace(detail), ""), "/")
	kind = ids().ReplaceAllStringFunc(kind, func(word string) string {
		if strings.ContainsAny(word, "0123456789") {
			return "0"
		}
		return word
	})
	return strings.Join(strings.Fields(dates().ReplaceAllString(numbers().ReplaceAllString(kind, "0"), "")), " ")
}
