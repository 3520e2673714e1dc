package fleet

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/sys/regularfile"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
)

// A home puts its current ID in each probe, and keeps its past IDs in state/. A probe under
// this host name with any other ID comes from another home. A fixed ID would not do, since a
// copied home has it too. A moved home keeps its IDs, and so is not reported.
const (
	idsFile = "home-ids"
	// maxIDs covers more than a year of one run and one verify a night.
	maxIDs      = 1000
	maxIDsBytes = 64 * maxIDs
)

// readIDs returns the home's IDs, oldest first.
func readIDs(dir home.Dir) []string {
	data, _ := regularfile.ReadStart(dir.State(idsFile), maxIDsBytes)
	return slices.DeleteFunc(strings.Fields(string(data)), func(id string) bool { return !events.ValidName(id) })
}

// RenewID gives the home a new ID. A home that cannot be written keeps the one that it has.
func RenewID(ctx context.Context, dir home.Dir) {
	lock, err := traces.Acquire(ctx, dir, idsFile, time.Second)
	if err != nil {
		return
	}
	defer lock.Release()
	ids := append(readIDs(dir), events.NewID())
	ids = ids[max(0, len(ids)-maxIDs):]
	_ = atomicfile.Write(dir.State(idsFile), []byte(strings.Join(ids, "\n")+"\n"))
}

// Inspect ships a night of this host and returns the state of the cluster. It also looks
// for another home with this host name.
func Inspect(ctx context.Context, w *workspace.Workspace, night string) events.Cluster {
	found := w.Log.Reach(ctx, night)
	var probes []events.Event
	if found.Fault == nil {
		probes = recentProbes(ctx, w, night)
	}
	// The IDs are read last, so that they cover a probe that this home has just recorded.
	ids := readIDs(w.Home)
	if len(ids) > 0 {
		machine, _ := os.Hostname()
		found.Home = &events.Home{ID: ids[len(ids)-1], Place: machine + ":" + string(w.Home)}
	}
	for _, e := range probes {
		found.OtherHome = cmp.Or(otherHome(e, ids), found.OtherHome)
	}
	return found
}

// recentProbes returns the probes under this host name in a night and in the latest night
// that has started, and then the last one of any night.
func recentProbes(ctx context.Context, w *workspace.Workspace, night string) (probes []events.Event) {
	for _, name := range slices.Compact([]string{w.Config.Nights().Started(w.Now()).Name, night}) {
		probes = append(probes, w.Log.Skim(ctx, w.Config.Host, name, events.TypeProbe)...)
	}
	if last, _ := w.Log.Latest(ctx, w.Config.Host, events.TypeProbe); last != nil {
		probes = append(probes, *last)
	}
	return w.Decisive(probes)
}

// otherHome returns the home that recorded a probe, or nil if this home may have.
func otherHome(e events.Event, ids []string) *events.Home {
	probe, _ := e.Data.(events.Probe)
	// IDs sort by the real time at which they were made.
	switch {
	case probe.Cluster == nil:
		return nil
	case probe.Cluster.Home == nil && len(ids) > 0 && e.ID > ids[0]:
		// An older release recorded it, after this home was upgraded.
		return &events.Home{}
	case probe.Cluster.Home == nil || slices.Contains(ids, probe.Cluster.Home.ID):
		return nil
	case len(ids) == maxIDs && probe.Cluster.Home.ID < ids[0]:
		// This home may have dropped that ID.
		return nil
	}
	return probe.Cluster.Home
}
