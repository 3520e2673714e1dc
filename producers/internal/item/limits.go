package item

import (
	"context"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/agents"
	"nightledger.example/ledger/projectors/budget"
	"nightledger.example/ledger/projectors/cooldown"
	"nightledger.example/ledger/projectors/queue"
)

// refresh finds out which of some agents are missing, and reads the limits that any process has
// met or a person has cleared. With no agents it reads nothing.
func (r *Runner) refresh(ctx context.Context, needed map[string]config.Agent) {
	r.missing = map[string]error{}
	if len(needed) == 0 {
		return
	}
	for name, agent := range needed {
		if _, err := agents.DriverOf(agent, r.rec.Config).Ready(); err != nil {
			r.missing[name] = err
		}
	}
	var cutOff *events.CutOff
	if r.limits == nil {
		r.limits, cutOff = r.rec.Cooldowns(ctx)
	} else {
		cutOff = r.readNewLimits(ctx)
	}
	r.noteCutOff(ctx, cutOff)
}

// ReadLimits reads this host's limits ahead of [Runner.Run], which then reads only the new ones. On a
// cluster it does nothing: an outage there must be recorded, and only if an item needs an agent.
func (r *Runner) ReadLimits(ctx context.Context) {
	if !r.rec.Log.Shared() {
		r.limits, _ = r.rec.Cooldowns(ctx)
		// The first of these reads asks the store, and would later wait for the plan to be shipped.
		r.readNewLimits(ctx)
	}
}

func (r *Runner) readNewLimits(ctx context.Context) *events.CutOff {
	// Another host's night may have an earlier name, and after an outage there is more to read.
	since := r.rec.Day(-2)
	if r.cutOff != nil {
		since = r.rec.Day(-cooldown.Days)
	}
	cutOff := r.rec.OthersLimits(ctx, r.limits, since)
	// Other processes record in the present night, or in the one in which their run began.
	for _, night := range []string{r.rec.Config.Nights().Of(r.rec.Now().AddDate(0, 0, -1)).Name, r.rec.Tonight()} {
		for _, e := range r.rec.Decisive(r.rec.Log.Skim(ctx, r.rec.Config.Host, night, cooldown.Types()...)) {
			r.limits.Apply(e)
		}
	}
	return cutOff
}

// noteCutOff notes whether the cluster is out of reach, and records that once for each outage.
func (r *Runner) noteCutOff(ctx context.Context, cutOff *events.CutOff) {
	if cutOff != nil && r.cutOff == nil && ctx.Err() == nil {
		if r.dry {
			r.rec.Show(*cutOff)
		} else {
			r.rec.Record(*cutOff)
		}
	}
	r.cutOff = cutOff
}

// claimAllowance takes a call from the daily allowance of an agent's account, once for the run, if
// the item draws on it. If none is left, it marks the account as exhausted and returns false.
func (n *run) claimAllowance(ctx context.Context, it *Item, agent config.Agent) bool {
	draws := it.Origin == events.OriginUnattended && it.Fault == nil && n.missing[agent.Name] == nil && agents.DriverOf(agent, n.rec.Config).Capabilities().Tools
	if !draws || n.claimed[agent.Account] {
		return true
	}
	day := n.rec.Day(0)
	read := func() budget.Allowance {
		allowance, cutOff := n.rec.Allowance(ctx, day, agent.Account)
		if agent.Account != "" {
			n.noteCutOff(ctx, cutOff)
		}
		return allowance
	}
	granted := read().Remaining > 0
	if granted && !n.dry {
		// All of a day's claims are recorded in the night of that date, so that they have one order.
		rec := workspace.Recorder{Workspace: n.rec.Workspace, NightName: day, Run: n.rec.Run}
		claim := rec.Record(events.Claim{Item: it.ID, Cap: n.rec.Config.Delegate.PerDay, Account: agent.Account})
		granted = read().Granted(claim.ID)
	}
	n.claimed[agent.Account] = granted
	if !granted {
		midnight := calendar.TimeOfDay(0).After(n.rec.Now(), n.rec.Config.Zone)
		n.exhausted[agent.Account] = queue.Hold{Agent: agent.Name, Reason: events.ReasonBudget, Until: midnight}
	}
	return granted
}
