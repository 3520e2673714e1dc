package app

import (
	"context"
	"errors"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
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
				return Output{night, nil, streams}, nil
			}
		}
		if spawn := findSpawn(all, o.Item); spawn != nil {
			return Output{night, spawn, w.Output(night).Read(spawn.Attempt, maxOutput)}, nil
		}
	}
	if o.Item == "" {
		return Output{}, errors.New(words(w).F("no agent has run yet; `ledger status` says why", "まだエージェントを実行していません。`ledger status` で状況を確認できます"))
	}
	return Output{}, errors.New(words(w).F("no item that ran matches %q; `ledger replay` lists a night's items", "%q に一致する実行済みの項目がありません。`ledger replay` で一覧を確認できます", o.Item))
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
		case !ok:
		case item == "" || item == text.Fold(spawn.Item) || item == text.Fold(spawn.Attempt) || item == title:
			return &spawn
		case partial == nil && (strings.Contains(title, item) || len(item) >= 4 && strings.HasPrefix(spawn.Item, item)):
			partial = &spawn
		}
	}
	return partial
}
