package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/notifier/wording"
)

// fileAudit is what `audit FILE --json` prints.
type fileAudit struct {
	Lines int `json:"lines"`
	// InLog counts the lines whose event the log has.
	InLog int `json:"in_log"`
	// Later counts the log's events that follow the file's last of their night: they
	// came after the export, or its end was cut off.
	Later int `json:"later"`
	// Hash is the last line's, which stands for the whole file. It is empty if the chain is broken.
	Hash   string      `json:"hash"`
	Faults []lineFault `json:"faults"`
	// Nights is what the file holds, oldest first.
	Nights []*fileNight `json:"nights"`
}

// fileNight is one host's night in a file. Level and Code are those of its last recorded
// verdict, and empty if it has none.
type fileNight struct {
	Night string       `json:"night"`
	Host  string       `json:"host"`
	Level events.Level `json:"level"`
	Code  events.Code  `json:"code"`

	verdict   *events.Verdict
	rehearsed bool
}

// note keeps the last verdict. A real one outranks any rehearsal's.
func (n *fileNight) note(e events.Event) {
	if v, ok := e.Data.(events.Verdict); ok && (n.verdict == nil || n.rehearsed || !e.Shifted) {
		v.Items = nil // Of no use to a headline, and most of a verdict's size.
		n.Level, n.Code, n.verdict, n.rehearsed = v.Level, v.Code, &v, e.Shifted
	}
}

type lineFault struct {
	Line  int    `json:"line"`
	Fault string `json:"fault"`
}

// What can be wrong with a line.
const (
	faultChain   = "chain"
	faultDiffers = "differs"
	faultSkips   = "skips"
	faultForeign = "foreign"
)

const (
	faultsShown = 20
	nightsShown = 100
)

// loggedNight is a night of the log, as far as a file has come in it.
type loggedNight struct {
	events map[string]loggedEvent
	next   int
	// foreign holds the file's lines that the log lacks.
	foreign []int
	inFile  fileNight
}

type loggedEvent struct {
	place int
	sum   [16]byte
}

// essence sums up an event but for its Seq, which a rebuild may change.
func essence(e events.Event) [16]byte {
	e.Seq = 0
	line, _ := e.MarshalJSON()
	sum := sha256.Sum256(line)
	return [16]byte(sum[:16])
}

func checkExport(ctx context.Context, log *store.Log, path string) (fileAudit, error) {
	result := fileAudit{Faults: []lineFault{}, Nights: []*fileNight{}}
	nights := map[[2]string]*loggedNight{}
	err := readExport(path, func(line events.Line) error {
		e := line.Event
		night := nights[[2]string{e.Host, e.Night}]
		if night == nil {
			night = &loggedNight{events: map[string]loggedEvent{}, inFile: fileNight{Night: e.Night, Host: e.Host}}
			result.Nights = append(result.Nights, &night.inFile)
			for i, logged := range log.Night(ctx, e.Host, e.Night) {
				night.events[logged.ID] = loggedEvent{i, essence(logged)}
			}
			nights[[2]string{e.Host, e.Night}] = night
		}
		night.inFile.note(e)
		result.Lines, result.Hash = result.Lines+1, line.Hash
		logged, known := night.events[e.ID]
		switch {
		case !line.Linked:
			result.Faults = append(result.Faults, lineFault{line.Number, faultChain})
		case !known:
			night.foreign = append(night.foreign, line.Number)
		case logged.sum != essence(e):
			result.Faults = append(result.Faults, lineFault{line.Number, faultDiffers})
		case logged.place != night.next:
			result.Faults = append(result.Faults, lineFault{line.Number, faultSkips})
		}
		if known {
			result.InLog, night.next = result.InLog+1, logged.place+1
		}
		return nil
	})
	for _, night := range nights {
		// A night that has nothing in common with the file is some other night.
		if night.next > 0 {
			result.Later += len(night.events) - night.next
			for _, number := range night.foreign {
				result.Faults = append(result.Faults, lineFault{number, faultForeign})
			}
		}
	}
	if slices.ContainsFunc(result.Faults, func(f lineFault) bool { return f.Fault == faultChain }) {
		result.Hash = ""
	}
	slices.SortFunc(result.Faults, func(a, b lineFault) int { return a.Line - b.Line })
	slices.SortFunc(result.Nights, func(a, b *fileNight) int { return cmp.Or(cmp.Compare(a.Night, b.Night), cmp.Compare(a.Host, b.Host)) })
	return result, err
}

// nightLines lists the newest of a file's nights, each with its verdict as it was recorded.
func nightLines(say wording.Words, nights []*fileNight) (lines []string) {
	if earlier := len(nights) - nightsShown; earlier > 0 {
		lines, nights = []string{say.F("(earlier nights: %d; --json lists them all)", "（これより前に%d晩あります。--json ですべて表示します）", earlier)}, nights[earlier:]
	}
	var rows [][]string
	for _, n := range nights {
		headline := say.F("-- Night %s: no verdict is recorded", "-- %s の夜: 判定の記録はありません", n.Night)
		if n.verdict != nil {
			headline = say.Headline(n.Night, *n.verdict)
		}
		if n.rehearsed {
			headline += say.F(" (a rehearsal)", "（リハーサル）")
		}
		rows = append(rows, []string{n.Host, headline})
	}
	return append(lines, term.Table(rows)...)
}

func (c *cli) auditFile(ctx context.Context, path string, asJSON bool) error {
	w := c.open()
	result, err := checkExport(ctx, w.Log, path)
	if err != nil {
		return err
	}
	say := words(w)
	meanings := map[string]string{
		faultChain:   say.F("its hash does not follow: it was edited, or a line above it was added or removed", "ハッシュが合いません（この行の編集、または直前の行の追加・削除）"),
		faultDiffers: say.F("the log has this event with other content", "ログにある同じイベントと内容が違います"),
		faultSkips:   say.F("the log has other events before this one", "ログでは、この行の前に別のイベントがあります"),
		faultForeign: say.F("the log has this night, but not this event", "ログのこの夜に、このイベントはありません"),
	}
	var lines []string
	if len(result.Nights) > 0 {
		lines = append(nightLines(say, result.Nights), say.F("`ledger replay NIGHT --from %s` shows one in full.", "各夜の詳細は `ledger replay 日付 --from %s` で見られます。", path), "")
	}
	lines = append(lines, say.F("Lines: %d. Also in the log: %d. Faults: %d.", "%d行（うちログにもあるもの %d行）、問題 %d件。", result.Lines, result.InLog, len(result.Faults)))
	for _, fault := range result.Faults[:min(len(result.Faults), faultsShown)] {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", path, fault.Line, meanings[fault.Fault]))
	}
	if result.Lines == 0 {
		c.warn(say.F("%s is empty; if you expected events, export again", "%s は空です。イベントがあるはずなら、もう一度エクスポートしてください", path))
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
	if !asJSON {
		c.out.Print(lines...)
	} else if err := writeJSON(c.out, result); err != nil {
		return err
	}
	return exitCode(min(1, len(result.Faults)))
}
