package page

import (
	"cmp"
	"slices"

	"nightledger.example/ledger/events"
)

// Hosts is the fleet: each host with its latest night.
type Hosts []Host

func (Hosts) template() string { return "hosts" }

// Host is a row of the fleet.
type Host struct {
	// Root is the URL prefix of the host's pages.
	Name, Root   string
	Times, Heard string
	// Verdict is nil for a retired host.
	Verdict *Verdict
}

// WorstFirst sorts the hosts: alarms, warnings, good nights, and last the retired.
func (all Hosts) WorstFirst() Hosts {
	rank := func(h Host) int {
		if h.Verdict == nil {
			return -1
		}
		return slices.Index([]events.Level{events.LevelOK, events.LevelWarn, events.LevelAlarm}, h.Verdict.Level)
	}
	slices.SortStableFunc(all, func(a, b Host) int { return cmp.Compare(rank(b), rank(a)) })
	return all
}

// Count counts the hosts whose night has a level.
func (all Hosts) Count(level events.Level) (n int) {
	for _, h := range all {
		if h.Verdict != nil && h.Verdict.Level == level {
			n++
		}
	}
	return n
}
