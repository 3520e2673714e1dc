package main

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
)

// explainUsageErrors adds a fix to each of the parser's errors.
func explainUsageErrors(root *cobra.Command) {
	root.Args = cobra.NoArgs
	root.SetFlagErrorFunc(badFlag)
	for _, cmd := range family(root) {
		if check := cmd.Args; check != nil {
			cmd.Args = func(cmd *cobra.Command, args []string) error { return badArguments(cmd, args, check) }
		}
	}
}

// unknownCommand returns an error if the word after a parent is none of its commands.
func unknownCommand(cmd *cobra.Command) error {
	if args := cmd.Flags().Args(); cmd.HasSubCommands() && len(args) > 0 {
		return cmd.ValidateArgs(args)
	}
	return nil
}

func noSuchCommand(parent *cobra.Command, typed string) error {
	what := "there is no command " + strconv.Quote(strings.TrimSpace(shortPath(parent)+" "+text.Head(typed, 40)))
	var meant []string
	for _, cmd := range family(parent.Root()) {
		if cmd.Name() == typed {
			meant = append(meant, "`"+cmd.CommandPath()+"`")
		}
	}
	names := namesOf(subcommands(parent))
	if near := nearest(typed, names); meant == nil && near != "" {
		meant = []string{"`" + parent.CommandPath() + " " + near + "`"}
	}
	switch {
	case meant != nil && parent.HasParent() && !strings.HasPrefix(meant[0], "`"+parent.CommandPath()+" "):
		return usagef("%s; use one of %s. Or did you mean %s?", what, strings.Join(names, ", "), strings.Join(meant, " or "))
	case meant != nil:
		return usagef("%s; did you mean %s?", what, strings.Join(meant, " or "))
	case parent.HasParent():
		return usagef("%s; use one of %s", what, strings.Join(names, ", "))
	}
	return usagef("%s; `%s help --all` says what each one does", what, parent.Name())
}

// nearest is [text.Near], but it prefers a name with the same letters: stauts is status, not stats.
func nearest(typed string, names []string) string {
	letters := func(word string) string { return string(slices.Sorted(slices.Values([]rune(word)))) }
	if i := slices.IndexFunc(names, func(name string) bool { return letters(name) == letters(typed) }); i >= 0 {
		return names[i]
	}
	return text.Near(typed, names)
}

func badArguments(cmd *cobra.Command, args []string, check cobra.PositionalArgs) error {
	err := check(cmd, args)
	if _, explained := errors.AsType[app.UsageError](err); explained || err == nil {
		return err
	}
	taken := len(args) - 1
	for taken >= 0 && check(cmd, args[:taken]) != nil {
		taken--
	}
	_, operands, _ := strings.Cut(cmd.Use, " ")
	switch {
	case taken < 0:
		return usagef("%s needs %s, as in `%s`", shortPath(cmd), operands, examples(cmd)[0])
	case taken > 0:
		return usagef("%q is one argument too many; leave it out, or put quotes around an argument that has spaces", text.Head(args[taken], 40))
	case cmd.HasSubCommands():
		return noSuchCommand(cmd, args[0])
	case len(options(cmd)) > 0:
		return usagef("%s takes only flags (%s); put one before %q, or leave that out", shortPath(cmd), strings.Join(flagNames(cmd), ", "), text.Head(args[0], 40))
	}
	return usagef("%s takes no argument; leave out %q", shortPath(cmd), text.Head(args[0], 40))
}

// flagNames lists the flags that a command's help shows.
func flagNames(cmd *cobra.Command) (names []string) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden && flag.Name != "help" {
			names = append(names, "--"+flag.Name)
		}
	})
	return names
}

func badFlag(cmd *cobra.Command, err error) error {
	// The flag may well be right for the command that was meant.
	if unknown := unknownCommand(cmd); unknown != nil {
		return unknown
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		return noSuchFlag(cmd, unknown)
	}
	if bare, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		name := "--" + bare.GetFlag().Name
		value, usage := pflag.UnquoteUsage(bare.GetFlag())
		return usagef("%s needs a value; write %[1]s %s: %s", name, strings.ToUpper(value), usage)
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return badValue(invalid)
	}
	return usagef("%w; write a flag as --name or --name=value", err)
}

func noSuchFlag(cmd *cobra.Command, unknown *pflag.NotExistError) error {
	name, dashes := unknown.GetSpecifiedName(), "--"
	if shorts := unknown.GetSpecifiedShortnames(); shorts != "" {
		name, _, _ = strings.Cut(shorts, "=")
		dashes = "-"
	}
	what := "there is no flag " + strconv.Quote(dashes+text.Head(name, 40))
	names := flagNames(cmd)
	var bare []string
	for _, known := range append(slices.Clone(names), "--help") {
		bare = append(bare, strings.TrimPrefix(known, "--"))
	}
	switch near := nearest(name, bare); {
	case strings.Contains(name, " "):
		return usagef("%s; put -- before an argument that begins with a dash", what)
	case near != "":
		return usagef("%s; did you mean --%s?", what, near)
	case !cmd.HasParent():
		return usagef("%s; name the command first, and then its flags", what)
	}
	return usagef("%s; %s takes %s", what, shortPath(cmd), strings.Join(names, ", "))
}

func badValue(invalid *pflag.InvalidValueError) error {
	flag, typed := invalid.GetFlag(), text.Head(invalid.GetValue(), 40)
	switch kind := flag.Value.Type(); {
	case kind == "bool":
		return usagef("--%s takes no value; leave out =%s", flag.Name, typed)
	case kind == "int" && errors.Is(invalid, strconv.ErrRange):
		return usagef("--%s: %s is too far from 0; write a smaller number", flag.Name, typed)
	case kind == "int":
		return usagef("--%s: %q is not a whole number; write one, such as 3", flag.Name, typed)
	case kind == "float64":
		return usagef("--%s: %q is not a number; write one, such as 2.5", flag.Name, typed)
	case kind == "stringSlice":
		return usagef("--%s: %q is not a list; write words with commas between them", flag.Name, typed)
	}
	return usagef("%w", invalid) // The flag's own parser has named the fix.
}
