package fleet

import (
	"context"
	"os"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/roster"
)

// Publish records this host's times for the other hosts of a cluster, if they have changed.
func Publish(ctx context.Context, w *workspace.Workspace, installed bool) {
	if !w.Log.Shared() {
		return
	}
	n, breaks := w.Config.Night, w.Breaks()
	times := events.Times{
		Zone: zoneName(w.Config.Zone), Start: n.Start.String(), Deadline: n.Deadline.String(), Verify: n.Verify.String(),
		Disabled: !n.Enabled, Installed: installed, Days: int(breaks.Days), PausedFrom: breaks.From, PausedUntil: breaks.Until,
	}
	if times.Zone == "" {
		_, times.OffsetSeconds = w.Now().Zone()
	}
	known := workspace.Recall[roster.Roster](ctx, w, "roster-1", events.TypeTimes).Hosts[w.Config.Host].Times
	if known == nil || *known != times {
		w.Recorder(w.Tonight()).Record(times)
	}
}

// zoneName returns a zone's IANA name, or "" if the system has none, as on Windows.
func zoneName(zone *time.Location) string {
	name := zone.String()
	if name == "Local" {
		name, _ = os.Readlink("/etc/localtime")
	}
	if _, short, found := strings.Cut(name, "zoneinfo/"); found {
		name = short
	}
	if _, err := time.LoadLocation(name); err != nil {
		return ""
	}
	return name
}
