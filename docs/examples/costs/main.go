// Costs is an example projector that uses only public packages.
// It prints what each night cost, and its verdict.
//
//	go run ./docs/examples/costs ~/.nightledger
package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store"
)

type night struct {
	attempts int
	cost     float64
	code     events.Code
}

// costs is the fold: events in, a value out, and no I/O.
type costs map[string]night

func (c costs) apply(e events.Event) {
	n := c[e.Night]
	switch data := e.Data.(type) {
	case events.Exit:
		n.attempts++
		n.cost += data.CostUSD
	case events.Verdict:
		if _, own := e.OwnVerdict(); own {
			n.code = data.Code
		}
	default:
		return
	}
	c[e.Night] = n
}

func report(ctx context.Context, home string, out io.Writer) error {
	log := store.Open(home)
	defer log.Close()
	c := costs{}
	// Log.Follow would also deliver each new event.
	if err := log.Scan(ctx, store.Filter{}, func(e events.Event) error { c.apply(e); return nil }); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(c)) {
		if _, err := fmt.Fprintf(out, "%s  $%.2f  %d attempts  %s\n", name, c[name].cost, c[name].attempts, c[name].code); err != nil {
			return err
		}
	}
	return nil
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: costs HOME")
		os.Exit(2)
	}
	if err := report(context.Background(), os.Args[1], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
