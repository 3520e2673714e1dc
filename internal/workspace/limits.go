package workspace

import (
	"context"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store"
	"nightledger.example/ledger/projectors/budget"
	"nightledger.example/ledger/projectors/cooldown"
)

// Cooldowns folds every night whose limits may still hold, those dated after now too. The cutOff is set if
// other hosts' limits would count, and cannot be read.
func (w *Workspace) Cooldowns(ctx context.Context) (fold *cooldown.Cooldowns, cutOff *events.CutOff) {
	fold = new(cooldown.Cooldowns)
	// The recent dates are all listed, for a night that has only a clearing and no journal.
	nights := w.NightsSince(ctx, w.Day(2), events.TypeDeferred)
	for offset := -unsettledDays; offset < 2; offset++ {
		nights = append(nights, w.Day(offset))
	}
	// This goes first, because it waits for an election to end.
	cutOff = w.OthersLimits(ctx, fold, w.Day(-cooldown.Days))
	for _, e := range w.settledLimits(ctx) {
		fold.Apply(e)
	}
	w.Survey(ctx, fold, nights, cooldown.Types()...)
	return fold, cutOff
}

// Cooling returns the agents that cool down now.
func (w *Workspace) Cooling(ctx context.Context) []cooldown.Cooldown {
	fold, _ := w.Cooldowns(ctx)
	return fold.Active(w.Now())
}

// OthersLimits gives a fold the limits that other hosts have met or cleared, from a night on,
// on the accounts that this one shares. It returns why it could not.
func (w *Workspace) OthersLimits(ctx context.Context, fold *cooldown.Cooldowns, since string) *events.CutOff {
	if !w.Log.Shared() || len(w.Config.Accounts()) == 0 {
		return nil
	}
	for _, t := range cooldown.Types() {
		all, err := w.Log.AcrossSince(ctx, since, t)
		if err != nil {
			return new(store.CutOff(err))
		}
		for _, e := range w.Decisive(all) {
			limit, isLimit := e.Data.(events.Deferred)
			if !isLimit || limit.Account != "" && limit.Account == w.Config.Agents[limit.Agent].Account {
				fold.Apply(e)
			}
		}
	}
	return nil
}

// NightsSince lists this host's nights from a date on. It may leave out those that have
// no event of a type.
func (w *Workspace) NightsSince(ctx context.Context, first string, with events.Type) []string {
	nights := w.Log.Nights(ctx, w.Config.Host, with)
	from, _ := slices.BinarySearch(nights, first)
	return nights[from:]
}

// Allowance returns a day's allowance of unattended calls for an account, or with "" for the host. It
// reads in log order, which decides between claims. The cutOff is as for [Workspace.Cooldowns].
func (w *Workspace) Allowance(ctx context.Context, day, account string) (_ budget.Allowance, cutOff *events.CutOff) {
	if w.Log.Shared() && account != "" {
		claims, err := w.Log.Across(ctx, day, events.TypeClaim)
		if err == nil {
			return budget.Fold(w.Decisive(claims), day, account, w.Config.Delegate.PerDay), nil
		}
		cutOff = new(store.CutOff(err))
	}
	return budget.Fold(w.Decisive(w.Log.Skim(ctx, w.Config.Host, day, events.TypeClaim)), day, account, w.Config.Delegate.PerDay), cutOff
}

// Today returns the allowance that a delegation would draw on first.
func (w *Workspace) Today(ctx context.Context) budget.Allowance {
	allowance, _ := w.Allowance(ctx, w.Day(0), w.Config.FirstAccount())
	return allowance
}
