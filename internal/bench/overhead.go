//go:build linux

package main

import (
	"bufio"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"nightledger.example/ledger/events"
)

// settledNights is the age of the older home in which a night is timed.
const settledNights = 500

// bareLoop times what a user would run without ledger.
func (b *bench) bareLoop() time.Duration {
	cmd := exec.Command("bash", "-c", "for n in {1..100}; do ./stub; done")
	cmd.Dir = b.dir
	cmd.Env = b.environ()
	return timed(func() { run(cmd) })
}

// timeNight times a night in a home that is ready. The sync keeps the night from paying for
// the writes that made the home.
func (b *bench) timeNight(home, stub string) time.Duration {
	syscall.Sync()
	return timed(func() { b.night(home, stub) })
}

func (b *bench) freshRun() {
	stub := b.stub(succeed)
	night, loop := medianTimes(21, func() time.Duration { return b.timeNight(b.freshHome(100), stub) }, b.bareLoop)
	b.ratio("`run` of 100 no-op items in a fresh home, against a bare shell loop", night, loop, 3)
}

// agedRun starts from a home that has no checkpoint. Its first night has to make them, and is timed
// in a new copy each round. The later nights follow each other in one copy, with no verify between.
func (b *bench) agedRun() {
	stub := b.stub(succeed)
	var home string
	first, _ := medianTimes(3, func() time.Duration {
		home = b.copyWithoutCheckpoints(b.aged(settledNights), 100)
		return b.timeNight(home, stub)
	}, b.bareLoop)
	later, loop := medianTimes(21, func() time.Duration { return b.timeNight(home, stub) }, b.bareLoop)
	b.ratio(fmt.Sprintf("The same after %d nights, in a home that began with no checkpoint", settledNights), later, loop, 3)
	b.row("Extra time of the one night that makes those checkpoints", short(first), short(later), (first - later).Seconds(), 2, " s")
}

// copyWithoutCheckpoints leaves its copies to the end of the benchmark, because ext4 can
// be slow to create a file just after many were deleted.
func (b *bench) copyWithoutCheckpoints(home string, items int) string {
	twin := home + "-" + events.NewID()
	check(os.CopyFS(twin, os.DirFS(home)))
	removeCheckpoints(twin)
	b.home(filepath.Base(twin), items)
	// The copy's blocks have new dates, so its first start vets them all, which no real night does.
	run(b.command(twin, nil, "replay", lastNight.Format(time.DateOnly)))
	return twin
}

func removeCheckpoints(home string) {
	for _, checkpoint := range must(filepath.Glob(filepath.Join(home, "state", "*.checkpoint"))) {
		check(os.Remove(checkpoint))
	}
}

func (b *bench) scale() {
	stub := b.stub(succeed)
	items := func(n int) func() time.Duration {
		return func() time.Duration { return b.timeNight(b.freshHome(n), stub) }
	}
	many, few := medianTimes(3, items(1000), items(100))
	b.ratio("`run` of 1,000 items, against 100", many, few, 10)
}

func (b *bench) nightMemory() {
	stub := b.stub(succeed)
	measure := func(work, home string) {
		b.nightBy(home, stub, func(cmd *exec.Cmd) { b.row(work, "", "", peak(cmd), 50, " MiB") })
	}
	measure("Peak memory of a night of 1,000 items", b.freshHome(1000))
	home := b.copyWithoutCheckpoints(b.aged(settledNights), 100)
	measure(fmt.Sprintf("Peak memory of a night of 100 items after %d nights, with no checkpoint", settledNights), home)
}

// catchUp times a night up to its report, in the long history without its checkpoints.
// It adds nights to that history, so it runs after the other rows that use it.
func (b *bench) catchUp() {
	hook := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer hook.Close()
	night := func(home string) func() time.Duration {
		settings := plainSettings + "[[notify]]\nurl = '" + hook.URL + "'\n"
		check(os.WriteFile(filepath.Join(home, "ledger.toml"), []byte(settings), 0o600))
		return func() time.Duration {
			removeCheckpoints(home)
			cmd := b.command(home, []string{"LEDGER_NOW=2026-01-02T00:30:00Z"}, "run", "--redo", "--count", "1")
			return untilVerdict(cmd)
		}
	}
	long, one := medianTimes(1, night(b.aged(b.nights)), night(b.aged(1)))
	b.row(fmt.Sprintf("Delay of a night's report after %d nights, with no checkpoint", b.nights), short(long), short(one), (long - one).Seconds(), 2, " s")
}

// untilVerdict runs a night, and returns how long it took to print its verdict, which is sent by then.
func untilVerdict(cmd *exec.Cmd) time.Duration {
	lines := bufio.NewScanner(must(cmd.StdoutPipe()))
	found := false
	took := timed(func() {
		check(cmd.Start())
		for !found && lines.Scan() {
			found = strings.HasPrefix(lines.Text(), "✅")
		}
	})
	for lines.Scan() {
	}
	if err := cmd.Wait(); err != nil || !found {
		log.Fatalf("the night printed no ✅: %v", err)
	}
	return took
}
