package help

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/text"
)

// Columns is the width of the help.
const Columns = 80

// Screen returns the lines of a command's --help.
func Screen(cmd *cobra.Command, lang text.Lang) (lines []string) {
	for _, p := range Description(cmd, lang) {
		lines = slices.Concat(lines, indented(p.Literal), text.Wrap(p.Prose, Columns), []string{""})
	}
	lines = append(lines, definitionList([][2]string{{lang.F("Usage:", "使い方:"), Synopsis(cmd)}}, 1)...)
	section := func(title string, body []string) {
		if len(body) > 0 {
			lines = slices.Concat(lines, []string{"", title}, body)
		}
	}
	if cmd.HasParent() {
		section(lang.F("Commands:", "コマンド:"), summaries(Subcommands(cmd), lang))
		section(lang.F("Flags:", "オプション:"), flagList(cmd, lang))
	} else {
		lines = slices.Concat(lines, []string{""}, overview(cmd, lang))
	}
	section(lang.F("Examples:", "例:"), indented(Examples(cmd, lang)))
	if !cmd.HasParent() {
		lines = append(lines, "", lang.F("`ledger help COMMAND` explains one; `ledger help --all` sums up each.",
			"詳しくは `ledger help COMMAND`、概要の一覧は `ledger help --all` へ。"))
	}
	return lines
}

// overview gives each group one row, as there are more commands than a screen has lines.
func overview(root *cobra.Command, lang text.Lang) []string {
	var rows [][2]string
	for _, group := range Groups(root, lang) {
		rows = append(rows, [2]string{group.Title + ":", strings.Join(namesOf(group.Commands), ", ")})
	}
	var flags []string
	for _, o := range Options(root, lang) {
		flags = append(flags, o.Form)
	}
	return definitionList(append(rows, [2]string{lang.F("Flags:", "オプション:"), strings.Join(flags, ", ")}), 2)
}

// AllSummaries returns the lines of `help --all`.
func AllSummaries(root *cobra.Command, lang text.Lang) (lines []string) {
	for _, group := range Groups(root, lang) {
		lines = slices.Concat(lines, []string{"", group.Title + ":"}, summaries(group.Commands, lang))
	}
	return lines[1:]
}

func summaries(commands []*cobra.Command, lang text.Lang) []string {
	var rows [][2]string
	for _, cmd := range commands {
		rows = append(rows, [2]string{"  " + cmd.Name(), Summary(cmd, lang)})
	}
	return definitionList(rows, 2)
}

func flagList(cmd *cobra.Command, lang text.Lang) []string {
	var rows [][2]string
	for _, o := range append(Options(cmd, lang), Options(cmd.Root(), lang)...) {
		if o.Form != "--version" {
			rows = append(rows, [2]string{"  " + o.Form, o.Usage})
		}
	}
	return definitionList(rows, 2)
}

// definitionList aligns terms, and wraps the description of each beside it, after a gap.
func definitionList(rows [][2]string, gap int) (lines []string) {
	width := 0
	for _, row := range rows {
		width = max(width, text.Width(row[0])+gap)
	}
	for _, row := range rows {
		term := row[0]
		for _, line := range text.Wrap(row[1], Columns-width) {
			lines = append(lines, text.Pad(term, width)+line)
			term = ""
		}
	}
	return lines
}

func indented(lines []string) (all []string) {
	for _, line := range lines {
		all = append(all, "  "+line)
	}
	return all
}
