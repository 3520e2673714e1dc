package main

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/page"
)

func (c *cli) reportCommand() *cobra.Command {
	var options app.NightOptions
	var path string
	cmd := &cobra.Command{
		Use:  "report [NIGHT]",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Night = strings.Join(args, "")
			return c.writeReport(cmd.Context(), options, path)
		},
	}
	cmd.Flags().StringVarP(&path, "output", "o", "", "")
	addNightChoice(cmd, &options)
	return cmd
}

func (c *cli) writeReport(ctx context.Context, options app.NightOptions, path string) error {
	w := c.open()
	judged, err := app.Report(ctx, w, options)
	c.warn(judged.Warnings...)
	if err != nil {
		return err
	}
	var html bytes.Buffer
	night := page.NewNight(words(w), judged)
	if err := (page.Page{Lang: w.Config.Lang, Title: judged.Night, Host: judged.Host, Body: night}).Write(&html); err != nil {
		return err
	}
	if path == "-" {
		_, err = c.out.Write(html.Bytes())
		return err
	}
	path = cmp.Or(path, "night-"+judged.Night+".html")
	if err := app.WriteOutput(w, path, html.Bytes(), options.From); err != nil {
		return err
	}
	c.out.Print(path)
	return nil
}
