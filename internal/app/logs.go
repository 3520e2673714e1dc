package app

import (
	"context"
	"errors"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/transcript"
	"nightledger.example/ledger/internal/workspace"
)

// maxOutput is more than is kept of a stream.
const maxOutput = 8 << 20

// LogsOptions chooses an attempt. The zero value means the latest.
type LogsOptions struct {
	// Item is an item's ID, words from its title, or "prepare" for the prepare steps.
	Item  string
	Night string
}

// Output is the result of [Logs].
type Output struct {
	Night string
	// Spawn is nil for the prepare steps.
	Spawn   *events.Spawn
	Streams []workspace.Stream
	// Rounds ends with that attempt and its review. If it is a fix round, the attempts that led to it come first.
	Rounds []Round
}

// Latest returns the streams that tell the attempt's result. It leaves out the checks from before
// the agent, whose failures a script would take for the attempt's, and an answer that the agent printed as it is.
func (o Output) Latest() []workspace.Stream {
	return slices.DeleteFunc(slices.Clone(o.Streams), func(s workspace.Stream) bool {
		return s.IsBaseline() || s.Name == "answer" && o.Streams[0].Name == "stdout" && strings.HasSuffix(o.Streams[0].Text, s.Text)
	})
}

// Round is an attempt with what it printed.
type Round struct {
	Spawn events.Spawn
	// Exit is nil if the attempt has none.
	Exit    *events.Exit
	Checks  []events.Checked
	Streams []workspace.Stream
	masker  *redact.Masker
}

// Transcript returns the entries of the agent's output. They are masked again, since decoding and joining can bring out a secret.
func (r Round) Transcript() (entries []transcript.Entry) {
	if at := slices.IndexFunc(r.Streams, func(s workspace.Stream) bool { return s.Name == "stdout" }); at >= 0 {
		entries = transcript.Read(r.Streams[at].Text)
	}
	for i := range entries {
		entries[i].Text = r.masker.Text(entries[i].Text)
	}
	return entries
}

// Logs returns what an item's latest attempt printed.
func Logs(ctx context.Context, w *workspace.Workspace, o LogsOptions) (Output, error) {
	only, err := parseNight(w, o.Night)
	if err != nil {
		return Output{}, err
	}
	nights := []string{only}
	if only == "" {
		nights = latestFirst(w, w.Log.Nights(ctx, w.Config.Host, ""))
	}
	for _, night := range nights {
		all := w.Log.Night(ctx, w.Config.Host, night)
		if o.Item == "prepare" {
			if streams := prepareOutput(w.Output(night), all); len(streams) > 0 {
				return Output{Night: night, Streams: streams}, nil
			}
		}
		if spawn := findSpawn(all, o.Item); spawn != nil {
			output := w.Output(night)
			rounds := roundsUpTo(*spawn, all, output)
			for i := range rounds {
				rounds[i].masker = w.Masker
			}
			return Output{night, spawn, output.Read(spawn.Attempt, maxOutput), rounds}, nil
		}
	}
	if o.Item == "" {
		return Output{}, errors.New(words(w).F("no agent has run yet; `ledger status` says why", "まだエージェントを実行していません。`ledger status` で状況を確認できます"))
	}
	return Output{}, errors.New(words(w).F("no item that ran matches %q; `ledger replay` lists a night's items", "%q に一致する実行済みの項目がありません。`ledger replay` で一覧を確認できます", o.Item))
}

func roundsUpTo(last events.Spawn, all []events.Event, output workspace.Output) (rounds []Round) {
	reached := false
	for _, e := range all {
		of := func(attempt string) int {
			return slices.IndexFunc(rounds, func(r Round) bool { return r.Spawn.Attempt == attempt })
		}
		switch data := e.Data.(type) {
		case events.Spawn:
			isReview := data.Source == events.SourceReview
			if data.Item != last.Item || reached && (!isReview || rounds[len(rounds)-1].Exit != nil) {
				continue
			}
			if data.Round == 0 && !isReview {
				rounds = nil
			}
			rounds = append(rounds, Round{Spawn: data})
			reached = reached || data.Attempt == last.Attempt
		case events.Checked:
			if at := of(data.Attempt); at >= 0 {
				rounds[at].Checks = append(rounds[at].Checks, data)
			}
		case events.Exit:
			if at := of(data.Attempt); at >= 0 {
				rounds[at].Exit = &data
			}
		}
	}
	for i := range rounds {
		rounds[i].Streams = output.Read(rounds[i].Spawn.Attempt, maxOutput)
	}
	return rounds
}

// prepareOutput returns the output of the latest run whose prepare steps left any.
func prepareOutput(output workspace.Output, all []events.Event) []workspace.Stream {
	for _, e := range slices.Backward(all) {
		if boot, ok := e.Data.(events.Boot); ok && boot.Phase == events.PhaseStart {
			if streams := output.Read(e.Run, maxOutput); len(streams) > 0 {
				return streams
			}
		}
	}
	return nil
}

// findSpawn returns the latest attempt at an item. It prefers an exact match to a partial one.
func findSpawn(all []events.Event, item string) (partial *events.Spawn) {
	item = text.Fold(item)
	for _, e := range slices.Backward(all) {
		spawn, ok := e.Data.(events.Spawn)
		switch title := text.Fold(spawn.Title); {
		case !ok, spawn.Source == events.SourceReview && item != text.Fold(spawn.Attempt):
		case item == "" || item == text.Fold(spawn.Item) || item == text.Fold(spawn.Attempt) || item == title:
			return &spawn
		case partial == nil && (strings.Contains(title, item) || len(item) >= 4 && strings.HasPrefix(spawn.Item, item)):
			partial = &spawn
		}
	}
	return partial
}
