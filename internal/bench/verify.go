//go:build linux

package main

import (
	"fmt"
	"log"
	"strings"
	"syscall"
	"time"

	"nightledger.example/ledger/events"
)

const crowdedEvents = 100_000

// crowded returns a home whose one night has crowdedEvents events. Most are progress messages.
func (b *bench) crowded() string {
	return b.filled("crowded", func(add func([]events.Event)) {
		night := nightOf(lastNight, itemsPerNight)
		const firstProgress = 3
		add(night[:firstProgress])
		chatter := make([]events.Event, crowdedEvents-len(night))
		for i := range chatter {
			chatter[i] = night[firstProgress]
			chatter[i].ID = events.NewID()
		}
		add(chatter)
		add(night[firstProgress:])
	})
}

// verify measures one verify of a crowded night by each program, in a copy of the same home.
func (b *bench) verify() {
	original := b.crowded()
	measure := func(program string) (took time.Duration, mib float64) {
		home := b.copyWithoutCheckpoints(original, 10)
		var out strings.Builder
		cmd := b.command(home, []string{"LEDGER_NOW=2026-01-01T07:45:00Z"}, "verify")
		cmd.Args[0] = program
		cmd.Stdout = &out
		syscall.Sync()
		took = timed(func() { mib = peak(cmd) })
		if !strings.Contains(out.String(), "89/89 ran") {
			log.Fatalf("%s misjudged the night:\n%s", program, &out)
		}
		return took, mib
	}
	const work = "`verify` of 100,000 events in one night"
	took, mib := measure(b.ledger)
	if b.released == "" {
		fmt.Printf("| %s | %s, %.0f MiB |  |  | needs -released |\n", work, short(took), mib)
		return
	}
	tookBefore, mibBefore := measure(b.released)
	b.ratio(work+", against the earlier build", took, tookBefore, 0.5)
	b.row("Peak memory of that `verify`", fmt.Sprintf("%.0f MiB", mib), fmt.Sprintf("%.0f MiB", mibBefore), mib/mibBefore, 0.5, "×")
}
