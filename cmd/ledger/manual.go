package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nightledger.example/ledger/internal/text"
)

// The help, the man pages and docs/commands.md are all generated with the functions in this file.

// exitCodes lists the exit codes with their meanings.
var exitCodes = [][2]string{
	{"0", "Done. For `run`: the batch ended or was cut, whatever its items did. For `verify`: any verdict, with broken settings too. For `dispatch`: whatever its tasks did"},
	{"1", "Failed. For `run`: an abort or an interruption. For `audit`: events are lost, a line was edited, or a copy cannot be healed. " +
		"For `project notify` and `project forges`: something is still owed. For `doctor`, `rehearse` and `deploy status`: a problem"},
	{"2", "A bad flag or argument, bad settings, or a bad schedule. For `schedule guard`: the call is refused"},
	{"75", "For `delegate`: the work is deferred. For `schedule`: the change waits for approval"},
	{"other", "`exec` exits with its job's code"},
}

// subcommands returns a command's subcommands, except the hidden ones.
func subcommands(cmd *cobra.Command) []*cobra.Command {
	return slices.DeleteFunc(slices.Clone(cmd.Commands()), func(c *cobra.Command) bool { return c.Hidden })
}

// family returns a command and all visible commands below it, parents first.
func family(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, sub := range subcommands(cmd) {
		all = append(all, family(sub)...)
	}
	return all
}

// inGroup returns the root's commands that belong to a group.
func inGroup(root *cobra.Command, group *cobra.Group) []*cobra.Command {
	return slices.DeleteFunc(subcommands(root), func(c *cobra.Command) bool { return c.GroupID != group.ID })
}

// shortPath is a command's path without the program.
func shortPath(cmd *cobra.Command) string {
	_, path, _ := strings.Cut(cmd.CommandPath(), " ")
	return path
}

// synopsis returns a command's usage line.
func synopsis(cmd *cobra.Command) string {
	line := cmd.CommandPath() + strings.TrimPrefix(cmd.Use, cmd.Name())
	if !cmd.HasParent() {
		line += " COMMAND"
	} else if cmd.HasAvailableSubCommands() {
		line += " [COMMAND]"
	}
	if len(options(cmd)) > 0 && !strings.Contains(line, "[flags]") {
		line += " [flags]"
	}
	return line
}

// paragraph is prose on one line, or else lines that are laid out by hand.
type paragraph struct {
	prose   string
	literal []string
}

// description splits a command's text at its empty lines. Indented lines keep their layout.
func description(cmd *cobra.Command) (all []paragraph) {
	for block := range strings.SplitSeq(text.Respell(cmp.Or(cmd.Long, cmd.Short+".")), "\n\n") {
		if strings.HasPrefix(block, "  ") {
			all = append(all, paragraph{literal: unindented(block)})
		} else {
			all = append(all, paragraph{prose: strings.ReplaceAll(block, "\n", " ")})
		}
	}
	return all
}

func examples(cmd *cobra.Command) []string { return unindented(text.Respell(cmd.Example)) }

func unindented(block string) (lines []string) {
	for line := range strings.Lines(block) {
		lines = append(lines, strings.TrimPrefix(strings.TrimSuffix(line, "\n"), "  "))
	}
	return lines
}

// option is a flag as it is typed, and what it does.
type option struct{ form, usage string }

// options returns a command's flags. Those that every command takes are only the root's.
func options(cmd *cobra.Command) (all []option) {
	add := func(flag *pflag.Flag) {
		if flag.Hidden || flag.Name == "help" || cmd.HasParent() && cmd.Root().PersistentFlags().Lookup(flag.Name) == flag {
			return
		}
		value, usage := pflag.UnquoteUsage(flag)
		form := strings.TrimSpace("--" + flag.Name + " " + strings.ToUpper(value))
		if flag.Shorthand != "" {
			form = "-" + flag.Shorthand + ", " + form
		}
		if !slices.Contains([]string{"", "0", "0s", "false", "[]"}, flag.DefValue) {
			usage += " (default " + flag.DefValue + ")"
		}
		all = append(all, option{form, text.Respell(usage)})
	}
	cmd.LocalFlags().VisitAll(add)
	cmd.InheritedFlags().VisitAll(add)
	return all
}
