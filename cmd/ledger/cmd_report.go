package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/deploy/verifier"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/view/page"
	"nightledger.example/ledger/projectors/verdict"
)

func (c *cli) reportCommand() *cobra.Command {
	var flags nightChoice
	var path string
	cmd := &cobra.Command{
		Use:   "report [NIGHT]",
		Short: "Write a night's report as one HTML file",
		Long: "Write a night's report as one HTML file, which needs nothing else to be read.\n" +
			"It holds the end of each agent's output, masked.",
		Example: "  ledger report\n  ledger report 2026-01-31 -o night.html",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.night = strings.Join(args, "")
			return c.writeReport(cmd.Context(), flags, path)
		},
	}
	cmd.Flags().StringVarP(&path, "output", "o", "", "the `file`, or - for standard output (default night-DATE.html)")
	flags.register(cmd)
	return cmd
}

func (c *cli) writeReport(ctx context.Context, flags nightChoice, path string) error {
	w := c.open()
	all, err := c.chosenNight(ctx, w, flags)
	if err != nil {
		return err
	}
	host, name := all[0].Host, all[0].Night
	judged, shown := verdict.Current(all, w.Now())
	if flags.from == "" {
		judged, shown = verifier.Current(ctx, w, all)
	}
	var html bytes.Buffer
	night := page.NewNight(words(w), host, name, shown, judged, w.Now(), w.Output(name))
	if err := (page.Page{Lang: w.Config.Lang, Title: name, Host: host, Body: night}).Write(&html); err != nil {
		return err
	}
	switch path {
	case "-":
		_, err = c.out.Write(html.Bytes())
		return err
	case "":
		path = "night-" + name + ".html"
	}
	if err := checkOutput(w, path, flags.from); err != nil {
		return err
	}
	if err := os.WriteFile(home.Tilde(path), html.Bytes(), 0o600); err != nil {
		return fmt.Errorf("%w; give -o a file in a folder that you can write", err)
	}
	c.out.Print(path)
	return nil
}
