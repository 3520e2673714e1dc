package main

import (
	"context"
	"embed"
	"os"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/console"
)

//go:embed samples
var samples embed.FS

func (c *cli) initCommand() *cobra.Command {
	var noNight bool
	cmd := &cobra.Command{
		Use:  "init",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.initHome(cmd.Context(), noNight) },
	}
	cmd.Flags().BoolVar(&noNight, "no-night", false, "")
	return cmd
}

func (c *cli) initHome(ctx context.Context, noNight bool) error {
	w := c.open()
	dir, _ := os.Getwd()
	result, err := app.Init(ctx, w, app.InitOptions{Samples: samples, NoNight: noNight, Dir: dir})
	c.warn(result.Warnings...)
	if err != nil {
		return err
	}
	c.out.Print(console.Initialized(words(w), result, noNight)...)
	return nil
}
