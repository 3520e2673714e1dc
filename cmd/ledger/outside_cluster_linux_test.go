//go:build outside

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store"
)

const allowance = 24

// hundredItems delegates in each of its first twenty items, and stops at gates for the faults.
func hundredItems(special map[int]string) (todo string) {
	for i := 1; i <= 100; i++ {
		todo += fmt.Sprintf("- item %d\n", i)
		if i <= 20 || i == 50 {
			todo += "  do delegate\n"
		}
		if i == 7 || i == 41 || i == 71 {
			todo += fmt.Sprintf("  do write at-%d\n  do await open-%[1]d\n", i)
		}
		todo += special[i] + "  do succeed\n"
	}
	return todo
}

// journal reads a host's own copy, by pointing it at a stream that does not exist.
func (s *site) journal(host string) []events.Event {
	log := store.OpenCluster(s.home, host, store.Cluster{})
	defer log.Close()
	return log.Night(s.Context(), host, "2026-01-01")
}

func matching[T events.Data](all []events.Event, match func(T) bool) (found []events.Event) {
	for _, e := range all {
		if data, ok := e.Data.(T); ok && (match == nil || match(data)) {
			found = append(found, e)
		}
	}
	return found
}

func delegated(s events.Spawn) bool { return s.Source == events.SourceDelegate }

func TestOutsideThreeHostsOnThreeServers(t *testing.T) {
	c := startServers(t)
	settings := fmt.Sprintf("%s\n[budget]\nunattended_per_day = %d", sharedWorker, allowance)
	desk, _ := c.host("desk", "desk", settings)
	laptop, laptopWire := c.host("laptop", "laptop", settings)
	rack, _ := c.host("rack", "rack", settings)
	hosts := map[string]*site{"desk": desk, "laptop": laptop, "rack": rack}
	desk.write("todo.md", hundredItems(map[int]string{71: "  do fail-with limit\n"}))
	desk.write("limit", limitMessage)
	laptop.write("todo.md", hundredItems(nil))
	rack.write("todo.md", hundredItems(map[int]string{60: "  do write at-60\n  do await open-60\n"}))
	desk.until("the cluster", func() bool { return desk.command("hosts").Run() == nil })
	info := c.stream().CachedInfo()
	config, leader := info.Config, info.Cluster.Leader
	if config.Replicas != 3 || !config.DenyDelete || !config.DenyPurge {
		t.Errorf("the stream was made as %+v", config)
	}

	t.Log("the leader dies while all three draw on the allowance")
	runs := map[string]*exec.Cmd{}
	for name, s := range hosts {
		runs[name] = s.start(nil, "run")
	}
	c.until("some claims", func() bool { return len(matching[events.Claim](desk.journal("desk"), nil)) >= 2 })
	c.must(c.running[leader].Process.Kill())
	calls := func() (n int) {
		for name, s := range hosts {
			n += len(matching(s.journal(name), delegated))
		}
		return n
	}
	// Up to this gate there are fewer calls than the allowance has.
	for _, s := range hosts {
		s.write("open-7", "")
	}
	for name, s := range hosts {
		s.until(name+" at item 41", s.exists("at-41"))
		if cuts := matching[events.CutOff](s.journal(name), nil); cuts != nil {
			t.Errorf("%s took an election for a cut: %+v", name, cuts)
		}
	}
	if got := calls(); got != allowance {
		t.Errorf("%d calls were made of an allowance of %d", got, allowance)
	}

	if next := c.stream().CachedInfo().Cluster.Leader; next == leader {
		t.Errorf("%s still leads", next)
	}

	t.Log("laptop is cut off, and rack dies")
	laptopWire.cut.Store(true)
	for _, s := range hosts {
		s.write("open-41", "")
	}
	rack.until("rack at item 60", rack.exists("at-60"))
	rack.until("rack's last event", func() bool { return strings.Contains(desk.ledger("replay", "--host", "rack", "--events"), "item 60 (") })
	pids := []int{runs["rack"].Process.Pid, matching[events.Manifest](rack.journal("rack"), nil)[0].Data.(events.Manifest).PID}
	for _, signal := range []syscall.Signal{syscall.SIGSTOP, syscall.SIGKILL} {
		for _, pid := range pids {
			_ = syscall.Kill(pid, signal)
		}
	}
	rack.write("open-60", "")
	laptop.until("laptop at item 71", laptop.exists("at-71"))
	if len(matching[events.CutOff](laptop.journal("laptop"), nil)) == 0 || strings.Contains(desk.ledger("replay", "--host", "laptop", "--events"), "item 70 (") {
		t.Error("laptop was not cut off, or did not say so")
	}
	laptopWire.cut.Store(false)
	c.startServer(leader)
	laptop.until("laptop's backlog", func() bool {
		return strings.Contains(desk.ledger("replay", "--host", "laptop", "--events"), "item 71 (")
	})

	t.Log("desk's limit match laptop back, until someone clears it")
	desk.write("open-71", "")
	desk.until("the limit", func() bool { return strings.Contains(laptop.ledger("budget"), "worker until") })
	laptop.write("open-71", "")
	laptop.until("laptop's wait", func() bool { return matching[events.Wait](laptop.journal("laptop"), nil) != nil })
	if started := len(matching(laptop.journal("laptop"), func(s events.Spawn) bool { return !delegated(s) })); started != 71 {
		t.Errorf("laptop started %d items, where the limit came after 71", started)
	}
	desk.must(os.Remove(filepath.Join(desk.home, "limit")))
	laptop.ledger("budget", "--clear", "worker")
	c.must(runs["desk"].Wait())
	c.must(runs["laptop"].Wait())
	if v := laptop.verdict(); v.Counts.Success != 100 || !strings.Contains(v.Text(), "from its own journal") || desk.verdict().Counts.Success != 100 {
		t.Errorf("laptop: %s\ndesk: %s", v.Text(), desk.verdict().Text())
	}

	t.Log("two verifiers find rack dead, and one tells")
	var mornings []*exec.Cmd
	for _, s := range []*site{desk, laptop} {
		s.env = append(s.env, "LEDGER_NOW="+firstMorning)
		mornings = append(mornings, s.start(nil, "verify", "--scheduled"))
	}
	for _, morning := range mornings {
		c.must(morning.Wait())
	}
	if told := c.about("rack"); len(told) != 1 || told[0].Level != "alarm" || !strings.Contains(told[0].Text, "went silent at 60/100") || !strings.Contains(told[0].Text, `spawn of "item 60"`) {
		t.Errorf("of rack, the channel got %+v", told)
	}

	t.Log("rack comes back, and the stream has every event once")
	rack.write("open-71", "")
	rack.ledger("run")
	if v := rack.verdict(); v.Counts.Success != 100 {
		t.Errorf("rack: %s", v.Text())
	}
	stored := c.stored()
	for name, s := range hosts {
		var want, got []string
		for _, e := range s.journal(name) {
			want = append(want, e.ID)
		}
		for _, e := range stored {
			if e.Host == name {
				got = append(got, e.ID)
			}
		}
		if len(want) < 200 || !slices.Equal(got, want) {
			t.Errorf("%s has %d events in its journal and %d in the stream, or their order differs", name, len(want), len(got))
		}
		s.ledger("audit")
	}
	t.Logf("%d events", len(stored))

	t.Log("a server freezes")
	c.must(c.running[leader].Process.Signal(syscall.SIGSTOP))
	desk.same(desk.codes("--dry")[1:], "[laptop 2026-01-01 complete rack 2026-01-01 complete]")
	c.must(c.running[leader].Process.Signal(syscall.SIGCONT))

	t.Run("wrong credentials", func(t *testing.T) {
		c.T = t
		for user, want := range map[string]string{"stranger": "Authorization Violation", "desk": `no permission for Publish to "ledger.stranger.`} {
			s, _ := c.host("stranger", user, "")
			s.write("todo.md", "- one\n  do succeed")
			if out := s.ledger("run"); !strings.Contains(out, "1/1 ran (success 1") || !strings.Contains(out, "does not let this host in") || !strings.Contains(out, want) {
				t.Errorf("with the certificate of %s:\n%s", user, out)
			}
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if c.as("desk").DeleteStream(ctx, "LEDGER") == nil || c.stream().Purge(t.Context(), jetstream.WithPurgeKeep(1)) == nil || len(c.stored()) != len(stored) {
			t.Error("the stream could be changed")
		}
	})
}
