package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/deploy/verifier"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
)

func (c *cli) deployCommand() *cobra.Command {
	var options deploy.Options
	cmd := &cobra.Command{
		Use:     "deploy",
		Short:   "Put the night and the morning's verifier into the system's scheduler",
		Example: "  ledger deploy install\n  ledger deploy status --self-test",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usagef("say what to do: install, status, render or uninstall")
		},
	}
	cmd.PersistentFlags().StringVar(&options.Scheduler, "scheduler", "", "the `name`: windows, systemd, launchd or cron (default: as installed, else the system's)")
	var enable bool
	install := &cobra.Command{
		Use:   "install",
		Short: "Make the entries, or bring them up to date with the settings",
		Long: "Make the entries, or bring them up to date with the settings. It needs no\n" +
			"administrator. The night gets this shell's PATH, and none of its secrets.",
		Example: "  ledger deploy install --doctor 21:00 --project notify",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.install(cmd.Context(), options, enable) },
	}
	render := &cobra.Command{
		Use:     "render",
		Short:   "Print what install would make, and change nothing",
		Example: "  ledger deploy render --scheduler windows",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.render(cmd.Context(), options) },
	}
	for _, sub := range []*cobra.Command{install, render} {
		sub.Flags().StringVar(&options.Doctor, "doctor", "", "also run doctor every day at `HH:MM`, or none")
		sub.Flags().StringSliceVar(&options.Projectors, "project", nil, "also run these `projectors` every half hour, or none")
		sub.Flags().StringVar(&options.Console, "console", "", "the `mode` of a Windows task's console: hidden, or visible, which avoids conhost --headless")
	}
	install.Flags().BoolVar(&enable, "enable", false, "turn on entries that someone has disabled")
	uninstall := &cobra.Command{
		Use:     "uninstall",
		Short:   "Remove this home's entries, and no others",
		Example: "  ledger deploy uninstall",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.uninstall(cmd.Context(), options) },
	}
	cmd.AddCommand(install, c.deployStatusCommand(&options), render, uninstall, c.accessCommand())
	return cmd
}

// describe returns what an install would be, and refuses one that is impossible.
func (c *cli) describe(ctx context.Context, options deploy.Options) (*deploy.Description, []deploy.File, error) {
	w := c.openQuietly()
	if w.Broken != nil {
		return nil, nil, w.Broken
	}
	d, err := deploy.Describe(ctx, w, options)
	var files []deploy.File
	if err == nil {
		files, err = d.Render()
	}
	if err != nil {
		return nil, nil, usageError{err}
	}
	return d, files, nil
}

func (c *cli) render(ctx context.Context, options deploy.Options) error {
	_, files, err := c.describe(ctx, options)
	for i, file := range files {
		if i == 0 || files[i-1].Name != file.Name {
			c.out.Print(strings.Repeat("\n", min(i, 1)) + "# ---- " + file.Name)
		}
		c.out.Print(strings.TrimRight(text.Plain(file.Text), "\n"))
	}
	return err
}

func (c *cli) install(ctx context.Context, options deploy.Options, enable bool) error {
	d, _, err := c.describe(ctx, options)
	if err != nil {
		return err
	}
	w := c.openQuietly()
	say := words(w)
	if fromGoRun(d.Binary) {
		return usagef("`go run` deletes its program when it ends; run `go install ./cmd/ledger`, and then `ledger deploy install`")
	}
	if err := d.Install(ctx, enable); err != nil {
		return errors.New(say.F("%s did not take the entries: %v. Mend that, or on Linux choose another with --scheduler", "%s に登録できませんでした: %v。原因を取り除くか、Linux では --scheduler で別のものを選んでください", d.Scheduler, err))
	}
	c.out.Print(readDeployment(ctx, w, d).lines(w, d)...)
	verifier.Announce(ctx, w)
	if trouble := clusterTrouble(ctx, w); trouble != "" {
		c.warn(trouble)
	}
	for _, problem := range privacyProblems(ctx, w, d) {
		c.warn(problem)
	}
	// This shell may have variables that the night will lack.
	atNight(w, d, func(bare *workspace.Workspace) {
		if bare.Broken != nil {
			c.warn(say.F("at night the settings would be broken: %v", "夜間の環境では設定エラーになります: %v", bare.Broken))
		}
		for _, warning := range bare.Config.Warnings {
			c.warn(warning)
		}
	})
	if stand := os.Getenv("AGENT_CLI"); stand != "" {
		c.warn(say.F("AGENT_CLI is set, so every night will run %s in place of its agent", "AGENT_CLI が設定されているため、毎晩エージェントの代わりに %s を実行します", stand))
	}
	c.out.Print("", say.F("Next: `ledger doctor` says whether tonight will work.", "次は `ledger doctor` で、今夜動くかを確認してください。"))
	return nil
}

// fromGoRun reports whether a program lies where `go run` builds or caches one.
func fromGoRun(program string) bool {
	return strings.HasPrefix(filepath.Base(filepath.Join(program, "..", "..", "..")), "go-build")
}

// atNight calls fn with this process's environment, and so its settings, replaced by what
// the night gets.
func atNight(w *workspace.Workspace, d *deploy.Description, fn func(*workspace.Workspace)) {
	become := func(env []string) {
		os.Clearenv()
		for _, pair := range env {
			if name, value, _ := strings.Cut(pair, "="); name != "" {
				_ = os.Setenv(name, value)
			}
		}
	}
	defer become(os.Environ())
	become(append(d.Environ(), "LEDGER_LANG="+os.Getenv("LEDGER_LANG")))
	bare := *w
	if settings, err := config.Reload(w.Home, w.Config.Source); w.Broken == nil {
		settings.Lang, bare.Config, bare.Broken = w.Config.Lang, settings, err
	}
	fn(&bare)
}

// installed returns what is installed, or else what would be.
func installed(ctx context.Context, w *workspace.Workspace, options deploy.Options) (d *deploy.Description, is bool, err error) {
	if d, _ = deploy.Load(w.Home); d != nil && (options.Scheduler == "" || options.Scheduler == d.Scheduler) {
		return d, true, nil
	}
	if d, err = deploy.Describe(ctx, w, options); err != nil {
		return nil, false, usageError{err}
	}
	return d, false, nil
}

func (c *cli) uninstall(ctx context.Context, options deploy.Options) error {
	w := c.open()
	say := words(w)
	// Without its description, a home may still have entries under its own names.
	d, is, err := installed(ctx, w, options)
	if err != nil {
		return err
	}
	switch err = d.Uninstall(ctx); {
	case err != nil && (is || options.Scheduler != ""):
		return fmt.Errorf("%w; mend that, and run `ledger deploy uninstall --scheduler %s`", err, d.Scheduler)
	case is:
		c.out.Print(say.F("This home's entries are removed from %s. No night starts, and no morning tells.", "このホームのタスクを %s から削除しました。夜間の実行も朝の通知も行われません。", d.Scheduler))
	default:
		c.out.Print(say.F("No install in %s is on record for this home.", "このホームには %s への登録記録がありません。", d.Scheduler))
	}
	return nil
}

func (c *cli) renewCommand() *cobra.Command {
	return &cobra.Command{
		Use:    deploy.RenewCommand,
		Short:  "Renew the verifier's private copy of this program",
		Hidden: true,
		RunE:   func(*cobra.Command, []string) error { return deploy.Renew(c.home) },
	}
}
