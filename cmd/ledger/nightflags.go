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
	"nightledger.example/ledger/internal/text"
)

// nightFlags are the flags that run and plan share.
type nightFlags struct {
	app.BatchOptions
	json bool
}

// override adds a flag that is parsed like its setting, and replaces that setting.
func override[T any](f *nightFlags, cmd *cobra.Command, name string, parse func(string) (T, error), set func(*config.Night, T)) {
	cmd.Flags().Func(name, "", func(typed string) error {
		value, err := parse(typed)
		f.Overrides = append(f.Overrides, func(night *config.Night) { set(night, value) })
		return err
	})
}

func parseMinutes(typed string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(typed, 64); err != nil {
		return 0, text.F("write a number of minutes, such as 35", "何分かを、35 のように数で書いてください")
	}
	return config.ParseDuration(typed + "m")
}

func (f *nightFlags) register(cmd *cobra.Command) {
	setCount := func(n *config.Night, count int) { n.Count = count }
	setTimeout := func(n *config.Night, d time.Duration) { n.Timeout = d }
	override(f, cmd, "todo", func(path string) (string, error) { return filepath.Abs(home.Tilde(path)) }, func(n *config.Night, path string) { n.Todo = path })
	override(f, cmd, "count", config.ParseCount, setCount)
	override(f, cmd, "max", config.ParseCount, setCount)
	override(f, cmd, "timeout", config.ParseDuration, setTimeout)
	override(f, cmd, "timeout-min", parseMinutes, setTimeout)
	override(f, cmd, "min-slot", config.ParseDuration, func(n *config.Night, d time.Duration) { n.MinSlot = d })
	override(f, cmd, "deadline", calendar.ParseTimeOfDay, func(n *config.Night, t calendar.TimeOfDay) { n.Deadline = t })
	cmd.Flags().StringVar(&f.Only, "only", "", "")
	cmd.Flags().BoolVar(&f.Redo, "redo", false, "")
	cmd.Flags().BoolVar(&f.Scheduled, "scheduled", false, "")
	cmd.Flags().BoolVar(&f.json, "json", false, "")
	cmd.Flags().SortFlags = false
}
