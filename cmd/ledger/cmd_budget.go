package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/budget"
	"nightledger.example/ledger/projectors/cooldown"
)

// limits is what `budget --json` prints.
type limits struct {
	budget.Allowance
	// Others are the allowances that a delegation draws on when it goes to a later agent.
	Others    []budget.Allowance  `json:"others"`
	Cooldowns []cooldown.Cooldown `json:"cooldowns"`
	// CutOff is set if what hosts share could be read only from this one's journal.
	CutOff *events.CutOff `json:"cut_off,omitempty"`
}

func (c *cli) budgetCommand() *cobra.Command {
	var asJSON bool
	var agent string
	cmd := &cobra.Command{
		Use:     "budget",
		Short:   "Show today's allowance of unattended calls, and the cooldowns",
		Example: "  ledger budget\n  ledger budget --clear codex",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if w := c.openQuietly(); !cmd.Flags().Changed("clear") {
				w.Log.Glance(w.Config.Host)
			} else if err := c.clearCooldown(cmd.Context(), agent); err != nil {
				return err
			}
			return c.budget(cmd.Context(), asJSON)
		},
	}
	cmd.Flags().StringVar(&agent, "clear", "", "end the cooldown of an `agent`, as after buying more usage")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (c *cli) budget(ctx context.Context, asJSON bool) error {
	w := c.open()
	fold, alone := w.Cooldowns(ctx)
	l := limits{w.Today(ctx), []budget.Allowance{}, fold.Active(w.Now()), alone}
	shown := []string{l.Account}
	for _, name := range w.Config.Delegate.Agents {
		if agent := w.Config.Agents[name]; !agent.API() && !slices.Contains(shown, agent.Account) {
			other, _ := w.Allowance(ctx, l.Day, agent.Account)
			shown, l.Others = append(shown, agent.Account), append(l.Others, other)
		}
	}
	if alone != nil {
		alone.Detail = w.Masker.Text(alone.Detail)
		c.warn(words(w).Event(events.Event{Data: *alone}))
	}
	if asJSON {
		return writeJSON(c.out, l)
	}
	say := words(w)
	var rows [][]string
	for _, day := range append([]budget.Allowance{l.Allowance}, l.Others...) {
		line := say.F("%d of %d unattended calls used on %s, %d left", "%[3]s は %[2]d 回中 %[1]d 回使用、残り %[4]d 回", day.Used, day.Cap, day.Day, day.Remaining)
		if day.Account != "" {
			line += say.F(" (account %s)", "（アカウント %s）", text.Line(day.Account))
		}
		rows = append(rows, []string{say.F("Allowance", "無人実行の枠"), line})
	}
	if rows = append(rows, cooldownRows(w, l.Cooldowns)...); len(l.Cooldowns) == 0 {
		rows = append(rows, []string{say.F("Cooldown", "休止中"), say.F("none", "なし")})
	}
	c.out.Print(term.Table(rows)...)
	return nil
}

func cooldownRows(w *workspace.Workspace, cooldowns []cooldown.Cooldown) (rows [][]string) {
	say := words(w)
	for _, c := range cooldowns {
		rows = append(rows, []string{say.F("Cooldown", "休止中"),
			say.F("%s until %s (in %s)", "%s は %s まで（あと%s）", text.Line(c.Agent), c.Until.Format("2006-01-02 15:04"), say.Duration(c.Until.Sub(w.Now())))})
	}
	return rows
}

func (c *cli) clearCooldown(ctx context.Context, typed string) error {
	w := c.openQuietly()
	// An agent that is gone from the settings may still cool down.
	agent, unknown := w.Config.Agent(typed)
	if unknown != nil {
		agent.Name = typed
	}
	fold, alone := w.Cooldowns(ctx)
	cleared := fold.Clear(agent.Name, w.Now())
	switch {
	case len(cleared.Limits) == 0 && unknown != nil:
		return usagef("--clear: %w", unknown)
	case len(cleared.Limits) == 0 && alone != nil:
		return errors.New(w.Masker.Text(words(w).CutOff(*alone)))
	case len(cleared.Limits) == 0:
		c.warn(words(w).F("%s is not cooling down", "%s は休止していません", agent.Name))
		return nil
	}
	e := w.Recorder(w.Tonight()).Event(cleared)
	if err := w.Log.Append(e); err != nil {
		return home.Unwritable(err)
	}
	c.warn(words(w).Event(e))
	refreshViews(ctx, w)
	return nil
}
