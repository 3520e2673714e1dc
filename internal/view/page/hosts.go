package page

import (
	"cmp"
	"slices"

	"nightledger.example/ledger/internal/order"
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
		return slices.Index([]tone{toneOK, toneMixed, toneWarn, toneAlarm}, h.Verdict.Tone)
	}
	order.By(all, func(a, b Host) int { return cmp.Compare(rank(b), rank(a)) })
	return all
}

// Count counts the hosts whose night has a tone.
func (all Hosts) Count(wanted tone) (n int) {
	for _, h := range all {
		if h.Verdict != nil && h.Verdict.Tone == wanted {
			n++
		}
	}
	return n
}
