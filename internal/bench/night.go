//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
)

// succeed is the least that an agent can do for a success. It starts no further process.
const succeed = "echo done"

func (b *bench) stub(body string) string {
	path := filepath.Join(b.dir, "stub")
	check(os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700))
	return path
}

// night runs every item of a home, and makes sure that each succeeded. Each call for a home is a day later.
func (b *bench) night(home, stub string) { b.nightBy(home, stub, func(cmd *exec.Cmd) { run(cmd) }) }

func (b *bench) nightBy(home, stub string, start func(*exec.Cmd)) {
	var out strings.Builder
	b.nightsRun[home]++
	now := lastNight.AddDate(0, 0, b.nightsRun[home]).Format(time.RFC3339)
	cmd := b.command(home, []string{"AGENT_CLI=" + stub, "LEDGER_NOW=" + now}, "run", "--redo")
	cmd.Stdout = &out
	start(cmd)
	if !strings.Contains(out.String(), "✅") || !strings.Contains(out.String(), "timeout 0 / failure 0)") {
		log.Fatalf("the night went wrong:\n%s", out.String())
	}
}

func (b *bench) freshHome(items int) string { return b.home("run-"+events.NewID(), items) }

func (b *bench) plan() {
	plan := func(home string) func() { return func() { run(b.command(home, nil, "plan", "--json")) } }
	many, few := medians(5, plan(b.freshHome(10_000)), plan(b.freshHome(1000)))
	b.ratio("`plan` of 10,000 items, against 1,000", many, few, 12)
}

func (b *bench) flood() {
	most := 0.0
	for _, source := range []string{`tr '\0' x < /dev/zero`, "yes 'a line of ordinary output, with a token in it'"} {
		b.nightBy(b.freshHome(1), b.stub(source+" | head -c 1000000000; echo; "+succeed), func(cmd *exec.Cmd) { most = max(most, peak(cmd)) })
	}
	b.row("Peak memory of a night whose child prints 1 GB", "", "", most, 50, " MiB")
}

// follow starts a tail, and returns it with its lines once it hosts the store.
func (b *bench) follow(home string) (*exec.Cmd, *bufio.Scanner) {
	run(b.command(home, nil, "emit", "first"))
	tail := b.command(home, nil, "tail", "--json")
	lines := bufio.NewScanner(must(tail.StdoutPipe()))
	check(tail.Start())
	lines.Scan()
	return tail, lines
}

func end(cmd *exec.Cmd) {
	check(cmd.Process.Kill())
	_ = cmd.Wait()
}

func (b *bench) frozen() {
	stub, home := b.stub(succeed), b.freshHome(3)
	tail, _ := b.follow(home)
	defer end(tail)
	check(tail.Process.Signal(syscall.SIGSTOP))
	held, free := medians(3, func() { b.night(home, stub) }, func() { b.night(b.freshHome(3), stub) })
	b.row("Delay of a night by a frozen host of the store", short(held), short(free), (held - free).Seconds(), 2, " s")
}

// tail measures from the time in an event, which is taken before it is written, to
// the reading of its line. The bare writes alternate with it, on the same disk.
func (b *bench) tail() {
	home := b.freshHome(0)
	tail, lines := b.follow(home)
	defer end(tail)
	bare := must(os.Create(filepath.Join(home, "bare")))
	defer bare.Close()
	var delays, syncs []time.Duration
	for range 500 {
		emit := b.command(home, nil, "emit", "ping")
		check(emit.Start())
		lines.Scan()
		arrived := clock.System{}.Now()
		var e events.Event
		check(json.Unmarshal(lines.Bytes(), &e))
		check(emit.Wait())
		delays = append(delays, arrived.Sub(e.Time))
		syncs = append(syncs, timed(func() {
			must(bare.Write(lines.Bytes()))
			check(bare.Sync())
		}))
	}
	b.ratio("Event to its line in `tail`, p99, against the median write and fsync", quantile(delays, 0.99), quantile(syncs, 0.5), 50)
}

func (b *bench) size() {
	b.row("Stripped binary", "", "", float64(must(os.Stat(b.ledger)).Size())/1e6, 35, " MB")
}
