package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"nightledger.example/ledger/events"
)

var kills = flag.Int("kills", 40, "how many processes the kill test kills")

// Eight writers and a tail work while one of them, often the host of the store, is
// killed every few milliseconds. The home's path is too long for a socket.
func TestKillsLoseAndDoubleNothing(t *testing.T) {
	s := newSite(t, filepath.Join(t.TempDir(), strings.Repeat("夜", 36)))
	const writers = 8
	var (
		running      [writers + 1]atomic.Pointer[exec.Cmd]
		killed       atomic.Int64
		workers      sync.WaitGroup
		mu           sync.Mutex
		acknowledged []string
	)
	for slot := range running {
		workers.Go(func() {
			for n := 0; killed.Load() < int64(*kills); n++ {
				message := fmt.Sprintf("%d-%d", slot, n)
				cmd := s.command("emit", message)
				if slot == writers {
					cmd = s.command("tail", "--json")
				}
				var out, complaint strings.Builder
				cmd.Stdout = &out
				cmd.Stderr = &complaint
				if err := cmd.Start(); err != nil {
					continue
				}
				running[slot].Store(cmd)
				err := cmd.Wait()
				mu.Lock()
				if err == nil {
					acknowledged = append(acknowledged, message)
				} else {
					killed.Add(1)
				}
				mu.Unlock()
				if complaint.Len() > 0 || hasRepeatedEvent(out.String()) {
					t.Errorf("%v repeated an event, or said: %s", cmd.Args, complaint.String())
				}
			}
		})
	}
	done := make(chan struct{})
	go func() { workers.Wait(); close(done) }()
	dice := rand.New(rand.NewPCG(1, 1))
	for over := false; !over; {
		select {
		case <-done:
			over = true
		case <-time.After(time.Duration(dice.IntN(40_000)) * time.Microsecond):
			if victim := running[dice.IntN(len(running))].Load(); victim != nil {
				_ = victim.Process.Kill()
			}
		}
	}

	if report := s.ledger("audit"); strings.Contains(report, "🔧") {
		t.Logf("the audit had to heal: %s", report)
	}
	var first []events.Progress
	for _, without := range []string{"journal", "log"} {
		s.must(os.RemoveAll(filepath.Join(s.home, without)))
		stored, times := bodies[events.Progress](s), map[string]int{}
		for _, p := range stored {
			times[p.Message]++
			if times[p.Message] > 1 {
				t.Errorf("without the %s, %s is doubled", without, p.Message)
			}
		}
		for _, message := range acknowledged {
			if times[message] == 0 {
				t.Errorf("without the %s, %s is lost", without, message)
			}
		}
		if first != nil && !slices.Equal(first, stored) {
			t.Error("the two copies are in different orders")
		}
		first = stored
		s.ledger("audit")
	}
	t.Logf("%d kills; %d events acknowledged, %d stored", killed.Load(), len(acknowledged), len(first))
}

// hasRepeatedEvent reports whether an event occurs twice in JSON lines.
func hasRepeatedEvent(lines string) bool {
	seen := map[string]bool{}
	for line := range strings.Lines(lines) {
		var e events.Event
		if err := json.Unmarshal([]byte(line), &e); err == nil && seen[e.ID] {
			return true
		}
		seen[e.ID] = true
	}
	return false
}

func TestAClockSetBackChangesNoOrder(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	want := []events.Progress{{Message: "03:00"}, {Message: "01:00"}, {Message: "02:00"}}
	for _, p := range want {
		s.env = append(s.env, "LEDGER_NOW=2026-01-01T"+p.Message+":00+09:00")
		s.ledger("emit", p.Message)
	}
	if got := bodies[events.Progress](s); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
