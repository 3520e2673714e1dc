package batch

import (
	"cmp"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/order"
	"nightledger.example/ledger/producers/internal/source"
	"nightledger.example/ledger/projectors/history"
)

// orderItems chooses a night's items, and their order. It drops the finished ones unless Redo is
// set, and those that wait for a person. It puts the stuck ones last, and each after those that it
// depends on. It keeps the first Count, or all for 0.
func (r Request) orderItems(night string, listed []source.Item, known func(id string) history.Record) (run []source.Item, dropped []events.Dropped, after dependencies) {
	drop := func(item source.Item, reason events.Reason) {
		d := events.Dropped{ID: item.ID, Title: item.Title, Reason: reason, Line: item.Line, Version: item.Version}
		if !item.From.Main {
			d.TodoID, d.Source = item.From.TodoID, item.From.Name
		}
		if record := known(item.ID); reason == events.ReasonQuestion || reason == events.ReasonParked {
			d.Tried, d.Question = record.Tried, record.Question
			d.NewlyParked = reason == events.ReasonParked && (record.Parked == "" || record.Parked == night)
		}
		d.Accepted = reason == events.ReasonFinished && known(item.ID).Decision == events.Accepted
		dropped = append(dropped, d)
	}
	var stuck []source.Item
	for _, item := range listed {
		switch record := known(item.ID); {
		case r.Only != "" && item.ID == r.Only:
			run = append(run, item)
		case item.Dropped != "":
			drop(item, item.Dropped)
		case r.rests(record) != "":
			drop(item, r.rests(record))
		case r.Only != "":
			drop(item, events.ReasonCount)
		case record.Tried >= history.Patience:
			stuck = append(stuck, item)
		default:
			run = append(run, item)
		}
	}
	run = append(run, stuck...)
	after = readDependencies(run, listed)
	run = after.sort(run)
	if count := r.Settings.Count; count > 0 && count < len(run) {
		for _, item := range run[count:] {
			drop(item, events.ReasonCount)
		}
		run = run[:count]
	}
	first := map[string]int{}
	for i, item := range slices.Backward(listed) {
		first[item.From.TodoID] = i
	}
	order.By(dropped, func(a, b events.Dropped) int { return cmp.Or(first[a.TodoID]-first[b.TodoID], a.Line-b.Line) })
	return run, dropped, after
}

// rests returns why its history keeps an item from running, or "".
func (r Request) rests(record history.Record) events.Reason {
	switch {
	case record.Finished && !r.Redo:
		return events.ReasonFinished
	case record.Decision == events.Rejected:
		return events.ReasonRejected
	case record.Question != "":
		return events.ReasonQuestion
	case r.Settings.MaxTries > 0 && record.Tried >= r.Settings.MaxTries:
		return events.ReasonParked
	}
	return ""
}
