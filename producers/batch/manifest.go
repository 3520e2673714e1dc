package batch

import (
	"os"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/producers/internal/attempt"
)

const (
	// partSize keeps each event of a long plan well inside [events.MaxSize]. An
	// entry takes up to entrySize besides its title, which escaping may double.
	partSize  = events.MaxSize * 3 / 4
	entrySize = 200
	// mostUnread is how many unread lists a manifest names. It counts the rest.
	mostUnread = 20
)

// recordManifest records the plan, in several events if it is long.
func (b *batch) recordManifest(late bool) {
	empty := events.ManifestPart{Items: []events.Item{}, Dropped: []events.Dropped{}}
	parts := []events.ManifestPart{empty}
	size := 0
	roomFor := func(title string) *events.ManifestPart {
		needed := entrySize + 2*len(title)
		if size+needed > partSize {
			parts = append(parts, empty)
			size = 0
		}
		size += needed
		return &parts[len(parts)-1]
	}
	for _, item := range b.plan.Items {
		title := attempt.Title(b.rec, item.Title)
		part := roomFor(title)
		planned := events.Item{ID: item.ID, Title: title, Tried: item.Tried, Version: item.listed.Version}
		if !item.listed.From.Main {
			planned.TodoID = item.TodoID()
		}
		part.Items = append(part.Items, planned)
	}
	for _, dropped := range b.plan.Dropped {
		dropped.Title = attempt.Title(b.rec, dropped.Title)
		part := roomFor(dropped.Title + dropped.Question + dropped.Source)
		part.Dropped = append(part.Dropped, dropped)
	}
	for _, part := range parts[1:] {
		b.rec.Record(part)
	}
	var unread []events.Unread
	for _, list := range b.plan.Unread[:min(len(b.plan.Unread), mostUnread)] {
		list.Heading = attempt.Title(b.rec, list.Heading)
		unread = append(unread, list)
	}
	settings := b.request.Settings
	parallel := 0
	if settings.Parallel > 1 {
		parallel = settings.Parallel
	}
	var sources []string
	for _, rd := range b.plan.readings[1:] {
		if rd.err == nil {
			sources = append(sources, rd.TodoID)
		}
	}
	b.rec.Record(events.Manifest{
		Options: events.Options{
			Todo: b.plan.Todo, TodoID: b.plan.MainID(), Workdir: b.request.Workdir(), Count: settings.Count, Agents: settings.Agents,
			TimeoutMS: settings.Timeout.Milliseconds(), MinSlotMS: settings.MinSlot.Milliseconds(),
			Redo: b.request.Redo, Scheduled: b.request.Scheduled, Graded: true, TrustClaims: settings.TrustClaims, Parallel: parallel,
			Sources: sources, NoTodo: b.plan.readings[0].err != nil,
		},
		Count: len(b.plan.Items), Items: parts[0].Items, Dropped: parts[0].Dropped,
		Unread: unread, UnreadCount: len(b.plan.Unread), Empty: b.plan.Empty,
		Deadline: events.At(b.plan.Deadline), PID: os.Getpid(), Late: late,
	})
}
