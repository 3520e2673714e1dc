package wording

import (
	"fmt"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

// A message is read on a phone: it has at most this many lines of one kind, and
// this many titles in a line. `ledger replay` has them all.
const (
	maxLines  = 10
	maxTitles = 3
	// longestSummary is for a success that is no answer.
	longestSummary = 240
)

// group is items that share one line.
type group struct {
	events.Outcome
	titles []string
}

// groups joins the items that ended the same way, in the order of their statuses.
func (w Words) groups(items []events.Outcome, statuses ...events.Status) (lines []string, shown []int) {
	var groups []group
	for _, status := range statuses {
		index := map[string]int{}
		for _, item := range items {
			if item.Status != status {
				continue
			}
			// A note says why an item was withheld.
			if status == events.StatusUnprocessed {
				item.Detail = ""
			}
			key := w.Ending(item) + dayAndTime(item.Until) + item.Detail
			if _, known := index[key]; !known {
				index[key] = len(groups)
				groups = append(groups, group{Outcome: item})
			}
			groups[index[key]].titles = append(groups[index[key]].titles, item.Title)
		}
	}
	for _, g := range groups {
		lines = append(lines, text.Line(w.group(g)))
		shown = append(shown, len(g.titles))
	}
	return lines, shown
}

func (w Words) group(g group) string {
	titles := w.F(`"%s"`, "「%s」", strings.Join(g.titles[:min(len(g.titles), maxTitles)], w.F(`", "`, "」「")))
	if more := len(g.titles) - maxTitles; more > 0 {
		titles += w.F(" and %d more", "ほか%d件", more)
	}
	status := w.label(g.Outcome)
	detail := g.Detail
	switch {
	case g.Until != nil:
		detail = w.F("until %s", "%s まで", dayAndTime(g.Until))
	case g.Status == events.StatusSuccess:
		detail = text.Head(detail, longestSummary)
	case g.Status == events.StatusEmpty && detail == "":
		detail = w.F("it exited with no sign of work", "作業の形跡がないまま終了しました")
	}
	if detail == "" {
		return fmt.Sprintf("• %s: %s", status, titles)
	}
	return fmt.Sprintf("• %s: %s — %s", status, titles, detail)
}

func (w Words) label(o events.Outcome) string {
	switch {
	case o.Status != events.StatusUnprocessed:
		return w.Ending(o)
	case o.Reason == "":
		return w.F("left", "未消化")
	}
	return w.F("left (%s)", "未消化（%s）", w.Reason(o.Reason))
}

func (w Words) failures(v events.Verdict) []string {
	// A question has a line of its own.
	items := slices.DeleteFunc(slices.Clone(v.Items), func(item events.Outcome) bool { return item.Question != "" })
	lines, shown := w.groups(items, events.StatusFailure, events.StatusTimeout, events.StatusInterrupted, events.StatusEmpty, events.StatusIncomplete)
	// The counts are complete even if the list of items was cut.
	c := v.Counts
	hidden := c.Failure + c.Timeout + c.Interrupted + c.Empty + c.Incomplete - (len(v.Items) - len(items))
	for _, n := range shown[:min(len(shown), maxLines)] {
		hidden -= n
	}
	return w.limitLines(lines, maxLines+hidden)
}

// limitLines keeps the first lines, and says how many of total things are not shown.
func (w Words) limitLines(lines []string, total int) []string {
	lines = slices.Clip(lines[:min(len(lines), maxLines)])
	if total > maxLines {
		return append(lines, w.F("… and %d more; see `ledger replay`", "…ほか%d件（`ledger replay` で確認できます）", total-maxLines))
	}
	return lines
}

func (w Words) left(v events.Verdict) []string {
	var lines []string
	totals := map[events.Status]int{
		events.StatusRunning: v.Counts.Running, events.StatusDeferred: v.Counts.Deferred, events.StatusUnprocessed: v.Counts.Unprocessed,
	}
	for _, status := range []events.Status{events.StatusRunning, events.StatusDeferred, events.StatusUnprocessed} {
		groups, sizes := w.groups(v.Items, status)
		lines = append(lines, groups...)
		// The counts include the items that were cut from the verdict's event.
		unlisted := totals[status]
		for _, size := range sizes {
			unlisted -= size
		}
		if unlisted > 0 {
			lines = append(lines, w.F("• %s: %d more; see `ledger replay`", "• %s: ほか%d件（`ledger replay` で確認できます）", w.label(events.Outcome{Status: status}), unlisted))
		}
	}
	if n := v.Counts.LeftOut; n > 0 {
		lines = append(lines, w.F("• left out: %s, blocked or beyond the count; see `ledger plan`", "• 見送り: %s（判断待ち、または件数の上限。`ledger plan` で確認できます）", w.Count(n, "item")))
	}
	return lines
}
