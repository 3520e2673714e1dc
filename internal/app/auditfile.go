package app

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/order"
	"nightledger.example/ledger/internal/workspace"
)

// FileAudit is the result of [AuditFile].
type FileAudit struct {
	Lines int `json:"lines"`
	// InLog counts the lines whose event the log has.
	InLog int `json:"in_log"`
	// Later counts the log's events that follow the file's last of their night: they
	// came after the export, or its end was cut off.
	Later int `json:"later"`
	// Hash is the last line's, which identifies the whole file. It is empty if the chain is broken.
	Hash   string      `json:"hash"`
	Faults []LineFault `json:"faults"`
	// Nights is what the file holds, oldest first.
	Nights []*FileNight `json:"nights"`
}

// FileNight is one host's night in a file. Level and Code are those of its last recorded
// verdict, and empty if it has none.
type FileNight struct {
	Night string       `json:"night"`
	Host  string       `json:"host"`
	Level events.Level `json:"level"`
	Code  events.Code  `json:"code"`

	// Verdict is that verdict without its items. Rehearsed means that it was recorded under LEDGER_NOW.
	Verdict   *events.Verdict `json:"-"`
	Rehearsed bool            `json:"-"`
}

// apply keeps the last verdict. A real one takes priority over a rehearsal's.
func (n *FileNight) apply(e events.Event) {
	if v, ok := e.Data.(events.Verdict); ok && (n.Verdict == nil || n.Rehearsed || !e.Shifted) {
		v.Items = nil // A headline does not need them, and they are most of a verdict's size.
		n.Level, n.Code = v.Level, v.Code
		n.Verdict = &v
		n.Rehearsed = e.Shifted
	}
}

// LineFault is a line of an export and what is wrong with it.
type LineFault struct {
	Line  int    `json:"line"`
	Fault string `json:"fault"`
}

// What can be wrong with a line.
const (
	FaultChain   = "chain"
	FaultDiffers = "differs"
	FaultSkips   = "skips"
	FaultForeign = "foreign"
)

// loggedNight is a night of the log, and how far the file has matched it.
type loggedNight struct {
	events map[string]loggedEvent
	// next is the position of the event that the file should have next.
	next int
	// foreign holds the file's lines that the log lacks.
	foreign []int
	inFile  FileNight
}

type loggedEvent struct {
	position int
	sum      [16]byte
}

// eventDigest hashes an event without its Seq, which a rebuild may change.
func eventDigest(e events.Event) [16]byte {
	e.Seq = 0
	line, _ := e.MarshalJSON()
	sum := sha256.Sum256(line)
	return [16]byte(sum[:16])
}

// AuditFile checks an export's hash chain, and compares the export with the log.
func AuditFile(ctx context.Context, w *workspace.Workspace, path string) (FileAudit, error) {
	result := FileAudit{Faults: []LineFault{}, Nights: []*FileNight{}}
	nights := map[[2]string]*loggedNight{}
	err := readExport(path, func(line events.Line) error {
		e := line.Event
		night := nights[[2]string{e.Host, e.Night}]
		if night == nil {
			night = &loggedNight{events: map[string]loggedEvent{}, inFile: FileNight{Night: e.Night, Host: e.Host}}
			result.Nights = append(result.Nights, &night.inFile)
			for i, logged := range w.Log.Night(ctx, e.Host, e.Night) {
				night.events[logged.ID] = loggedEvent{i, eventDigest(logged)}
			}
			nights[[2]string{e.Host, e.Night}] = night
		}
		night.inFile.apply(e)
		result.Lines++
		result.Hash = line.Hash
		logged, known := night.events[e.ID]
		switch {
		case !line.Linked:
			result.Faults = append(result.Faults, LineFault{line.Number, FaultChain})
		case !known:
			night.foreign = append(night.foreign, line.Number)
		case logged.sum != eventDigest(e):
			result.Faults = append(result.Faults, LineFault{line.Number, FaultDiffers})
		case logged.position != night.next:
			result.Faults = append(result.Faults, LineFault{line.Number, FaultSkips})
		}
		if known {
			result.InLog++
			night.next = logged.position + 1
		}
		return nil
	})
	for _, night := range nights {
		// A night that has nothing in common with the file is a different night of the same name.
		if night.next > 0 {
			result.Later += len(night.events) - night.next
			for _, number := range night.foreign {
				result.Faults = append(result.Faults, LineFault{number, FaultForeign})
			}
		}
	}
	if slices.ContainsFunc(result.Faults, func(f LineFault) bool { return f.Fault == FaultChain }) {
		result.Hash = ""
	}
	order.By(result.Faults, func(a, b LineFault) int { return a.Line - b.Line })
	order.By(result.Nights, func(a, b *FileNight) int { return cmp.Or(cmp.Compare(a.Night, b.Night), cmp.Compare(a.Host, b.Host)) })
	return result, err
}
