package main

import (
	"cmp"
	"context"
	"embed"
	"os"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
)

//go:embed samples
var samples embed.FS

func (c *cli) initCommand() *cobra.Command {
	var noNight bool
	cmd := &cobra.Command{
		Use:  "init",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.initHome(cmd.Context(), noNight) },
	}
	cmd.Flags().BoolVar(&noNight, "no-night", false, "")
	return cmd
}

func (c *cli) initHome(ctx context.Context, noNight bool) error {
	w := c.open()
	dir, _ := os.Getwd()
	result, err := app.Init(ctx, w, app.InitOptions{Samples: samples, NoNight: noNight, Dir: dir})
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
	if p := result.Proposal; p != nil {
		rows = append(rows, []string{"", ""})
		for _, row := range [][]string{{"workdir", p.Workdir}, {"land", "true"}, {"base", p.Base}, {"worktree_setup", p.WorktreeSetup}} {
			if row[1] != "" {
				rows = append(rows, []string{row[0], text.Line(row[1])})
			}
		}
		rows = append(rows, []string{"check", cmp.Or(p.Check, say.F("none was found; set night.check to the command that runs your tests", "見つかりません。night.check にテストのコマンドを設定してください"))})
		next = say.F(
			"Next: write your tasks in todo.md, and check them with `ledger plan`. After a night,\n`ledger review` takes the work. Add a [[notify]] channel in ledger.toml to be told.",
			"次は、todo.md にタスクを書いて、`ledger plan` で確認してください。朝は `ledger review` で\n取り込みます。通知を受け取るには、ledger.toml に [[notify]] を設定します。")
	}
	if noNight {
		next = say.F(
			"Next: set a [[notify]] channel in ledger.toml, add your tasks with `ledger schedule add`,\nand run `ledger deploy install`.",
			"次は、ledger.toml に通知先 [[notify]] を設定し、`ledger schedule add` でタスクを追加して、\n`ledger deploy install` を実行してください。")
	}
	c.out.Print(append(term.Table(rows), "", next)...)
	return nil
}
