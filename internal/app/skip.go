package app

import (
	"context"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/night"
)

// Skip asks the run to end one of its running items, and returns that item's title. typed may be
// empty if only one is running.
func Skip(ctx context.Context, w *workspace.Workspace, typed string) (title string, err error) {
	say := words(w)
	if err := refuseInAttempt(say); err != nil {
		return "", err
	}
	lock := runningLock(w)
	var running []events.Dropped
	if lock != nil && events.ValidNight(lock.Night) {
		if run := night.Fold(w.Log.Skim(ctx, w.Config.Host, lock.Night, events.TypeSpawn, events.TypeExit)).Run(lock.Run); run != nil {
			for _, open := range slices.DeleteFunc(run.AllOpen(), func(s events.Spawn) bool { return s.Source != events.SourceNight }) {
				running = append(running, events.Dropped{ID: open.Item, Title: open.Title})
			}
		}
	}
	switch {
	case len(running) == 0:
		return "", Usagef("%s", say.F("no item is running", "実行中の項目はありません"))
	case typed == "" && len(running) > 1:
		return "", Usagef("%s%s", say.F("several items are running; name one:", "複数の項目が実行中です。1つ指定してください:"), candidates(say, running))
	case typed == "":
		typed = running[0].ID
	}
	item, err := findItem(say, running, typed, say.F("running", "実行中"))
	if err != nil {
		return "", err
	}
	if err := traces.RequestSkip(w.Home, lock.Run, item.ID); err != nil {
		return "", home.Unwritable(err)
	}
	return item.Title, nil
}
