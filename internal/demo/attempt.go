package demo

import (
	"fmt"
	"math"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/workspace"
)

// attempt is a simulated attempt in progress. Its status is success unless it is changed.
type attempt struct {
	*simulator
	rec            *workspace.Recorder
	exit           events.Exit
	stdout, stderr strings.Builder
}

func (s *simulator) spawn(rec *workspace.Recorder, spawn events.Spawn) *attempt {
	spawn.Attempt = s.id()
	rec.Record(spawn)
	return &attempt{simulator: s, rec: rec, exit: events.Exit{
		Source: spawn.Source, Item: spawn.Item, Attempt: spawn.Attempt, Agent: spawn.Agent, Kind: spawn.Kind, Slot: spawn.Slot, Status: events.StatusSuccess,
	}}
}

// work advances the clock, and uses tokens at a steady rate. Only claude reports a cost.
func (a *attempt) work(d time.Duration) {
	a.advance(d)
	a.exit.ElapsedMS += d.Milliseconds()
	if a.exit.Agent == config.KindCommand {
		return
	}
	seconds := int(d.Seconds())
	a.exit.InputTokens += int64(seconds * a.between(700, 1300))
	a.exit.OutputTokens += int64(seconds * a.between(12, 24))
	if a.exit.Agent == claude {
		a.exit.Turns += 1 + seconds/40
		a.exit.CostUSD = math.Round((0.6*float64(a.exit.InputTokens)+15*float64(a.exit.OutputTokens))/100) / 1e4
	}
}

func (a *attempt) printLines(lines ...string) { fmt.Fprintln(&a.stdout, strings.Join(lines, "\n")) }

func (a *attempt) succeed(summary string) {
	a.exit.Summary = summary
	a.printLines(summary)
	a.end()
}

// fail ends the attempt with a message on stderr.
func (a *attempt) fail(status events.Status, reason events.Reason, message string) {
	a.exit.Status = status
	a.exit.Reason = reason
	a.exit.Code = 1
	a.exit.Detail = message
	fmt.Fprintln(&a.stderr, message)
	a.end()
}

// limit ends the attempt at a usage limit.
func (a *attempt) limit(until time.Time) {
	a.fail(events.StatusDeferred, events.ReasonLimit, "Usage limit reached. It resets at "+until.Format("Jan 2, 15:04")+".")
	a.rec.Record(events.Deferred{
		Source: a.exit.Source, Item: a.exit.Item, Agent: a.exit.Agent, Reason: events.ReasonLimit, Until: new(events.At(until)), Kind: a.exit.Kind,
	})
}

func (a *attempt) end() {
	a.keepOutput()
	a.rec.Record(a.exit)
}

func (a *attempt) keepOutput() {
	a.keep("stdout", a.stdout.String())
	a.keep("stderr", a.stderr.String())
}

func (a *attempt) keep(stream, content string) {
	a.write(a.Home.Output(a.rec.NightName, a.exit.Attempt+"."+stream), content)
}
