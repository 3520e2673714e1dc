package help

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

// ExplainUsageErrors replaces each of the parser's errors with one that names the fix, in both languages.
func ExplainUsageErrors(root *cobra.Command) {
	root.Args = cobra.NoArgs
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		// The flag may well be right for the command that was meant.
		if unknown := UnknownCommand(cmd); unknown != nil {
			return unknown
		}
		return app.Usage(badFlag(cmd, err))
	})
	for _, cmd := range Family(root) {
		if check := cmd.Args; check != nil {
			cmd.Args = func(cmd *cobra.Command, args []string) error {
				err := check(cmd, args)
				if _, explained := errors.AsType[app.UsageError](err); explained || err == nil {
					return err
				}
				return app.Usage(badArguments(cmd, args, check))
			}
		}
	}
}

// UnknownCommand returns an error if the word after a parent is none of its commands.
func UnknownCommand(cmd *cobra.Command) error {
	if args := cmd.Flags().Args(); cmd.HasSubCommands() && len(args) > 0 {
		return cmd.ValidateArgs(args)
	}
	return nil
}

// NoSuchCommand returns the error for a word that is none of a parent's commands.
func NoSuchCommand(parent *cobra.Command, typed string) error {
	what := text.F("there is no command %q", "コマンド %q はありません", strings.TrimSpace(Path(parent)+" "+text.Head(typed, 40)))
	var meant []string
	for _, cmd := range Family(parent.Root()) {
		if cmd.Name() == typed {
			meant = append(meant, "`"+cmd.CommandPath()+"`")
		}
	}
	names := namesOf(Subcommands(parent))
	if near := nearest(typed, names); meant == nil && near != "" {
		meant = []string{"`" + parent.CommandPath() + " " + near + "`"}
	}
	list, either := strings.Join(names, ", "), text.Either(strings.Join(meant, " or "), strings.Join(meant, " か "))
	switch {
	case meant != nil && parent.HasParent() && !strings.HasPrefix(meant[0], "`"+parent.CommandPath()+" "):
		return text.F("%v; use one of %s. Or did you mean %v?", "%v。使えるのは %s です。それとも %v のことですか？", what, list, either)
	case meant != nil:
		return text.F("%v; did you mean %v?", "%v。%v のことですか？", what, either)
	case parent.HasParent():
		return text.F("%v; use one of %s", "%v。使えるのは %s です", what, list)
	}
	return text.F("%v; `%s help --all` says what each one does", "%v。`%s help --all` で各コマンドの概要を確認できます", what, parent.Name())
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
	taken := len(args) - 1
	for taken >= 0 && check(cmd, args[:taken]) != nil {
		taken--
	}
	_, operands, _ := strings.Cut(cmd.Use, " ")
	switch {
	case taken < 0:
		example := text.Either(Examples(cmd, text.English)[0], Examples(cmd, text.Japanese)[0])
		return text.F("%s needs %s, as in `%v`", "%s には %s が必要です（例: `%v`）", Path(cmd), operands, example)
	case taken > 0:
		return text.F("%q is one argument too many; leave it out, or put quotes around an argument that has spaces",
			"引数 %q が余分です。取り除くか、空白を含む引数なら引用符で囲んでください", text.Head(args[taken], 40))
	case cmd.HasSubCommands():
		return NoSuchCommand(cmd, args[0])
	case len(Options(cmd, text.English)) > 0:
		return text.F("%s takes only flags (%s); put one before %q, or leave that out",
			"%s に指定できるのはオプション（%s）だけです。%q の前にオプションを書くか、この引数を取り除いてください",
			Path(cmd), strings.Join(flagNames(cmd), ", "), text.Head(args[0], 40))
	}
	return text.F("%s takes no argument; leave out %q", "%s は引数を取りません。%q を取り除いてください", Path(cmd), text.Head(args[0], 40))
}

// flagNames lists the flags that a command's help shows.
func flagNames(cmd *cobra.Command) (names []string) {
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if !f.Hidden && f.Name != "help" {
			names = append(names, "--"+f.Name)
		}
	})
	return names
}

func badFlag(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		return noSuchFlag(cmd, unknown)
	}
	if bare, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		value, usage := describeFlag(cmd, bare.GetFlag())
		return text.F("--%[1]s needs a value; write --%[1]s %[2]s: %[3]v", "--%[1]s には値が必要です。--%[1]s %[2]s の形で書いてください: %[3]v", bare.GetFlag().Name, value, text.Either(usage.english, usage.in(text.Japanese)))
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return badValue(invalid)
	}
	if malformed, ok := errors.AsType[*pflag.InvalidSyntaxError](err); ok {
		err = text.F("bad flag syntax: %s", "オプション %s の書き方が正しくありません", malformed.GetSpecifiedFlag())
	}
	return text.F("%v; write a flag as --name or --name=value", "%v。--名前 か --名前=値 の形で書いてください", err)
}

func noSuchFlag(cmd *cobra.Command, unknown *pflag.NotExistError) error {
	name, dashes := unknown.GetSpecifiedName(), "--"
	if shorts := unknown.GetSpecifiedShortnames(); shorts != "" {
		name, _, _ = strings.Cut(shorts, "=")
		dashes = "-"
	}
	what := text.F("there is no flag %q", "オプション %q はありません", dashes+text.Head(name, 40))
	names := flagNames(cmd)
	var bare []string
	for _, known := range append(slices.Clone(names), "--help") {
		bare = append(bare, strings.TrimPrefix(known, "--"))
	}
	switch near := nearest(name, bare); {
	case strings.Contains(name, " "):
		return text.F("%v; put -- before an argument that begins with a dash", "%v。ハイフンで始まる引数の前には -- を書いてください", what)
	case near != "":
		return text.F("%v; did you mean --%s?", "%v。--%s のことですか？", what, near)
	case !cmd.HasParent():
		return text.F("%v; name the command first, and then its flags", "%v。先にコマンドを書き、その後にオプションを書いてください", what)
	}
	return text.F("%v; %s takes %s", "%v。%s に指定できるのは %s です", what, Path(cmd), strings.Join(names, ", "))
}

func badValue(invalid *pflag.InvalidValueError) error {
	name, typed := invalid.GetFlag().Name, text.Head(invalid.GetValue(), 40)
	switch kind := invalid.GetFlag().Value.Type(); {
	case kind == "bool":
		return text.F("--%s takes no value; leave out =%s", "--%s は値を取りません。=%s を取り除いてください", name, typed)
	case kind == "int" && errors.Is(invalid, strconv.ErrRange):
		return text.F("--%s: %s is too far from 0; write a smaller number", "--%s: %s は桁が多すぎます。もっと小さい数を書いてください", name, typed)
	case kind == "int":
		return text.F("--%s: %q is not a whole number; write one, such as 3", "--%s: %q は整数ではありません。3 のように半角で書いてください", name, typed)
	case kind == "float64":
		return text.F("--%s: %q is not a number; write one, such as 2.5", "--%s: %q は数値ではありません。2.5 のように半角で書いてください", name, typed)
	case kind == "stringSlice":
		return text.F("--%s: %q is not a list; write words with commas between them", "--%s: %q はリストとして読めません。語をカンマで区切って書いてください", name, typed)
	}
	// The flag's own parser has named the fix.
	return text.Either(invalid.Error(), "--"+name+": "+text.Japanese.Error(invalid.Unwrap()))
}
