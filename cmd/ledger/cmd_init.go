package main

import (
	"embed"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/term"
)

//go:embed samples
var samples embed.FS

func (c *cli) initCommand() *cobra.Command {
	var noNight bool
	cmd := &cobra.Command{
		Use:     "init",
		Short:   "Write commented settings and a sample TODO file; never overwrites",
		Example: "  ledger init\n  ledger init --no-night",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return c.initHome(noNight) },
	}
	cmd.Flags().BoolVar(&noNight, "no-night", false, "for recurring tasks or jobs alone: turn the night batch off, and write no TODO file")
	return cmd
}

func (c *cli) initHome(noNight bool) error {
	w := c.open()
	result, err := app.Init(w, app.InitOptions{Samples: samples, NoNight: noNight})
	c.warn(result.Warnings...)
	if err != nil {
		return err
	}
	say := words(w)
	var rows [][]string
	for _, file := range result.Files {
		outcome := say.F("wrote", "作成")
		if file.Kept {
			outcome = say.F("kept", "既存のまま")
		}
		rows = append(rows, []string{outcome, file.Path})
	}
	next := say.F(
		"Next: set night.workdir and a [[notify]] channel in ledger.toml, write your tasks\nin todo.md, and check them with `ledger plan`.",
		"次は、ledger.toml に night.workdir と通知先 [[notify]] を設定し、todo.md にタスクを書いて、\n`ledger plan` で確認してください。")
	if noNight {
		next = say.F(
			"Next: set a [[notify]] channel in ledger.toml, add your tasks with `ledger schedule add`,\nand run `ledger deploy install`.",
			"次は、ledger.toml に通知先 [[notify]] を設定し、`ledger schedule add` でタスクを追加して、\n`ledger deploy install` を実行してください。")
	}
	c.out.Print(append(term.Table(rows), "", next)...)
	return nil
}
