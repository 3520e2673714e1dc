package app

import (
	"context"
	"time"

	"nightledger.example/ledger/internal/fleet"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/delegate"
	"nightledger.example/ledger/projectors/stats"
)

// StatsReport is the result of [Stats].
type StatsReport struct {
	Days int `json:"days"`
	// Since is the first night that is counted.
	Since string `json:"since"`
	stats.Figures
	// These two look at all of history, and are null if there has never been a result.
	LastResult        *time.Time    `json:"last_result"`
	NightsSinceResult *int          `json:"nights_since_result"`
	ByAgent           []stats.Group `json:"by_agent"`
	ByKind            []stats.Group `json:"by_kind"`
}

// StatsOptions chooses the work that is counted.
type StatsOptions struct {
	// Host is empty for this host.
	Host string
	Days int
}

// Stats counts the agents' work of the last nights, by agent and by kind.
func Stats(ctx context.Context, w *workspace.Workspace, o StatsOptions) (StatsReport, error) {
	nights := w.Config.Nights()
	other := o.Host != "" && o.Host != w.Config.Host
	if other {
		member, err := fleet.Find(ctx, w, o.Host)
		if err != nil {
			return StatsReport{}, fleetError(w, err)
		}
		nights = member.Nights
		w = asHost(w, o.Host)
	}
	if !other && w.HasWorktrees() {
		landing.Notice(ctx, w)
	}
	// In the morning, the last night is the one that has just ended.
	last := nightDate(nights.Started(w.Now()).Name)
	r := StatsReport{Days: o.Days, Since: last.AddDate(0, 0, 1-o.Days).Format(time.DateOnly)}
	var fold stats.Stats
	surveyWork(ctx, w, other, &fold, w.NightsSince(ctx, r.Since, ""))
	r.Figures = fold.Total()
	r.ByAgent = fold.ByAgent()
	r.ByKind = fold.ByKind()
	if e := w.LastResult(ctx, stats.Result); e != nil {
		r.LastResult = new(e.Time.In(w.Config.Zone))
		r.NightsSinceResult = new(max(0, int(last.Sub(nightDate(e.Night)).Hours()/24)))
	}
	// The journal has nothing of another host, so figures without the cluster would be false.
	if _, down := w.Log.Health(); down != nil && other && w.Log.Shared() {
		return StatsReport{}, fleetError(w, down)
	}
	return r, nil
}

// surveyWork feeds a fold with the agents' work of some nights.
func surveyWork(ctx context.Context, w *workspace.Workspace, remote bool, fold workspace.Fold, nights []string) {
	// Only its own host can distinguish a killed delegation from a running one.
	if remote {
		w.Survey(ctx, fold, nights, stats.Types()...)
	} else {
		delegate.Survey(ctx, w, fold, nights, stats.Types()...)
	}
}

func nightDate(night string) time.Time {
	date, _ := time.Parse(time.DateOnly, night)
	return date
}

// asHost returns a copy of w that reads another host's events.
func asHost(w *workspace.Workspace, host string) *workspace.Workspace {
	other, settings := *w, *w.Config
	settings.Host = host
	other.Config = &settings
	return &other
}
