package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/demo"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/text"
)

func (c *cli) demoCommand() *cobra.Command {
	var keep bool
	cmd := &cobra.Command{
		Use:     "demo",
		Short:   "Watch three nights in a scratch home, with a stand-in agent",
		Example: "  ledger demo\n  ledger demo --keep",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilStopped(cmd.Context())
			defer stop()
			scratch, err := scratchHome("demo")
			if err != nil {
				return err
			}
			if keep {
				return c.keepDemo(ctx, deploy.Self(), scratch)
			}
			defer os.RemoveAll(scratch)
			return c.demo(ctx, deploy.Self(), scratch)
		},
	}
	cmd.Flags().BoolVar(&keep, "keep", false, "leave a home with two weeks of made-up nights to explore instead")
	return cmd
}

func scratchHome(purpose string) (string, error) {
	dir, err := os.MkdirTemp("", "nightledger-"+purpose+"-")
	if err != nil {
		return "", fmt.Errorf("make a scratch home: %w; set TMPDIR to a folder that you can write", err)
	}
	return dir, nil
}

// keepDemo leaves the scratch home behind, unless it could not be filled.
func (c *cli) keepDemo(ctx context.Context, self, scratch string) error {
	dir := home.Dir(scratch)
	defaults, _ := config.Load(dir)
	lang := defaults.Lang
	if err := demo.Fill(ctx, dir, c.clock.Now(), lang, []string{self, standInName, "--quick"}); err != nil {
		_ = os.RemoveAll(scratch)
		return fmt.Errorf("fill the demo's home: %w; try again, or set TMPDIR to a folder with some space", err)
	}
	c.out.Print(lang.F("This home has two weeks of made-up nights:", "2週間分の架空の夜を入れたホームを作りました。"), "", "  "+scratch, "",
		lang.F("No agent ran, nothing was spent and nothing is installed. The log and the\nverdicts are the real ones, drawn from that story. Explore it with:",
			"エージェントは実行しておらず、費用もスケジューラへの登録もありません。\nログと判定は、その筋書きを本物の仕組みに通したものです。次のコマンドで見られます。"), "")
	if strings.ContainsAny(scratch, " &()'") {
		scratch = `"` + scratch + `"`
	}
	for _, command := range []string{"status", "replay", "report", "web", "stats", "schedule list"} {
		c.out.Print("  " + text.Command() + " " + command + " --home " + scratch)
	}
	c.out.Print("", lang.F("Delete the folder when you are done.", "見終わったらフォルダごと削除してください。"))
	return nil
}

// demoNight is a night of the demo: this very program, run under a shifted clock.
type demoNight struct {
	story, todo, at, command string
}

func demoNights(l text.Lang) []demoNight {
	return []demoNight{
		{
			l.F("1. A good night", "1. 順調な夜"),
			l.F("## TODO\n1. Add a search box\n2. Page the results\n3. [x] Pick the colours\n4. Fix the export's date format\n",
				"## 残TODO\n1. 検索欄を付ける\n2. 結果をページに分ける\n3. [x] 配色を決める\n4. 書き出しの日付形式を直す\n"),
			"00:30:00", "run",
		},
		{
			l.F("2. A night that the deadline cuts short", "2. 締切で打ち切られる夜"),
			l.F("## TODO\n1. Move to the new database driver\n2. Translate the menus\n3. Speed up thumbnails\n",
				"## 残TODO\n1. 新しいDBドライバに移行する\n2. メニューを翻訳する\n3. サムネイルを速くする\n"),
			"07:19:58", "run",
		},
		{l.F("3. A night that never started: the morning's verifier tells", "3. 始まらなかった夜（朝の検証が知らせます）"), "", "07:45:00", "verify"},
	}
}

func (c *cli) demo(ctx context.Context, self, scratch string) error {
	dir := home.Dir(scratch)
	defaults, _ := config.Load(dir)
	lang := defaults.Lang
	settings := fmt.Sprintf("[night]\nagents = [\"stand-in\"]\n[agents.stand-in]\ncommand = [%s, %q]\n", strconv.Quote(self), standInName)
	c.out.Print(lang.F("The launcher, the log and the verdicts below are real, in a scratch home.\nThe agent is a stand-in: it calls no model and costs nothing.",
		"以下のランチャー、ログ、判定は本物で、一時的なホームで動きます。\nエージェントは代役（stand-in）です。モデルは呼び出さず、費用もかかりません。"))
	nights := demoNights(lang)
	for i, night := range nights {
		day := c.clock.Now().AddDate(0, 0, i+1-len(nights)).Format(time.DateOnly)
		now, err := time.ParseInLocation(time.DateTime, day+" "+night.at, time.Local)
		err = cmp.Or(err, os.WriteFile(dir.Settings(), []byte(settings), 0o600), os.WriteFile(filepath.Join(scratch, "todo.md"), []byte(night.todo), 0o600))
		if err != nil {
			return fmt.Errorf("prepare the demo's night: %w; set TMPDIR to a folder with some space", err)
		}
		c.out.Print("", "── "+night.story+" ──")
		// In the foreground like any command, so that Ctrl-C reaches it too.
		cmd := exec.CommandContext(context.WithoutCancel(ctx), self, night.command, "--home", scratch)
		cmd.Env = append(slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "AGENT_CLI=") }),
			"LEDGER_NOW="+now.Format(time.RFC3339))
		var complaints strings.Builder
		if cmd.Stdout, cmd.Stderr = os.Stdout, &complaints; cmd.Run() != nil {
			return fmt.Errorf("the demo's night did not finish: %s; run `ledger demo` again", cmp.Or(text.Line(complaints.String()), "it was stopped"))
		}
	}
	c.out.Print("", lang.F("For a real night, start with `ledger init`.", "本番の準備は `ledger init` から始めてください。"))
	return nil
}
