package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/guard"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
)

// codeRefused is the one exit code at which every version of Claude Code stops a tool call.
const codeRefused exitCode = 2

func (c *cli) guardCommand() *cobra.Command {
	var install, uninstall bool
	var settings string
	cmd := &cobra.Command{
		Use:  "guard",
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			file := strings.Join(args, "")
			switch {
			case install && uninstall:
				return app.Usage(text.F("give --install or --uninstall, not both", "--install と --uninstall は、どちらか一方だけを指定してください"))
			case file != "" && settings != "":
				return app.Usage(text.F("name the settings file once", "設定ファイルは1回だけ指定してください"))
			case install || uninstall:
				return c.installGuard(home.Tilde(cmp.Or(file, settings, filepath.Join(".claude", "settings.json"))), install)
			case file != "" || settings != "" || term.Interactive(os.Stdin):
				return app.Usage(text.F("give --install or --uninstall, or a tool call on standard input",
					"--install か --uninstall を指定するか、標準入力にツール呼び出しを渡してください"))
			}
			return c.guardCall(os.Stdin)
		},
	}
	cmd.Flags().BoolVar(&install, "install", false, "")
	cmd.Flags().BoolVar(&uninstall, "uninstall", false, "")
	cmd.Flags().StringVar(&settings, "settings", "", "")
	return cmd
}

// guardCall checks one tool call. It runs before each of them, so it reads the settings only to
// refuse one.
func (c *cli) guardCall(input io.Reader) error {
	writes, err := guard.Writes(input, c.home.Schedule())
	switch {
	case err != nil:
		c.warn(c.lang().F("this call is refused, since it could not be checked: %v. To change the schedule, use `ledger schedule add|set|remove`.",
			"この呼び出しは検査できなかったため拒否しました: %v。スケジュールの変更には `ledger schedule add|set|remove` を使ってください。", err))
	case writes:
		c.warn(c.lang().F("this call could change %s, which is not to be edited directly. Use these, with --home if it is not the default home:",
			"この呼び出しは %s を変更するおそれがあります。直接編集せず、次のコマンドを使ってください（既定のホームでなければ --home を付けます）:", c.home.Schedule()))
		c.errOut.Print(text.Respell("  ledger schedule add ID --time HH:MM --freq daily --prompt TEXT\n  ledger schedule set ID KEY=VALUE\n  ledger schedule remove ID"),
			c.lang().F("To read it, use `ledger schedule list`, cat or jq.", "読むだけなら `ledger schedule list`、cat、jq が使えます。"))
	default:
		return nil
	}
	return codeRefused
}

func (c *cli) installGuard(file string, install bool) error {
	say := c.lang()
	hook := guard.Hook{Home: string(c.home), Direct: runtime.GOOS == "windows"}
	change := hook.Uninstall
	if install {
		hook.Program = deploy.Self()
		if app.FromGoRun(hook.Program) {
			return app.Usage(text.F("`go run` does not keep its program; run `go install ./cmd/ledger`, and install the hook with that",
				"`go run` のプログラムは残りません。`go install ./cmd/ledger` を実行し、その ledger でフックを登録してください"))
		}
		change = hook.Install
	}
	outcome, err := change(file)
	switch {
	case errors.Is(err, guard.ErrSettings):
		c.warn(say.F("%s is left as it was: %v. Claude Code ignores such a file; make it plain JSON in UTF-8, with no comments or trailing commas, and try again",
			"%s は変更していません: %v。Claude Code はこのようなファイルを無視します。コメントや末尾のカンマのない UTF-8 の JSON に直して、やり直してください", file, err))
		return exitCode(2)
	case err != nil:
		return errors.New(say.F("%s is left as it was: %v. Make it and its folder writable, or name another file",
			"%s は変更していません: %v。ファイルとフォルダーを書き込み可能にするか、別のファイルを指定してください", file, err))
	case install && outcome.Changed:
		c.out.Print(say.F("The hook is in %s. Claude Code is now refused direct edits of %s.", "フックを %s に登録しました。Claude Code は %s を直接編集できなくなります。", file, c.home.Schedule()))
	case install:
		c.out.Print(say.F("The hook in %s is up to date.", "%s のフックは最新です。", file))
	case outcome.Changed:
		c.out.Print(say.F("This home's hook is removed from %s.", "このホームのフックを %s から削除しました。", file))
	default:
		c.out.Print(say.F("%s has no hook for this home.", "%s にこのホームのフックはありません。", file))
	}
	if install && outcome.Disabled {
		c.warn(say.F("%s sets disableAllHooks, so the hook will not run until that is removed", "%s に disableAllHooks があるため、それを外すまでフックは動きません", file))
	}
	return nil
}
