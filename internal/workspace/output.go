package workspace

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/excerpt"
	"nightledger.example/ledger/internal/order"
	"nightledger.example/ledger/internal/sys/regularfile"
	"nightledger.example/ledger/internal/text"
)

// Output is what a night's children printed: the names of the streams of each attempt or run.
type Output struct {
	folder  string
	streams map[string][]string
}

// Stream is the end of one of them.
type Stream struct {
	Name, Text string
	// Cut is whether there is more before it.
	Cut bool
}

// Output lists a night's output. The retention may have removed it.
func (w *Workspace) Output(night string) Output {
	o := Output{w.Home.Output(night), map[string][]string{}}
	entries, _ := os.ReadDir(o.folder)
	for _, entry := range entries {
		id, stream, _ := strings.Cut(entry.Name(), ".")
		o.streams[id] = append(o.streams[id], stream)
	}
	return o
}

// Read returns up to limit bytes from the end of each stream of an attempt or a run. The
// agent's own come first, and stdout before stderr.
func (o Output) Read(id string, limit int64) (streams []Stream) {
	rank := strings.NewReplacer("stdout", "\x01", "stderr", "\x02")
	for _, name := range order.Sorted(slices.Values(o.streams[id]), func(a, b string) int { return cmp.Compare(rank.Replace(a), rank.Replace(b)) }) {
		end, cut, err := regularfile.ReadEnd(o.folder+string(os.PathSeparator)+id+"."+name, limit)
		if err != nil {
			end = []byte(err.Error())
		}
		// A running child's file may still be empty.
		if len(end) == 0 {
			continue
		}
		streams = append(streams, Stream{text.Line(name), strings.TrimSuffix(text.Plain(strings.ToValidUTF8(string(end), "")), "\n"), cut})
	}
	return streams
}

// CheckOutputs names the streams of each stage's check, as in "check.stdout".
var CheckOutputs = map[events.CheckStage]string{
	events.StageBaseline: "baseline", events.StageOwnBefore: "own-check-before", events.StageOwn: "own-check", events.StageNight: "check",
	events.StageRestored: "restored", events.StageLandingOwn: "landing-own-check", events.StageLanding: "landing-check",
}

// CheckOutput returns what one of an attempt's checks printed.
func (w *Workspace) CheckOutput(night, attempt string, stage events.CheckStage) excerpt.Output {
	return w.Printed(night, attempt+"."+CheckOutputs[stage])
}

// Printed returns both streams of the command whose output files have a name.
func (w *Workspace) Printed(night, name string) (output excerpt.Output) {
	// This is more than is kept of a stream.
	const limit = 4 << 20
	for _, stream := range []string{"stdout", "stderr"} {
		content, _, err := regularfile.ReadEnd(w.Home.Output(night, name+"."+stream), limit)
		if err == nil {
			output = append(output, string(content))
		}
	}
	return output
}

// IsBaseline reports whether a stream is that of a check which ran without the agent's work.
func (s Stream) IsBaseline() bool {
	step, _, _ := strings.Cut(s.Name, ".")
	return step == CheckOutputs[events.StageBaseline] || step == CheckOutputs[events.StageOwnBefore] || step == CheckOutputs[events.StageRestored]
}
