package console

import (
	"fmt"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/notifier/wording"
)

const (
	maxFaults = 20
	maxNights = 100
)

// LogAudit renders the audit of the log.
func LogAudit(say wording.Words, audit app.LogAudit) []string {
	lines := []string{say.F("Events: %d. Nights: %d.", "イベント %d件、%d晩分。", audit.Events, audit.Nights)}
	for _, repair := range audit.Repairs {
		lines = append(lines, say.Repair(repair))
	}
	for _, lost := range audit.Lost {
		lines = append(lines, "🚨 "+lost.Night+" "+lost.Host+": "+say.Loss(lost.Loss))
	}
	if audit.Whole {
		lines = append(lines, say.F("Both copies are whole.", "どちらの写しも完全です。"))
	}
	return lines
}

// FileAudit renders the audit of the export at path.
func FileAudit(say wording.Words, path string, result app.FileAudit) []string {
	meanings := map[string]string{
		app.FaultChain:   say.F("its hash does not follow: it was edited, or a line above it was added or removed", "ハッシュが合いません（この行の編集、または直前の行の追加・削除）"),
		app.FaultDiffers: say.F("the log has this event with other content", "ログにある同じイベントと内容が違います"),
		app.FaultSkips:   say.F("the log has other events before this one", "ログでは、この行の前に別のイベントがあります"),
		app.FaultForeign: say.F("the log has this night, but not this event", "ログのこの夜に、このイベントはありません"),
	}
	var lines []string
	if len(result.Nights) > 0 {
		lines = append(nightLines(say, result.Nights), say.F("`ledger replay NIGHT --from %s` shows one in full.", "各夜の詳細は `ledger replay 日付 --from %s` で見られます。", path), "")
	}
	lines = append(lines, say.F("Lines: %d. Also in the log: %d. Faults: %d.", "%d行（うちログにもあるもの %d行）、問題 %d件。", result.Lines, result.InLog, len(result.Faults)))
	for _, fault := range result.Faults[:min(len(result.Faults), maxFaults)] {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", path, fault.Line, meanings[fault.Fault]))
	}
	if result.Later > 0 {
		lines = append(lines, say.F("The log goes on in these nights with %s that the file lacks.", "ログには、これらの夜の続きのイベントがあと%sあります。", say.Count(result.Later, "event")))
	}
	if len(result.Faults) == 0 && result.Lines > 0 {
		lines = append(lines, say.F("The chain is whole, and ends in %s", "ハッシュの連鎖は完全です。末尾: %s", result.Hash))
		if result.InLog == 0 {
			lines = append(lines, say.F("No log here can vouch for the file. Compare that hash with the one that was noted when it was made.",
				"ここには照合できるログがありません。このハッシュを、エクスポート時に控えた値と比べてください。"))
		}
	}
	return lines
}

// nightLines lists the newest of a file's nights, each with its verdict as it was recorded.
func nightLines(say wording.Words, nights []*app.FileNight) (lines []string) {
	if earlier := len(nights) - maxNights; earlier > 0 {
		lines = []string{say.F("(earlier nights: %d; --json lists them all)", "（これより前に%d晩あります。--json ですべて表示します）", earlier)}
		nights = nights[earlier:]
	}
	var rows [][]string
	for _, n := range nights {
		headline := say.F("-- Night %s: no verdict is recorded", "-- %s の夜: 判定の記録はありません", n.Night)
		if n.Verdict != nil {
			headline = say.Headline(n.Night, *n.Verdict)
		}
		if n.Rehearsed {
			headline += say.F(" (a rehearsal)", "（リハーサル）")
		}
		rows = append(rows, []string{n.Host, headline})
	}
	return append(lines, term.Table(rows)...)
}
