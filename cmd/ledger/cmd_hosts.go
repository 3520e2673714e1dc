package main

import (
	"context"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/console"
)

func (c *cli) hostsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:  "hosts",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.hosts(cmd.Context(), asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "")
	cmd.AddCommand(&cobra.Command{
		Use:  "retire HOST",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return c.retire(cmd.Context(), args[0]) },
	})
	return cmd
}

func (c *cli) hosts(ctx context.Context, asJSON bool) error {
	w := c.open()
	hosts, err := app.Hosts(ctx, w)
	if err != nil {
		return err
	}
	if asJSON {
		return c.printJSON(hosts)
	}
	c.out.Print(console.Hosts(w, hosts)...)
	return nil
}

func (c *cli) retire(ctx context.Context, host string) error {
	w, err := c.openStrictly()
	if err != nil {
		return err
	}
	retired, err := app.Retire(ctx, w, host)
	if err != nil {
		return err
	}
	c.out.Print(words(w).Event(retired))
	return nil
}
