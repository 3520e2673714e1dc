package workspace

import (
	"os"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/home"
)

const day = 24 * time.Hour

func (r *rig) limit(agent string, lasts time.Duration) events.Deferred {
	return events.Deferred{Agent: agent, Reason: events.ReasonLimit, Until: new(events.At(r.Now().Add(lasts)))}
}

// cools checks, twice so that a checkpoint is used too, which agents cool down.
func (r *rig) cools(when string, want ...string) {
	r.Helper()
	for range 2 {
		var got []string
		for _, c := range r.Cooling(r.Context()) {
			got = append(got, c.Agent)
		}
		r.want(when, got, want)
	}
}

func TestALimitHoldsUntilItEndsOrIsCleared(t *testing.T) {
	r := newRig(t)
	r.cools("in an empty home")
	r.record(-30, r.limit("monthly", 3*day))
	r.record(-20, r.limit("over", -time.Hour))
	weekly := r.record(-4, r.limit("weekly", 2*day))
	r.record(0, r.limit("hourly", time.Hour))
	r.record(0, events.Deferred{Agent: "other", Reason: events.ReasonBudget, Until: new(events.At(r.Now().Add(day)))})
	r.cools("at first", "hourly", "monthly", "weekly")
	r.record(0, events.Cleared{Agent: "weekly", Limits: []string{weekly.ID}})
	r.cools("after a clearing", "hourly", "monthly")
	r.fake.Advance(day + time.Hour)
	r.cools("a day later", "monthly")
	r.fake.Advance(2 * day)
	r.cools("three days later")
	r.fake.Jump(-2 * day)
	r.cools("with the clock set back", "monthly")
}

func TestALateLimitInAnOldNightHolds(t *testing.T) {
	r := newRig(t)
	r.record(-10, events.Progress{})
	r.cools("at first")
	late := r.record(-10, r.limit("late", day))
	r.cools("after the limit", "late")
	r.record(-9, events.Cleared{Agent: "late", Limits: []string{late.ID}})
	r.cools("after its clearing")
}

func TestALimitFromAClockThatWasAheadHolds(t *testing.T) {
	r := newRig(t)
	r.record(9, r.limit("ahead", 10*day))
	r.cools("before its night", "ahead")
}

func TestARehearsalsLimitHoldsOnlyRehearsals(t *testing.T) {
	r := newRig(t)
	rehearsal := r.rehearsal()
	rehearsal.Recorder(r.Day(-5)).Record(r.limit("rehearsed", day))
	r.want("cooldowns in a rehearsal", len(rehearsal.Cooling(t.Context())), 1)
	r.cools("on the real clock")
}

func TestTheAllowanceCountsOneDaysClaims(t *testing.T) {
	r := newRig(t)
	r.Config.Delegate.PerDay = 3
	for _, days := range []int{-1, 0, 0} {
		r.record(days, events.Claim{Item: events.NewID(), Cap: 3})
	}
	r.want("calls left", r.Today(t.Context()).Remaining, 1)
}

func TestSettledNightsLimitsComeFromTheCheckpoint(t *testing.T) {
	r := newRig(t)
	r.record(-10, r.limit("weekly", day))
	r.cools("at first", "weekly")
	// With the journal overwritten at its size, and no store, only the checkpoint has the limit.
	r.Close()
	stored, err := os.ReadFile(r.journal(-10))
	r.must(err)
	r.write(r.journal(-10), strings.Repeat("x", len(stored)))
	elsewhere := home.Dir(t.TempDir())
	for _, name := range []string{"journal", "state", "ledger.toml"} {
		r.must(os.Rename(r.Home.Resolve(name), elsewhere.Resolve(name)))
	}
	r.Workspace = r.open(elsewhere, r.fake)
	r.cools("from the checkpoint", "weekly")

	saved, err := os.ReadFile(r.Checkpoint(limitsCheckpoint))
	r.must(err)
	r.write(r.Checkpoint(limitsCheckpoint), strings.ReplaceAll(string(saved), "weekly", "edited"))
	r.cools("with a broken seal")
}

func TestALimitInANightWithoutAJournalHolds(t *testing.T) {
	r := newRig(t)
	r.record(-10, r.limit("weekly", day))
	r.cools("at first", "weekly")
	r.must(os.Remove(r.journal(-10)))
	r.cools("from the stream", "weekly")
}
