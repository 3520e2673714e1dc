package night_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/projectors/night"
)

var midnight = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// inRun makes the events of one run, all at midnight.
func inRun(run string, bodies ...events.Data) (all []events.Event) {
	for i, body := range bodies {
		all = append(all, events.Event{ID: run + strconv.Itoa(i), Run: run, Time: midnight, Data: body})
	}
	return all
}

// planOf makes a manifest whose items time out after ten minutes.
func planOf(ids ...string) events.Manifest {
	var m events.Manifest
	m.Options.TimeoutMS = (10 * time.Minute).Milliseconds()
	for _, id := range ids {
		m.Items = append(m.Items, events.Item{ID: id, Title: id})
	}
	return m
}

func spawnOf(id string) events.Spawn { return events.Spawn{Source: events.SourceNight, Item: id} }

func exitOf(id string, status events.Status) events.Exit {
	return events.Exit{Source: events.SourceNight, Item: id, Status: status}
}

func TestFoldGivesEachItemItsLatestStatus(t *testing.T) {
	for _, c := range []struct {
		name   string
		all    []events.Event
		want   string
		counts events.Counts
	}{
		{"no events", nil, "", events.Counts{}},
		{"planned", inRun("r", planOf("a", "b")), "a=unprocessed b=unprocessed", events.Counts{Planned: 2, Unprocessed: 2}},
		{"planned in parts", inRun("r", events.ManifestPart{Items: planOf("b").Items}, planOf("a")), "a=unprocessed b=unprocessed", events.Counts{Planned: 2, Unprocessed: 2}},
		{"parts without a manifest", inRun("r", events.ManifestPart{Items: planOf("b").Items}), "", events.Counts{}},
		{"running", inRun("r", planOf("a"), spawnOf("a")), "a=running", events.Counts{Planned: 1, Running: 1}},
		{"no exit before the run's end", inRun("r", planOf("a"), spawnOf("a"), events.BatchEnd{}), "a=interrupted", events.Counts{Planned: 1, Interrupted: 1}},
		{
			"no exit before the next spawn", inRun("r", planOf("a", "b"), spawnOf("a"), spawnOf("b")),
			"a=interrupted b=running", events.Counts{Planned: 2, Interrupted: 1, Running: 1},
		},
		{
			"each ending", inRun("r", exitOf("a", events.StatusSuccess), exitOf("b", events.StatusIncomplete), exitOf("c", events.StatusEmpty),
				exitOf("d", events.StatusFailure), exitOf("e", events.StatusTimeout), events.Deferred{Source: events.SourceNight, Item: "f"}),
			"a=success b=incomplete c=empty d=failure e=timeout f=deferred",
			events.Counts{Planned: 6, Success: 1, Incomplete: 1, Empty: 1, Failure: 1, Timeout: 1, Deferred: 1},
		},
		{"a newer build's status", inRun("r", exitOf("a", "paused")), "a=paused", events.Counts{Planned: 1, Failure: 1}},
		{
			"a second run", slices.Concat(inRun("r", planOf("a", "b"), exitOf("a", events.StatusFailure), exitOf("b", events.StatusTimeout)),
				inRun("s", planOf("a", "b"), exitOf("a", events.StatusSuccess))),
			"a=success b=timeout", events.Counts{Planned: 2, Success: 1, Timeout: 1},
		},
		{
			"other sources", inRun("r", events.Spawn{Source: events.SourceDelegate, Item: "a"}, events.Exit{Source: events.SourceExec, Item: "b"},
				events.Deferred{Source: events.SourceSchedule, Item: "c"}),
			"", events.Counts{},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			n := night.Fold(c.all)
			var got []string
			for _, outcome := range n.Outcomes(midnight) {
				got = append(got, outcome.ID+"="+string(outcome.Status))
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if diff := cmp.Diff(c.counts, n.Counts(midnight)); diff != "" {
				t.Errorf("counts (-want +got):\n%s", diff)
			}
		})
	}
}

func TestARunIsAliveUntilItEndsOrFallsSilent(t *testing.T) {
	start := events.Boot{Phase: events.PhaseStart}
	probe := func(after string, lock *events.Lock) []events.Event {
		return inRun("probe", events.Probe{After: after, Lock: lock})
	}
	planned := inRun("r", planOf("a"))
	for _, c := range []struct {
		name  string
		all   []events.Event
		after time.Duration
		want  bool
	}{
		{"no plan, within an hour", inRun("r", start), 59 * time.Minute, true},
		{"no plan, after an hour", inRun("r", start), time.Hour, false},
		{"within two timeouts", planned, 20 * time.Minute, true},
		{"after two timeouts and a minute", planned, 21 * time.Minute, false},
		{"an item with a longer timeout", inRun("r", planOf("a"), events.Spawn{Source: events.SourceNight, Item: "a", TimeoutMS: 3_600_000}), 2 * time.Hour, true},
		{"waiting for a limit", inRun("r", planOf("a"), events.Wait{Until: events.At(midnight.Add(3 * time.Hour))}), 3 * time.Hour, true},
		{"ended", inRun("r", planOf("a"), events.BatchEnd{}), 0, false},
		{"exited", inRun("r", start, events.Boot{Phase: events.PhaseExit}), 0, false},
		{"aborted", inRun("r", start, events.Boot{Phase: events.PhaseAbort}), 0, false},
		{"a later run has planned", slices.Concat(planned, inRun("s", planOf("a"))), 0, false},
		{"a later run has only started", slices.Concat(planned, inRun("s", start)), 0, true},
		{"a probe finds its lock held", slices.Concat(planned, probe("r0", &events.Lock{Held: true, Run: "r"})), 9 * time.Hour, true},
		{"a probe finds its lock released", slices.Concat(planned, probe("r0", &events.Lock{Run: "r"})), 0, false},
		{"a probe finds another run's lock", slices.Concat(planned, probe("r0", &events.Lock{Held: true, Run: "s"})), 0, false},
		{"a probe taken before the run began", slices.Concat(planned, probe("", nil)), 0, true},
	} {
		n := night.Fold(c.all)
		if got := n.Alive(n.Run("r"), midnight.Add(c.after)); got != c.want {
			t.Errorf("%s: alive is %t", c.name, got)
		}
	}
}

func TestFoldSummarisesTheNight(t *testing.T) {
	by := func(agent string, status events.Status, reason events.Reason) events.Exit {
		return events.Exit{Source: events.SourceNight, Item: "a", Agent: agent, Status: status, Reason: reason}
	}
	paid := func(cost float64, tokens int64) events.Exit {
		exit := exitOf("a", events.StatusSuccess)
		exit.CostUSD = cost
		exit.InputTokens = tokens
		return exit
	}
	dropping := func(ids ...string) events.Manifest {
		m := planOf()
		for _, id := range ids {
			m.Dropped = append(m.Dropped, events.Dropped{ID: id, Reason: events.ReasonCount})
		}
		return m
	}
	job := func(id string, status events.Status) events.Exit {
		return events.Exit{Source: events.SourceExec, Item: id, Status: status}
	}
	abort := func(reason events.Reason) events.Boot { return events.Boot{Phase: events.PhaseAbort, Reason: reason} }
	leftOut := func(n *night.Night) string { return fmt.Sprint(n.Counts(midnight).LeftOut) }
	for _, c := range []struct {
		name string
		all  []events.Event
		view func(*night.Night) string
		want string
	}{
		{
			"every attempt's cost counts", inRun("r", paid(1.5, 10), paid(0.25, 5), paid(0, 7), paid(0, 0), exitOf("a", events.StatusTimeout)),
			func(n *night.Night) string { return fmt.Sprint(n.Spent.CostUSD, n.Spent.InputTokens, n.Spent.Unpriced) }, "1.75 22 2",
		},
		{
			"a success clears only its agent's failed login",
			inRun("r", by("claude", events.StatusFailure, events.ReasonAuth), by("codex", events.StatusFailure, events.ReasonAuth),
				by("codex", events.StatusFailure, events.ReasonAuth), by("claude", events.StatusSuccess, "")),
			func(n *night.Night) string { return fmt.Sprint(len(n.LoggedOut), " ", n.LoggedOut[0].Agent) }, "1 codex",
		},
		{
			"a job keeps its last exit", inRun("r", job("x", events.StatusFailure), job("y", events.StatusTimeout), job("x", events.StatusSuccess)),
			func(n *night.Night) string { return fmt.Sprint(len(n.Jobs), " ", n.Jobs[0].Status) }, "2 success",
		},
		{
			"an attempt without a branch keeps the earlier branch",
			inRun("r", events.Exit{Source: events.SourceNight, Item: "a", Branch: &events.Branch{Name: "b", Repo: "app"}}, spawnOf("a"), exitOf("a", events.StatusFailure)),
			func(n *night.Night) string { return n.Items[0].Branch.Name }, "b",
		},
		{
			"the last abort is the last recorded",
			slices.Concat(inRun("r", planOf()), inRun("s", abort(events.ReasonLock)), inRun("r", planOf(), abort(events.ReasonSignal))[1:]),
			func(n *night.Night) string { return string(n.LastAbort().Reason) }, string(events.ReasonSignal),
		},
		{"only a file's last plan leaves items out", slices.Concat(inRun("r", dropping("a", "b")), inRun("s", dropping("b"))), leftOut, "1"},
		{"an item that a run planned is not left out", slices.Concat(inRun("r", planOf("a")), inRun("s", dropping("a", "b"))), leftOut, "1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := c.view(night.Fold(c.all)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
