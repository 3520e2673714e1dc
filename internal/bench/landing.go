//go:build linux

package main

import (
	"fmt"
	"log"
	"strings"
	"time"
)

const addFile = `echo new > "new-$LEDGER_ITEM"; ` + succeed

// landed runs a night with landing, and makes sure that every item landed.
func (b *bench) landed(items int, settings, agent string) (home, repo string, took time.Duration) {
	repo = b.repository(4)
	home = b.homeIn(repo, items, "land = true\n"+settings)
	cmd := b.command(home, []string{"AGENT_CLI=" + b.stub(agent), "LEDGER_NOW=" + lastNight.Format(time.RFC3339)}, "run")
	var out strings.Builder
	cmd.Stdout = &out
	took = timed(func() { run(cmd) })
	if !strings.Contains(out.String(), fmt.Sprintf("Landed: %d items", items)) {
		log.Fatalf("not all of %d items landed:\n%s", items, out.String())
	}
	return home, repo, took
}

func (b *bench) parallel() {
	_, _, four := b.landed(8, "check = 'true'\nparallel = 4", "sleep 2; "+addFile)
	_, _, one := b.landed(8, "check = 'true'", "sleep 2; "+addFile)
	b.row("Landing 8 items that each wait 2 s, with `parallel = 4` against 1", short(four), short(one), float64(four)/float64(one), 0.333, "×")
}

// review times each list after a new commit of the user's, so that nothing is known from the one before.
func (b *bench) review() {
	list := func(items int) func() time.Duration {
		home, repo, _ := b.landed(items, "", addFile)
		return func() time.Duration {
			b.shell(repo, "echo more >> d1/f1.go; git commit -qam day")
			return timed(func() {
				run(b.command(home, []string{"LEDGER_NOW=" + lastNight.Format(time.RFC3339)}, "review", "--json"))
			})
		}
	}
	many, few := medianTimes(7, list(200), list(10))
	b.ratio("`review --json` with 200 items waiting, against 10", many, few, 5)
}
