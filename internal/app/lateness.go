package app

import (
	"time"

	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/batch"
)

// TooLateToRun returns the command that does work now, if a plain `ledger run` would start no item
// because the deadline is minutes away. Otherwise it returns nothing.
func TooLateToRun(w *workspace.Workspace) []string {
	request := batch.Request{Settings: w.Config.Night, Began: w.Now()}
	_, deadline := request.Times(w)
	if request.Fits(deadline.Sub(request.Began)) {
		return nil
	}
	later := request.Began.Add(request.Settings.Timeout + time.Hour).In(w.Config.Zone)
	return []string{words(w).F("no item starts this near the deadline %s; to work now, use `ledger run --deadline %s`",
		"締切 %s の直前には項目を始めません。いますぐ実行するには `ledger run --deadline %s` を使ってください", request.Settings.Deadline, later.Format("15:00"))}
}
