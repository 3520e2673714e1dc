package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/console"
)

func (c *cli) deployCommand() *cobra.Command {
	var options deploy.Options
	cmd := &cobra.Command{
		Use:  "deploy",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return app.Usage(text.F("say what to do: install, status, render or uninstall", "install、status、render、uninstall のどれかを指定してください"))
		},
	}
	cmd.PersistentFlags().StringVar(&options.Scheduler, "scheduler", "", "")
	var enable bool
	install := &cobra.Command{
		Use:  "install",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.install(cmd.Context(), app.InstallOptions{Options: options, Enable: enable})
		},
	}
	render := &cobra.Command{
		Use:  "render",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.render(cmd.Context(), options) },
	}
	for _, sub := range []*cobra.Command{install, render} {
		sub.Flags().StringVar(&options.Doctor, "doctor", "", "")
		sub.Flags().StringSliceVar(&options.Projectors, "project", nil, "")
		sub.Flags().StringVar(&options.Console, "console", "", "")
	}
	install.Flags().BoolVar(&enable, "enable", false, "")
	uninstall := &cobra.Command{
		Use:  "uninstall",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.uninstall(cmd.Context(), options) },
	}
	cmd.AddCommand(install, c.deployStatusCommand(&options), render, uninstall, c.accessCommand())
	return cmd
}

func (c *cli) renewCommand() *cobra.Command {
	return &cobra.Command{
		Use:    deploy.RenewCommand,
		Short:  "Renew the verifier's private copy of this program",
		Hidden: true,
		RunE:   func(*cobra.Command, []string) error { return deploy.Renew(c.home) },
	}
}

func (c *cli) render(ctx context.Context, options deploy.Options) error {
	files, err := app.RenderEntries(ctx, c.openQuietly(), options)
	for i, file := range files {
		if i == 0 || files[i-1].Name != file.Name {
			c.out.Print(strings.Repeat("\n", min(i, 1)) + "# ---- " + file.Name)
		}
		c.out.Print(strings.TrimRight(text.Plain(file.Text), "\n"))
	}
	return err
}

func (c *cli) install(ctx context.Context, options app.InstallOptions) error {
	w := c.openQuietly()
	installed, err := app.Install(ctx, w, options)
	if err != nil {
		return err
	}
	c.out.Print(console.Deployment(words(w), installed.Deployment)...)
	c.warn(installed.Warnings...)
	c.out.Print("", words(w).F("Next: `ledger doctor` says whether tonight will work.", "次は `ledger doctor` で、今夜動くかを確認してください。"))
	return nil
}

func (c *cli) uninstall(ctx context.Context, options deploy.Options) error {
	w := c.open()
	removal, err := app.Uninstall(ctx, w, options)
	if err != nil {
		return err
	}
	if removal.WasInstalled {
		c.out.Print(words(w).F("This home's entries are removed from %s. No night starts, and no verdict is sent.", "このホームのタスクを %s から削除しました。夜間の実行も朝の通知も行われません。", removal.Scheduler))
	} else {
		c.out.Print(words(w).F("No install in %s is on record for this home.", "このホームには %s への登録記録がありません。", removal.Scheduler))
	}
	return nil
}

func (c *cli) accessCommand() *cobra.Command {
	return &cobra.Command{
		Use:    deploy.AccessCommand,
		Short:  "Read the night's files with the scheduler's rights, for the self-test",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE:   func(cmd *cobra.Command, _ []string) error { return app.CheckAccess(cmd.Context(), c.openQuietly()) },
	}
}
