package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store"
)

// fileAudit is what `audit FILE --json` prints.
type fileAudit struct {
	Lines int `json:"lines"`
	// InLog counts the lines whose event the log has.
	InLog int `json:"in_log"`
	// Later counts the log's events that follow the file's last of their night: they
	// came after the export, or its end was cut off.
	Later int `json:"later"`
	// Hash is the last line's, which stands for the whole file.
	Hash   string      `json:"hash"`
	Faults []lineFault `json:"faults"`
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

const faultsShown = 20

// loggedNight is a night of the log, as far as a file has come in it.
type loggedNight struct {
	events map[string]loggedEvent
	next   int
	// foreign holds the file's lines that the log lacks.
	foreign []int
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
	result := fileAudit{Faults: []lineFault{}}
	nights := map[[2]string]*loggedNight{}
	err := readExport(path, func(line events.Line) error {
		e := line.Event
		night := nights[[2]string{e.Host, e.Night}]
		if night == nil {
			night = &loggedNight{events: map[string]loggedEvent{}}
			for i, logged := range log.Night(ctx, e.Host, e.Night) {
				night.events[logged.ID] = loggedEvent{i, essence(logged)}
			}
			nights[[2]string{e.Host, e.Night}] = night
		}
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
	slices.SortFunc(result.Faults, func(a, b lineFault) int { return a.Line - b.Line })
	return result, err
}

func (a *app) auditFile(ctx context.Context, path string, asJSON bool) error {
	w := a.open()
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
	lines := []string{say.F("Lines: %d. Also in the log: %d. Faults: %d.", "%d行（うちログにもあるもの %d行）、問題 %d件。", result.Lines, result.InLog, len(result.Faults))}
	for _, fault := range result.Faults[:min(len(result.Faults), faultsShown)] {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", path, fault.Line, meanings[fault.Fault]))
	}
	if result.Lines == 0 {
		a.warn(say.F("%s is empty; if you expected events, export again", "%s は空です。イベントがあるはずなら、もう一度エクスポートしてください", path))
	}
	if result.Later > 0 {
		lines = append(lines, say.F("The log goes on in these nights with %s that the file lacks.", "ログには、これらの夜の続きのイベントがあと%sあります。", say.Count(result.Later, "event")))
	}
	if len(result.Faults) == 0 && result.Lines > 0 {
		lines = append(lines, say.F("The chain is whole, and ends in %s", "ハッシュの連鎖は完全です。末尾: %s", result.Hash))
	}
	if !asJSON {
		a.out.Print(lines...)
	} else if err := writeJSON(a.out, result); err != nil {
		return err
	}
	return exitCode(min(1, len(result.Faults)))
}
