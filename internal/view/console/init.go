package console

import (
	"cmp"
	"slices"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/notifier/wording"
)

// Initialized renders the files that `ledger init` wrote, what it found, and the next commands.
func Initialized(say wording.Words, result app.Initialized, noNight bool) []string {
	var rows [][]string
	for _, file := range result.Files {
		outcome := say.F("wrote", "作成")
		if file.Kept {
			outcome = say.F("kept", "既存のまま")
		}
		rows = append(rows, []string{outcome, file.Path})
	}
	p := result.Proposal
	switch {
	case noNight:
		return append(term.Table(rows), "", say.F(
			"Next: set a [[notify]] channel in ledger.toml, add your tasks with `ledger schedule add`,\nand run `ledger deploy install`.",
			"次は、ledger.toml に通知先 [[notify]] を設定し、`ledger schedule add` でタスクを追加して、\n`ledger deploy install` を実行してください。"))
	case result.Files[0].Kept:
		return append(term.Table(rows), "", say.F("Next: see what would run with `ledger plan`.", "次は、`ledger plan` で実行する内容を確認してください。"))
	case p == nil:
		return append(term.Table(rows), "", say.F(
			"Next: set night.workdir and a [[notify]] channel in ledger.toml, write your tasks\nin todo.md, and check them with `ledger plan`.",
			"次は、ledger.toml に night.workdir と通知先 [[notify]] を設定し、todo.md にタスクを書いて、\n`ledger plan` で確認してください。"))
	}
	rows = append(rows, []string{"", ""})
	for _, row := range [][]string{{"workdir", p.Workdir}, {"agents", p.Agent}, {"land", "true"}, {"base", p.Base}, {"worktree_setup", p.WorktreeSetup}} {
		if row[1] != "" {
			rows = append(rows, []string{row[0], text.Line(row[1])})
		}
	}
	rows = append(rows, []string{"check", cmp.Or(p.Check, say.F("none; set night.check to the command that runs your tests", "なし。night.check にテストのコマンドを設定してください"))})
	return slices.Concat(term.Table(rows), []string{"", say.F("Next:", "次の操作:")}, term.Table([][]string{
		{"  " + text.Command() + ` add "TASK"`, say.F("queue an item, or write it in todo.md", "作業を頼む（todo.md に書いても同じです）")},
		{"  " + text.Command() + " run", say.F("work on it now, on a branch", "いますぐ、専用のブランチで実行する")},
		{"  " + text.Command() + " review", say.F("read the change, and accept it", "変更を確かめて取り込む")},
	}))
}
