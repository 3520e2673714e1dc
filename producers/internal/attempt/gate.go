package attempt

import (
	"context"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/agents"
	"nightledger.example/ledger/projectors/budget"
	"nightledger.example/ledger/projectors/cooldown"
)

// Refresh learns of the limits that any process has met, or a person has cleared. It
// comes before every [Runner.PickAgent].
func (r *Runner) Refresh(ctx context.Context) {
	var alone *events.CutOff
	if r.limits == nil {
		r.limits, alone = r.rec.Cooldowns(ctx)
	} else {
		// Another host's night may have an earlier name, and after a cut there is more to catch up on.
		since := r.rec.Day(-2)
		if r.alone != nil {
			since = r.rec.Day(-cooldown.Days)
		}
		alone = r.rec.OthersLimits(ctx, r.limits, since)
		// Others record in the present night, or in the one in which their run began.
		for _, night := range []string{r.rec.Config.Nights().Of(r.rec.Now().AddDate(0, 0, -1)).Name, r.rec.Tonight()} {
			for _, e := range r.rec.Decisive(r.rec.Log.Skim(ctx, r.rec.Config.Host, night, cooldown.Types()...)) {
				r.limits.Apply(e)
			}
		}
	}
	r.cooling, r.unready = r.limits.Active(r.rec.Now()), map[string]error{}
	r.stand(ctx, alone)
}

// stand notes whether the cluster is out of reach, and says so once for each time that it is.
func (r *Runner) stand(ctx context.Context, alone *events.CutOff) {
	if alone != nil && r.alone == nil && ctx.Err() == nil {
		if r.Dry {
			r.rec.Show(*alone)
		} else {
			r.rec.Record(*alone)
		}
	}
	r.alone = alone
}

// PickAgent returns the first of a turn's agents that may start. If none may, it returns why
// the one that is back soonest may not. With neither, the turn is over.
//
// An agent that is not installed, or has no key, is passed over. It is returned only for
// work that nobody else can take, so that its failure tells what is missing.
func (r *Runner) PickAgent(t *Turn) (config.Agent, *events.Deferred) {
	var soonest *events.Deferred
	var missing config.Agent
	for _, agent := range t.agents {
		switch bar := r.bar(t, agent); {
		case t.Work.Fault != nil, t.Work.Job != nil:
			return agent, nil
		case bar != nil:
			if soonest == nil || bar.Until != nil && (soonest.Until == nil || bar.Until.Before(soonest.Until.Time)) {
				soonest = bar
			}
		case r.ready(agent):
			return agent, nil
		case missing.Name == "" || missing.API() && !agent.API():
			missing = agent
		}
	}
	switch {
	case soonest != nil:
		return config.Agent{}, soonest
	case t.Last == nil:
		return missing, nil
	}
	t.agents = nil
	return config.Agent{}, nil
}

func (r *Runner) bar(t *Turn, settings config.Agent) *events.Deferred {
	work, agent := t.Work, settings.Name
	if spent := t.spent[settings.Account]; spent != nil && !settings.API() {
		return spent
	}
	if reason := r.unusable[agent]; reason != "" {
		return new(work.deferred(agent, reason, nil))
	}
	for _, c := range r.cooling {
		if c.Agent == agent {
			return new(work.deferred(agent, events.ReasonCooldown, new(events.At(c.Until))))
		}
	}
	return nil
}

func (r *Runner) ready(agent config.Agent) bool {
	err, known := r.unready[agent.Name]
	if !known {
		err = agents.Ready(agent, r.rec.Config.Lang)
		r.unready[agent.Name] = err
	}
	return err == nil
}

// Admit is [Runner.PickAgent] for work that may draw on the day's allowance. An agent whose allowance
// is spent is held back like one that cools down, so one on another account takes over.
func (r *Runner) Admit(ctx context.Context, t *Turn) (config.Agent, *events.Deferred) {
	for {
		agent, held := r.PickAgent(t)
		if agent.Name == "" || r.allow(ctx, t, agent) {
			return agent, held
		}
		midnight := calendar.TimeOfDay(0).After(r.rec.Now(), r.rec.Config.Zone)
		t.spent[agent.Account] = new(t.Work.deferred(agent.Name, events.ReasonBudget, new(events.At(midnight))))
	}
}

// allow takes a call from the allowance of an agent's account, once for the whole turn.
func (r *Runner) allow(ctx context.Context, t *Turn, agent config.Agent) bool {
	if t.Work.Origin != events.OriginUnattended || t.claimed[agent.Account] || t.Work.Fault != nil || agent.API() || !r.ready(agent) {
		return true
	}
	day := r.rec.Day(0)
	read := func() budget.Allowance {
		allowance, alone := r.rec.Allowance(ctx, day, agent.Account)
		if agent.Account != "" {
			r.stand(ctx, alone)
		}
		return allowance
	}
	if left := read().Remaining > 0; !left || r.Dry {
		return left
	}
	filer := workspace.Recorder{Workspace: r.rec.Workspace, NightName: day, Run: r.rec.Run}
	id := filer.Record(events.Claim{Item: t.Work.ID, Cap: r.rec.Config.Delegate.PerDay, Account: agent.Account}).ID
	t.claimed[agent.Account] = read().Granted(id)
	return t.claimed[agent.Account]
}

// Defer ends a turn that is held back, and returns how it stands. What a program did
// with it stands, but for a limit that another agent's ends before.
func (r *Runner) Defer(t *Turn, held events.Deferred) Outcome {
	t.agents = nil
	if last := t.Last; last != nil {
		limited := last.Reason == events.ReasonLimit
		if limited && (held.Until == nil || !held.Until.Before(last.Until.Time)) || !limited && (t.triedProgram || held.Until == nil) {
			return *last
		}
	}
	r.rec.Record(held)
	exit := events.Exit{Source: held.Source, Item: held.Item, Agent: held.Agent, Status: events.StatusDeferred, Reason: held.Reason, Kind: held.Kind}
	return Outcome{Exit: exit, Until: held.Until}
}
