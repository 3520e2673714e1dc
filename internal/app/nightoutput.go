package app

import (
	"os"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/transcript"
	"nightledger.example/ledger/internal/workspace"
)

// A report holds up to maxReportOutput bytes of output, failures first, and up to maxStreamOutput of each stream.
const (
	maxReportOutput = 3 << 20
	maxStreamOutput = 16 << 10
	// transcriptRatio is about how much longer an agent's JSON is than its transcript.
	transcriptRatio = 16
	// resultLines is how many lines of a tool's result a transcript keeps.
	resultLines = 3
)

// readOutput gives the report what the prepare steps and the attempts printed.
func (r *NightReport) readOutput(w *workspace.Workspace) {
	output := w.Output(r.Night)
	for _, e := range r.Events {
		if boot, ok := e.Data.(events.Boot); ok && boot.Phase == events.PhaseStart {
			r.Prepare = append(r.Prepare, output.Read(e.Run, maxStreamOutput)...)
		}
	}
	var urgent, successes []*Attempt
	for _, work := range slices.Concat(r.Items, r.Jobs) {
		for _, a := range work.Attempts {
			if a.Status == events.StatusSuccess {
				successes = append(successes, a)
			} else {
				urgent = append(urgent, a)
			}
		}
	}
	room := maxReportOutput
	for _, a := range urgent {
		room -= a.read(output, w.Masker, room)
	}
	// Successes share the remaining room equally.
	for i, a := range successes {
		room -= a.read(output, w.Masker, room/(len(successes)-i+1))
	}
	if _, err := os.Stat(w.Home.Output(r.Night)); err != nil && len(urgent)+len(successes) > 0 {
		r.NoOutput = whyNoOutput(w, r.Night)
	}
}

func whyNoOutput(w *workspace.Workspace, night string) string {
	say, retention := words(w), w.Config.Retention
	if retention > 0 && night < w.Now().Add(-retention).Format(time.DateOnly) {
		return say.F("The output of this night is no longer kept: retention.days is %d.", "この夜の出力は、保存期間（retention.days = %d）を過ぎたため残っていません。", int(retention.Hours()/24))
	}
	return say.F("This home has no output of this night. Output stays on the machine that ran it, until retention.days has passed.",
		"この夜の出力はこのホームにありません。出力は実行したマシンにだけ、retention.days の間保存されます。")
}

// read fills in the attempt's output, within some room for each stream, and returns the bytes that it took.
func (a *Attempt) read(output workspace.Output, masker *redact.Masker, room int) (taken int) {
	limit := max(256, min(maxStreamOutput, room))
	for _, stream := range output.Read(a.Exit.Attempt, int64(limit*transcriptRatio)) {
		if stream.Name == "stdout" {
			taken += a.transcribe(stream, masker, limit)
			continue
		}
		if over := len(stream.Text) - limit; over > 0 {
			stream.Text, stream.Cut = strings.ToValidUTF8(stream.Text[over:], ""), true
		}
		a.Streams = append(a.Streams, stream)
		taken += len(stream.Text)
	}
	return taken
}

// transcribe keeps the last entries of an agent's output that fit a limit.
func (a *Attempt) transcribe(stdout workspace.Stream, masker *redact.Masker, limit int) (taken int) {
	a.Cut = stdout.Cut
	// The first line of a cut stream is part of an event.
	if _, whole, found := strings.Cut(stdout.Text, "\n"); found && stdout.Cut {
		stdout.Text = whole
	}
	for _, entry := range slices.Backward(transcript.Read(stdout.Text)) {
		if taken >= limit {
			a.Cut = true
			break
		}
		// Decoding JSON can bring out escape codes and secrets.
		entry.Text, entry.Tool = masker.Text(entry.Text), text.Line(entry.Tool)
		switch lines := strings.SplitN(entry.Text, "\n", resultLines+1); {
		case entry.Kind == transcript.Call:
			entry.Text = text.Head(text.Line(entry.Text), 300)
		case entry.Kind == transcript.Result && len(lines) > resultLines:
			entry.Text = text.Head(strings.Join(lines[:resultLines], "\n"), 600) + "\n…"
		case entry.Kind == transcript.Result:
			entry.Text = text.Head(entry.Text, 600)
		}
		if over := taken + len(entry.Text) - limit; over > 0 {
			entry.Text, a.Cut = "…"+strings.ToValidUTF8(entry.Text[over:], ""), true
		}
		taken += len(entry.Text) + len(entry.Tool)
		a.Transcript = append(a.Transcript, entry)
	}
	slices.Reverse(a.Transcript)
	return taken
}
