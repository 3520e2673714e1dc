package verifier

import (
	"context"
	"slices"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/fleet"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier"
)

// Announce renews this home's ID and publishes its times, if the log is on a cluster.
func Announce(ctx context.Context, w *workspace.Workspace) {
	if w.Log.Shared() {
		fleet.RenewID(ctx, w.Home)
		installed, _ := deploy.Load(w.Home)
		fleet.Publish(ctx, w, installed != nil)
	}
}

// Others judges a night of one other host, or with "" of all that are not retired. With night
// empty, each host's own times say which.
func Others(ctx context.Context, w *workspace.Workspace, host, night string, scheduled bool) ([]fleet.Standing, error) {
	var members []fleet.Member
	var err error
	if host == "" {
		members, err = fleet.Members(ctx, w)
		members = slices.DeleteFunc(members, func(m fleet.Member) bool { return m.Retired || m.Name == w.Config.Host })
	} else {
		members = make([]fleet.Member, 1)
		members[0], err = fleet.Find(ctx, w, host)
	}
	if err != nil {
		return nil, err
	}
	return fleet.Each(members, func(m fleet.Member) (fleet.Standing, error) { return m.Stand(ctx, w, night, scheduled) })
}

// ConcludeOthers records the verdicts on other hosts, and queues them for this host's channels.
// Each is recorded under the judged night's name, so that all verifiers see them in one order.
func ConcludeOthers(w *workspace.Workspace, run string, others []fleet.Standing) {
	channels := notifier.Channels(w)
	notifier.Expect(w)
	for _, s := range others {
		s.Verdict.Channels = channels
		(&workspace.Recorder{Workspace: w, NightName: s.Night, Run: run}).Record(s.Verdict)
	}
}

// Fleet returns the state of every host. It probes this host, and does not judge retired ones.
func Fleet(ctx context.Context, w *workspace.Workspace) ([]fleet.Standing, error) {
	members, err := fleet.Members(ctx, w)
	if err != nil {
		return nil, err
	}
	return fleet.Each(members, func(m fleet.Member) (fleet.Standing, error) {
		switch {
		case m.Retired:
			return fleet.Standing{Member: m}, nil
		case m.Name == w.Config.Host:
			night := Due(ctx, w, false)
			return fleet.Standing{Member: m, Night: night, Verdict: Preview(ctx, w, night)}, nil
		}
		return m.Stand(ctx, w, "", false)
	})
}

func lookAtCluster(ctx context.Context, w *workspace.Workspace, night string) *events.Cluster {
	if !w.Log.Shared() {
		return nil
	}
	return new(fleet.Inspect(ctx, w, night))
}
