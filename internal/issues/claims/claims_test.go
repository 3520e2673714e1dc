package claims

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"nightledger.example/ledger/events"
)

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func claim(seq int, host string, at, until int, items ...string) events.Event {
	hour := func(n int) time.Time { return start.Add(time.Duration(n) * time.Hour) }
	return events.Event{Seq: uint64(seq), ID: events.NewID(), Host: host, Time: hour(at), Data: events.IssueClaim{Issues: items, Until: events.At(hour(until))}}
}

func TestTheFirstClaimInTheStreamHoldsUntilItLapses(t *testing.T) {
	// The laptop's clock is behind, which does not put it first.
	all := []events.Event{claim(2, "laptop", -1, 1, "a", "b"), claim(1, "desk", 0, 2, "a")}
	if h := Fold(all); h["a"].Host != "desk" || h["b"].Host != "laptop" || h.Other("a", "desk", start) != "" || h.Other("a", "laptop", start) != "desk" {
		t.Errorf("got %+v", h)
	}
	all = append(all, claim(3, "desk", 1, 5, "a"), claim(4, "laptop", 4, 9, "a"))
	if h := Fold(all); h["a"].Host != "desk" || h.Other("a", "laptop", start.Add(5*time.Hour)) != "" {
		t.Errorf("after a renewal: %+v", h)
	}
	if h := Fold(append(all, claim(5, "laptop", 5, 9, "a"), claim(6, "desk", 6, 99, "a"))); h["a"].Host != "laptop" {
		t.Errorf("after it lapsed: %+v", h)
	}
}

func TestNoTwoHostsAreGrantedOneIssueAtOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(19, 1))
	var all []events.Event
	var last events.Event
	changes := 0
	for seq := 1; seq <= 300; seq++ {
		e := claim(seq, []string{"desk", "laptop", "rack"}[random.IntN(3)], seq, seq+1+random.IntN(6), "a")
		all = append(all, e)
		read := slices.Clone(all)
		random.Shuffle(len(read), func(i, j int) { read[i], read[j] = read[j], read[i] })
		if Fold(read)["a"].Claim != e.ID {
			continue
		}
		if last.Host != "" && last.Host != e.Host {
			changes++
			if e.Time.Before(last.Data.(events.IssueClaim).Until.Time) {
				t.Fatalf("%+v was granted during %+v", e, last)
			}
		}
		last = e
	}
	if changes == 0 {
		t.Error("no claim ever lapsed")
	}
}
