package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
)

func (c *cli) logsCommand() *cobra.Command {
	var night string
	cmd := &cobra.Command{
		Use:   "logs [ITEM]",
		Short: "Show what an agent printed, by default the latest",
		Long: "Show what an agent, and then its check, printed in an item's latest attempt.\n\n" +
			"ITEM is an item's id, or words from its title. \"prepare\" shows the prepare steps.",
		Example: "  ledger logs\n  ledger logs \"search box\" --night 2026-01-31",
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.logs(cmd.Context(), strings.Join(args, " "), night)
		},
	}
	cmd.Flags().StringVar(&night, "night", "", "look only in the night of this `date`")
	return cmd
}

func (c *cli) logs(ctx context.Context, item, night string) error {
	w := c.open()
	say := words(w)
	night, err := nightArg(w, night)
	if err != nil {
		return err
	}
	nights := []string{night}
	if night == "" {
		nights = latestFirst(w, w.Log.Nights(ctx, w.Config.Host, ""))
	}
	for _, night := range nights {
		all := w.Log.Night(ctx, w.Config.Host, night)
		for _, e := range slices.Backward(all) {
			if boot, ok := e.Data.(events.Boot); ok && item == "prepare" && boot.Phase == events.PhaseStart && c.printOutput(w, night, e.Run) {
				return nil
			}
		}
		if spawn := findSpawn(all, item); spawn != nil {
			c.errOut.Print(c.errOut.Paint(term.Dim, text.Line(night+"  "+cmp.Or(spawn.Title, spawn.Item)+"  ("+spawn.Agent+")")))
			if !c.printOutput(w, night, spawn.Attempt) {
				c.warn(say.F("it has printed nothing (output is kept for retention.days)", "出力はありません（出力の保存期間は retention.days です）"))
			}
			return nil
		}
	}
	if item == "" {
		return errors.New(say.F("no agent has run yet; `ledger status` says why", "まだエージェントを実行していません。`ledger status` で状況を確認できます"))
	}
	return errors.New(say.F("no item that ran matches %q; `ledger replay` lists a night's items", "%q に一致する実行済みの項目がありません。`ledger replay` で一覧を確認できます", item))
}

// latestFirst puts the nights of a rehearsal in the future behind all the others.
func latestFirst(w *workspace.Workspace, nights []string) []string {
	future, found := slices.BinarySearch(nights, w.Tonight())
	if found {
		future++
	}
	ordered := slices.Concat(nights[future:], nights[:future])
	slices.Reverse(ordered)
	return ordered
}

// findSpawn returns the latest attempt at an item. An exact name beats a part of one.
func findSpawn(all []events.Event, item string) (partly *events.Spawn) {
	item = text.Fold(item)
	for _, e := range slices.Backward(all) {
		spawn, ok := e.Data.(events.Spawn)
		switch title := text.Fold(spawn.Title); {
		case !ok:
		case item == "" || item == text.Fold(spawn.Item) || item == text.Fold(spawn.Attempt) || item == title:
			return &spawn
		case partly == nil && (strings.Contains(title, item) || len(item) >= 4 && strings.HasPrefix(spawn.Item, item)):
			partly = &spawn
		}
	}
	return partly
}

// printOutput prints a night's output files that are named after an attempt or a run.
func (c *cli) printOutput(w *workspace.Workspace, night, id string) (found bool) {
	const whole = 8 << 20 // More than is kept of a stream.
	streams := w.Output(night).Read(id, whole)
	for _, stream := range streams {
		c.out.Print(c.out.Paint(term.Dim, "── "+stream.Name+" ──"), stream.Text)
	}
	return len(streams) > 0
}
