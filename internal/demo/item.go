package demo

import (
	"fmt"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/worktree"
)

// item simulates one item, and removes it from the backlog if it succeeds.
func (r *run) item(c *workItem, t incident) {
	if t == waits || t == handsOver {
		r.meetLimit(c, t)
	}
	c.tried++
	a, length := r.begin(c)
	if t == isLoggedOut {
		a.advance(2 * time.Second)
		a.exit.ElapsedMS = 2000
		a.exit.Branch = nil
		a.fail(events.StatusFailure, events.ReasonAuth, "Not logged in: the session has expired.")
		return
	}
	r.firstHalf(a, c, length/2)
	switch t {
	case losesPower:
		a.keepOutput()
		return
	case timesOut:
		a.printLines("$ go test ./" + c.pkg + "/...")
		a.advance(r.Config.Night.Timeout - length/2)
		// A killed agent reports no usage.
		a.exit.InputTokens = 0
		a.exit.OutputTokens = 0
		a.exit.CostUSD = 0
		a.exit.Turns = 0
		a.exit.Status = events.StatusTimeout
		a.exit.Code = -1
		a.exit.ElapsedMS = r.Config.Night.Timeout.Milliseconds()
		a.exit.Detail = "waiting for the test database to accept connections"
		fmt.Fprintln(&a.stderr, a.exit.Detail)
		a.end()
		return
	case sleepsBriefly:
		r.sleep(c, r.minutes(35, 50))
	case sleepsForHours:
		r.sleep(c, r.minutes(240, 255))
	default:
	}
	a.work(length - length/2)
	a.printLines("$ go test ./"+c.pkg, fmt.Sprintf("ok  \tshop/%s\t%d.%03ds", c.pkg, r.between(0, 4), r.between(0, 999)))
	switch t {
	case stopsHalfway:
		a.exit.Status = events.StatusIncomplete
		a.succeed(r.lang.F("The main case works. Whether archived rows are included is for you to decide; see the note in %s/README.md.",
			"主なケースは動きます。アーカイブ済みの行を含めるかは判断が必要です。%s/README.md のメモを見てください。", c.pkg))
	case failsCheck:
		a.exit.Status = events.StatusFailure
		a.exit.Reason = events.ReasonCheck
		const failure = "--- FAIL: TestCheckoutTotal (0.02s)\n    checkout_test.go:88: total = 1079, want 1080\nFAIL\tshop/checkout\t0.412s"
		a.keep("check.stdout", "ok  \tshop/"+c.pkg+"\t1.204s\n"+failure+"\n")
		a.exit.Detail = "`go test ./...`: " + failure
		a.succeed(c.summary)
	default:
		a.succeed(c.summary)
		r.backlog = slices.DeleteFunc(r.backlog, func(other *workItem) bool { return other == c })
	}
}

// begin spawns an attempt, and picks its length at random.
func (r *run) begin(c *workItem) (*attempt, time.Duration) {
	timeout := min(r.Config.Night.Timeout, r.deadline.Sub(r.Now()))
	spawn := events.Spawn{Source: events.SourceNight, Item: hash(c.title), Title: c.title, Agent: r.agent, TimeoutMS: timeout.Milliseconds(), Kind: events.KindImplement}
	if r.worktrees {
		spawn.Branch = worktree.Branch(r.due.Name, c.title, spawn.Item)
	}
	a := r.spawn(r.rec, spawn)
	if r.worktrees {
		a.exit.Branch = &events.Branch{Name: spawn.Branch, Repo: string(r.Home), Files: r.between(2, 9), Added: r.between(30, 320), Removed: r.between(4, 110)}
	}
	length := r.minutes(5, 31)
	if r.heavy {
		length = r.minutes(24, 34)
	}
	return a, min(length, timeout-3*time.Minute)
}

func (r *run) firstHalf(a *attempt, c *workItem, length time.Duration) {
	a.printLines(r.lang.F("Reading %[1]s/%[1]s.go and its tests.", "%[1]s/%[1]s.go とそのテストを読みます。", c.pkg))
	a.work(length)
	a.printLines(c.progress)
	r.rec.Record(events.Progress{Message: c.progress, Item: a.exit.Item})
}

func (r *run) sleep(c *workItem, d time.Duration) {
	r.advance(d)
	r.rec.Record(events.Sleep{Item: hash(c.title), SleptMS: d.Milliseconds()})
}

// meetLimit simulates an attempt that ends at a usage limit, and the run's wait or fallback.
func (r *run) meetLimit(c *workItem, t incident) {
	a, _ := r.begin(c)
	r.firstHalf(a, c, r.minutes(5, 9))
	until := r.deadline.Add(-r.reset).In(r.Config.Zone)
	a.limit(until)
	if t == handsOver {
		r.agent = codex
		return
	}
	r.rec.Record(events.Wait{Agent: r.agent, Until: events.At(until)})
	r.clock.now = until.Add(30 * time.Second)
}
