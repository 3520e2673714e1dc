package app

import (
	"context"
	"time"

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
	h, err := OpenHost(ctx, w, o.Host)
	if err != nil {
		return StatsReport{}, err
	}
	if h.other == nil && w.HasWorktrees() {
		landing.Notice(ctx, w)
	}
	var fold stats.Stats
	since, last := h.lastNights(o.Days)
	h.surveyWork(ctx, &fold, since)
	r := StatsReport{Days: o.Days, Since: since, Figures: fold.Total(), ByAgent: fold.ByAgent(), ByKind: fold.ByKind()}
	if e := h.w.LastResult(ctx, stats.Result); e != nil {
		r.LastResult = new(e.Time.In(w.Config.Zone))
		r.NightsSinceResult = new(max(0, int(nightDate(last).Sub(nightDate(e.Night)).Hours()/24)))
	}
	if err := h.cutOff(); err != nil {
		return StatsReport{}, err
	}
	return r, nil
}

// lastNights returns the first and the last of some nights, up to the latest that has started. In the
// morning, that is the one that has just ended.
func (h *HostNights) lastNights(count int) (first, last string) {
	last = h.w.Config.Nights().Started(h.w.Now()).Name
	return addNights(last, 1-count), last
}

// surveyWork feeds a fold with the agents' work from a night on.
func (h *HostNights) surveyWork(ctx context.Context, fold workspace.Fold, since string) {
	nights := h.w.NightsSince(ctx, since, "")
	// Only its own host can distinguish a killed delegation from a running one.
	if h.other != nil {
		h.w.Survey(ctx, fold, nights, stats.Types()...)
	} else {
		delegate.Survey(ctx, h.w, fold, nights, stats.Types()...)
	}
}

func nightDate(night string) time.Time {
	date, _ := time.Parse(time.DateOnly, night)
	return date
}

func addNights(night string, count int) string {
	return nightDate(night).AddDate(0, 0, count).Format(time.DateOnly)
}
