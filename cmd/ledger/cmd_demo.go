package main

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
)

func (c *cli) demoCommand() *cobra.Command {
	var keep bool
	cmd := &cobra.Command{
		Use:  "demo",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilStopped(cmd.Context())
			defer stop()
			demo, err := app.NewDemo(c.clock)
			if err != nil {
				return err
			}
			if keep {
				return c.keepDemo(ctx, demo)
			}
			defer demo.Remove()
			return c.playDemo(ctx, demo)
		},
	}
	cmd.Flags().BoolVar(&keep, "keep", false, "")
	return cmd
}

func (c *cli) playDemo(ctx context.Context, demo app.Demo) error {
	c.out.Print(demo.Lang.F("The launcher, the log and the verdicts below are real, in a scratch home.\nThe agent is a stand-in: it calls no model and costs nothing.",
		"以下のランチャー、ログ、判定は本物で、一時的なホームで動きます。\nエージェントは代役（stand-in）です。モデルは呼び出さず、費用もかかりません。"))
	if err := demo.Play(ctx, os.Stdout, func(title string) { c.out.Print("", "── "+title+" ──") }); err != nil {
		return err
	}
	c.out.Print("", demo.Lang.F("For a real night, start with `ledger init`.", "本番の準備は `ledger init` から始めてください。"))
	return nil
}

func (c *cli) keepDemo(ctx context.Context, demo app.Demo) error {
	if err := demo.Fill(ctx); err != nil {
		return err
	}
	lang, dir := demo.Lang, string(demo.Home)
	c.out.Print(lang.F("This home has two weeks of made-up nights:", "2週間分の架空の夜を入れたホームを作りました。"), "", "  "+dir, "",
		lang.F("No agent ran, nothing was spent and nothing is installed. The log and the\nverdicts are the real ones, drawn from that story. Explore it with:",
			"エージェントは実行しておらず、費用もスケジューラへの登録もありません。\nログと判定は、その筋書きを本物の仕組みに通したものです。次のコマンドで見られます。"), "")
	if strings.ContainsAny(dir, " &()'") {
		dir = `"` + dir + `"`
	}
	for _, command := range []string{"status", "replay", "report", "web", "stats", "schedule list"} {
		c.out.Print("  " + text.Command() + " " + command + " --home " + dir)
	}
	c.out.Print("", lang.F("Delete the folder when you are done.", "見終わったらフォルダごと削除してください。"))
	return nil
}
