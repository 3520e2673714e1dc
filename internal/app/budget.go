package app

import (
	"context"
	"errors"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/budget"
	"nightledger.example/ledger/projectors/cooldown"
)

// Limits is the result of [Budget].
type Limits struct {
	budget.Allowance
	// Others are the allowances that a delegation draws on when it goes to a later agent.
	Others    []budget.Allowance  `json:"others"`
	Cooldowns []cooldown.Cooldown `json:"cooldowns"`
	// CutOff is set if the cluster could not be read, so the figures come from this host's journal.
	CutOff *events.CutOff `json:"cut_off,omitempty"`
}

// Budget returns today's allowances of unattended calls, and the cooldowns.
func Budget(ctx context.Context, w *workspace.Workspace) Limits {
	fold, cutOff := w.Cooldowns(ctx)
	limits := Limits{w.Today(ctx), []budget.Allowance{}, fold.Active(w.Now()), cutOff}
	accounts := []string{limits.Account}
	for _, name := range w.Config.Delegate.Agents {
		if agent := w.Config.Agents[name]; !agent.API() && !slices.Contains(accounts, agent.Account) {
			other, _ := w.Allowance(ctx, limits.Day, agent.Account)
			accounts = append(accounts, agent.Account)
			limits.Others = append(limits.Others, other)
		}
	}
	if cutOff != nil {
		cutOff.Detail = w.Masker.Text(cutOff.Detail)
	}
	return limits
}

// ClearCooldown ends an agent's cooldown, and returns a message that says what it did.
func ClearCooldown(ctx context.Context, w *workspace.Workspace, typed string) (message string, err error) {
	// An agent that is gone from the settings may still cool down.
	agent, unknown := w.Config.Agent(typed)
	if unknown != nil {
		agent.Name = typed
	}
	fold, cutOff := w.Cooldowns(ctx)
	cleared := fold.Clear(agent.Name, w.Now())
	switch {
	case len(cleared.Limits) == 0 && unknown != nil:
		return "", Usagef("--clear: %w", unknown)
	case len(cleared.Limits) == 0 && cutOff != nil:
		return "", errors.New(w.Masker.Text(words(w).CutOff(*cutOff)))
	case len(cleared.Limits) == 0:
		return words(w).F("%s is not cooling down", "%s は休止していません", agent.Name), nil
	}
	e, err := recordNow(w, cleared)
	if err != nil {
		return "", err
	}
	refreshLimitViews(ctx, w)
	return words(w).Event(e), nil
}
