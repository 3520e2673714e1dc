package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/text"
)

const helpColumns = 80

// addHelp replaces cobra's help, and puts the command in the last group.
func (c *cli) addHelp(root *cobra.Command) {
	var all bool
	help := &cobra.Command{
		Use:              "help [COMMAND…]",
		Short:            "Explain a command, or with --all say what each one does",
		Example:          "  ledger help schedule add\n  ledger help --all",
		GroupID:          root.Groups()[len(root.Groups())-1].ID,
		PersistentPreRun: c.withoutHome,
		RunE: func(_ *cobra.Command, args []string) error {
			switch cmd, rest, _ := root.Find(args); {
			case len(rest) > 0 && cmd.HasSubCommands():
				return noSuchCommand(cmd, rest[0])
			case all && cmd == root:
				c.out.Print(allSummaries(root)...)
			default:
				c.out.Print(helpOf(cmd)...)
			}
			return nil
		},
	}
	help.Flags().BoolVar(&all, "all", false, "list every command with its job")
	root.SetHelpCommand(help)
	root.AddCommand(help)
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) {
		if unknownCommand(cmd) == nil {
			c.out.Print(helpOf(cmd)...)
		}
	})
}

func helpOf(cmd *cobra.Command) (lines []string) {
	for _, p := range description(cmd) {
		if p.literal != nil {
			lines = append(lines, indented(p.literal)...)
		} else {
			lines = append(lines, wrapWords(p.prose, helpColumns)...)
		}
		lines = append(lines, "")
	}
	lines = append(lines, "Usage: "+synopsis(cmd))
	section := func(title string, body []string) {
		if len(body) > 0 {
			lines = slices.Concat(lines, []string{"", title}, body)
		}
	}
	if !cmd.HasParent() {
		lines = slices.Concat(lines, []string{""}, overview(cmd))
		section("Examples:", indented(examples(cmd)))
		return append(lines, "", fmt.Sprintf("`%s help COMMAND` explains one; `%[1]s help --all` sums up each.", cmd.Name()))
	}
	section("Commands:", definitionList(summariesOf(subcommands(cmd))))
	var flags [][2]string
	for _, o := range append(options(cmd), options(cmd.Root())...) {
		if o.form != "--version" {
			flags = append(flags, [2]string{"  " + o.form, o.usage})
		}
	}
	section("Flags:", definitionList(flags))
	section("Examples:", indented(examples(cmd)))
	return lines
}

// overview gives each group one line, as there are more commands than a screen has lines.
func overview(root *cobra.Command) []string {
	var rows [][2]string
	for _, group := range root.Groups() {
		rows = append(rows, [2]string{group.Title, strings.Join(namesOf(inGroup(root, group)), ", ")})
	}
	var flags []string
	for _, o := range options(root) {
		flags = append(flags, o.form)
	}
	return definitionList(append(rows, [2]string{"Flags:", strings.Join(flags, ", ")}))
}

func allSummaries(root *cobra.Command) (lines []string) {
	for _, group := range root.Groups() {
		lines = slices.Concat(lines, []string{"", group.Title}, definitionList(summariesOf(inGroup(root, group))))
	}
	return lines[1:]
}

func namesOf(commands []*cobra.Command) (names []string) {
	for _, cmd := range commands {
		names = append(names, cmd.Name())
	}
	return names
}

func summariesOf(commands []*cobra.Command) (rows [][2]string) {
	for _, cmd := range commands {
		rows = append(rows, [2]string{"  " + cmd.Name(), cmd.Short})
	}
	return rows
}

// definitionList aligns terms, and wraps the description of each beside it.
func definitionList(rows [][2]string) (lines []string) {
	width := 0
	for _, row := range rows {
		width = max(width, text.Width(row[0])+2)
	}
	for _, row := range rows {
		term := row[0]
		for _, line := range wrapWords(row[1], helpColumns-width) {
			lines = append(lines, text.Pad(term, width)+line)
			term = ""
		}
	}
	return lines
}

func wrapWords(prose string, columns int) (lines []string) {
	for word := range strings.FieldsSeq(prose) {
		if last := len(lines) - 1; last >= 0 && text.Width(lines[last]+" "+word) <= columns {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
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
