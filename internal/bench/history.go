//go:build linux

package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store"
)

const itemsPerNight = 89 // With a progress message each, and seven more: 274 events.

var lastNight = time.Date(2026, 1, 1, 0, 30, 0, 0, time.UTC)

func nightOf(start time.Time, items int) (all []events.Event) {
	runID := events.NewID()
	add := func(data events.Data) {
		at := start.Add(time.Duration(len(all)) * time.Minute)
		all = append(all, events.Event{ID: events.NewID(), Time: at, Host: "bench", Night: start.Format(time.DateOnly), Run: runID, Data: data})
	}
	manifest := events.Manifest{Options: events.Options{Todo: "todo.md"}, Count: items, Dropped: []events.Dropped{}, Deadline: events.At(start.Add(7 * time.Hour))}
	for i := range items {
		manifest.Items = append(manifest.Items, events.Item{ID: fmt.Sprintf("%016x", start.Unix()+int64(i)), Title: fmt.Sprint("Task ", i)})
	}
	add(events.Boot{Phase: events.PhaseStart, PID: 7})
	add(manifest)
	for _, item := range manifest.Items {
		attempt := events.NewID()
		add(events.Spawn{Source: events.SourceNight, Item: item.ID, Title: item.Title, Attempt: attempt, Agent: "claude", TimeoutMS: 2_100_000})
		add(events.Progress{Item: item.ID, Message: "the tests pass, and the docs are next"})
		add(events.Exit{Source: events.SourceNight, Item: item.ID, Attempt: attempt, Agent: "claude", Status: events.StatusSuccess, Summary: "done", CostUSD: 0.42})
	}
	add(events.BatchEnd{})
	add(events.Boot{Phase: events.PhaseExit, Code: new(0)})
	add(events.Probe{Start: events.At(start)})
	add(events.Verdict{Level: events.LevelOK, Code: events.CodeComplete, Channels: []string{"webhook"}, Counts: events.Counts{Planned: items, Success: items}})
	add(events.Notified{Verdict: all[len(all)-1].ID, Channel: "webhook", Delivery: events.DeliveryHeld})
	return all
}

// aged returns a home that has run for a number of nights.
func (b *bench) aged(nights int) string {
	return b.filled(fmt.Sprint("aged-", nights), func(add func([]events.Event)) {
		for n := nights - 1; n >= 0; n-- {
			add(nightOf(lastNight.AddDate(0, 0, -n), itemsPerNight))
		}
	})
}

// filled returns a home whose log has, in both copies, the events that fill adds.
// A home of that name that exists is used as it is.
func (b *bench) filled(name string, fill func(add func([]events.Event))) string {
	home := b.home(name, 10)
	if _, err := os.Stat(filepath.Join(home, "journal")); err == nil {
		return home
	}
	l := store.Open(home)
	defer l.Close()
	var last events.Event
	fill(func(all []events.Event) {
		must(l.Import(context.Background(), all))
		last = all[len(all)-1]
	})
	// The log ships in the background, oldest night first.
	for range 3000 {
		if shipped, _ := l.Latest(context.Background(), last.Host, ""); shipped != nil && shipped.ID == last.ID {
			return home
		}
		time.Sleep(100 * time.Millisecond)
	}
	log.Fatalf("the events of %s were not shipped", home)
	return ""
}

func (b *bench) history() {
	nights := b.nights
	old, young := b.aged(nights), b.aged(1)
	for _, home := range []string{old, young} {
		// With a channel, status also folds the pending messages. Nothing here sends.
		check(os.WriteFile(filepath.Join(home, "ledger.toml"), []byte(plainSettings+"[[notify]]\nurl = 'http://127.0.0.1:1/'\n"), 0o600))
	}
	morning := []string{"LEDGER_NOW=2026-01-01T07:40:00Z"}
	for _, line := range []string{"status", "verify --dry", "plan", "emit hello", "replay 2026-01-01"} {
		in := func(home string) func() { return func() { run(b.command(home, morning, strings.Fields(line)...)) } }
		long, one := medians(21, in(old), in(young))
		b.ratio(fmt.Sprintf("`%s` after %d nights, against one", line, nights), long, one, 3)
	}
}

func (b *bench) export() {
	nights := b.nights
	old := b.aged(nights)
	var whole float64
	var count int
	exported := timed(func() { whole = peak(b.command(old, nil, "export")) })
	consumed := timed(func() { count = consume(old) })
	b.ratio(fmt.Sprintf("`export` of %d events, against a bare ordered consumer", count), exported, consumed, 2)
	tenth := peak(b.command(b.aged(nights/10), nil, "export"))
	b.row("Peak memory of that `export`, against a tenth of the events", fmt.Sprintf("%.0f MiB", whole), fmt.Sprintf("%.0f MiB", tenth), whole/tenth, 1.5, "×")
}

// consume starts a server on a home's store, and reads it without decoding anything.
func consume(home string) (count int) {
	s := must(server.NewServer(&server.Options{DontListen: true, NoSigs: true, JetStream: true, StoreDir: filepath.Join(home, "log", "store")}))
	s.Start()
	defer s.WaitForShutdown()
	defer s.Shutdown()
	nc := must(nats.Connect("", nats.InProcessServer(s)))
	defer nc.Close()
	ctx := context.Background()
	stream := must(must(jetstream.New(nc)).Stream(ctx, "LEDGER"))
	messages := must(must(stream.OrderedConsumer(ctx, jetstream.OrderedConsumerConfig{})).Messages())
	defer messages.Stop()
	for total := int(stream.CachedInfo().State.Msgs); count < total; count++ {
		if _, err := messages.Next(); err != nil {
			log.Fatal(err)
		}
	}
	return count
}
