package help

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nightledger.example/ledger/internal/text"
)

// The help, the man pages and docs/commands.md are all generated with the functions in this file.

// ExitCodes lists the exit codes with their meanings.
var ExitCodes = [][2]string{
	{"0", "Done. For `run`: the batch ended or was cut, whatever its items did. For `verify`: any verdict, with broken settings too. For `dispatch`: whatever its tasks did"},
	{"1", "Failed. For `run`: an abort or an interruption. For `audit`: events are lost, a line was edited, or a copy cannot be healed. " +
		"For `project notify` and `project forges`: something is still owed. For `doctor`, `rehearse` and `deploy status`: a problem"},
	{"2", "A bad flag or argument, bad settings, or a bad schedule. For `schedule guard`: the call is refused"},
	{"75", "For `delegate`: the work is deferred. For `schedule`: the change waits for approval"},
	{"other", "`exec` exits with its job's code"},
}

// Subcommands returns a command's subcommands, except the hidden ones.
func Subcommands(cmd *cobra.Command) []*cobra.Command {
	return slices.DeleteFunc(slices.Clone(cmd.Commands()), func(c *cobra.Command) bool { return c.Hidden })
}

// Family returns a command and all visible commands below it, parents first.
func Family(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, sub := range Subcommands(cmd) {
		all = append(all, Family(sub)...)
	}
	return all
}

// Group is the commands for one part of the user's day.
type Group struct {
	Title    string
	Commands []*cobra.Command
}

// Groups sorts the root's commands by their GroupID.
func Groups(root *cobra.Command, lang text.Lang) (all []Group) {
	for _, group := range groupTitles {
		commands := slices.DeleteFunc(Subcommands(root), func(c *cobra.Command) bool { return c.GroupID != group.id })
		all = append(all, Group{group.title.in(lang), commands})
	}
	return all
}

func namesOf(commands []*cobra.Command) (names []string) {
	for _, cmd := range commands {
		names = append(names, cmd.Name())
	}
	return names
}

// Path is a command's path without the program.
func Path(cmd *cobra.Command) string {
	_, path, _ := strings.Cut(cmd.CommandPath(), " ")
	return path
}

// Synopsis returns a command's usage line.
func Synopsis(cmd *cobra.Command) string {
	line := cmd.CommandPath() + strings.TrimPrefix(cmd.Use, cmd.Name())
	if !cmd.HasParent() {
		line += " COMMAND"
	} else if cmd.HasAvailableSubCommands() {
		line += " [COMMAND]"
	}
	if len(Options(cmd, text.English)) > 0 && !strings.Contains(line, "[flags]") {
		line += " [flags]"
	}
	return line
}

// Summary says in one line what a command does.
func Summary(cmd *cobra.Command, lang text.Lang) string { return pageOf(cmd).summary.in(lang) }

// Paragraph is prose on one line, or else lines that are laid out by hand.
type Paragraph struct {
	Prose   string
	Literal []string
}

// Description returns the paragraphs at the top of a command's page.
func Description(cmd *cobra.Command, lang text.Lang) (all []Paragraph) {
	about := cmp.Or(pageOf(cmd).about.in(lang), lang.F("%s.", "%s。", Summary(cmd, lang)))
	for block := range strings.SplitSeq(text.Respell(about), "\n\n") {
		if indented, ok := strings.CutPrefix(block, "  "); ok {
			all = append(all, Paragraph{Literal: strings.Split(indented, "\n  ")})
		} else {
			all = append(all, Paragraph{Prose: block})
		}
	}
	return all
}

// Examples returns a command's examples, one for each line.
func Examples(cmd *cobra.Command, lang text.Lang) []string {
	return strings.FieldsFunc(text.Respell(pageOf(cmd).examples.in(lang)), func(r rune) bool { return r == '\n' })
}

// Option is a flag as it is typed, and what it does.
type Option struct{ Form, Usage string }

// Options returns a command's flags. Those that every command takes are only the root's.
func Options(cmd *cobra.Command, lang text.Lang) (all []Option) {
	add := func(f *pflag.Flag) {
		if f.Hidden || f.Name == "help" || cmd.HasParent() && cmd.Root().PersistentFlags().Lookup(f.Name) == f {
			return
		}
		value, usage := describeFlag(cmd, f)
		option := Option{strings.TrimSpace("--" + f.Name + " " + value), text.Respell(usage.in(lang))}
		if f.Shorthand != "" {
			option.Form = "-" + f.Shorthand + ", " + option.Form
		}
		if !slices.Contains([]string{"", "0", "0s", "false", "[]"}, f.DefValue) {
			option.Usage += lang.F(" (default %s)", "（既定は %s）", f.DefValue)
		}
		all = append(all, option)
	}
	cmd.LocalFlags().VisitAll(add)
	cmd.InheritedFlags().VisitAll(add)
	return all
}

// describeFlag returns the name of a flag's value, and its description without the backquotes.
func describeFlag(cmd *cobra.Command, f *pflag.Flag) (value string, usage phrase) {
	usage = usageOf(cmd, f)
	value, usage.english = pflag.UnquoteUsage(&pflag.Flag{Usage: usage.english, Value: f.Value})
	return strings.ToUpper(value), usage
}
