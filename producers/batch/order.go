package batch

import (
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/producers/internal/source"
	"nightledger.example/ledger/projectors/history"
)

// orderItems chooses the items to run, and their order. It drops the finished ones unless
// redo is set, puts the stuck ones last, and keeps the first count, or all for 0.
func orderItems(listed []source.Item, known map[string]history.Record, redo bool, count int) (run []source.Item, dropped []events.Dropped) {
	drop := func(item source.Item, reason events.Reason) {
		dropped = append(dropped, events.Dropped{ID: item.ID, Title: item.Title, Reason: reason, Line: item.Line})
	}
	var stuck []source.Item
	for _, item := range listed {
		switch {
		case item.Dropped != "":
			drop(item, item.Dropped)
		case known[item.ID].Finished && !redo:
			drop(item, events.ReasonFinished)
		case known[item.ID].Tried >= history.Patience:
			stuck = append(stuck, item)
		default:
			run = append(run, item)
		}
	}
	run = append(run, stuck...)
	if count > 0 && count < len(run) {
		for _, item := range run[count:] {
			drop(item, events.ReasonCount)
		}
		run = run[:count]
	}
	slices.SortFunc(dropped, func(a, b events.Dropped) int { return a.Line - b.Line })
	return run, dropped
}
