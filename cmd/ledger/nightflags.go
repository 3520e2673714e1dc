package main

import (
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
)

// nightFlags are the flags that run and plan share.
type nightFlags struct {
	app.BatchOptions
	json bool
}

// override adds a flag that is parsed like its setting, and replaces that setting.
func override[T any](f *nightFlags, cmd *cobra.Command, name, usage string, parse func(string) (T, error), set func(*config.Night, T)) {
	cmd.Flags().Func(name, usage, func(typed string) error {
		value, err := parse(typed)
		f.Overrides = append(f.Overrides, func(night *config.Night) { set(night, value) })
		return err
	})
}

func parseMinutes(typed string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(typed, 64); err != nil {
		return 0, usagef("write a number of minutes, such as 35")
	}
	return config.ParseDuration(typed + "m")
}

func (f *nightFlags) register(cmd *cobra.Command) {
	setCount := func(n *config.Night, count int) { n.Count = count }
	setTimeout := func(n *config.Night, d time.Duration) { n.Timeout = d }
	override(f, cmd, "todo", "the TODO `file` (night.todo)",
		func(path string) (string, error) { return filepath.Abs(home.Tilde(path)) }, func(n *config.Night, path string) { n.Todo = path })
	override(f, cmd, "count", "run at most `N` items, or all (night.count)", config.ParseCount, setCount)
	override(f, cmd, "max", "the same as --count `N`", config.ParseCount, setCount)
	override(f, cmd, "timeout", "awake `time` for each item, such as 90s (night.timeout)", config.ParseDuration, setTimeout)
	override(f, cmd, "timeout-min", "the same, in `minutes`", parseMinutes, setTimeout)
	override(f, cmd, "min-slot", "start no item with less `time` left (night.min_slot)",
		config.ParseDuration, func(n *config.Night, d time.Duration) { n.MinSlot = d })
	override(f, cmd, "deadline", "end by this `HH:MM` (night.deadline)",
		calendar.ParseTimeOfDay, func(n *config.Night, t calendar.TimeOfDay) { n.Deadline = t })
	cmd.Flags().StringVar(&f.Only, "only", "", "run this `item` alone, finished or not; give the start of its id or title")
	cmd.Flags().BoolVar(&f.Redo, "redo", false, "also run the items that have succeeded before")
	cmd.Flags().BoolVar(&f.Scheduled, "scheduled", false, "a scheduler started this, for the latest night.start")
	cmd.Flags().BoolVar(&f.json, "json", false, "print the result as JSON")
	cmd.Flags().SortFlags = false
}
