package main

import (
	"context"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/console"
	"nightledger.example/ledger/internal/workspace"
)

func (c *cli) statusCommand() *cobra.Command {
	var asJSON bool
	var host string
	cmd := &cobra.Command{
		Use:  "status",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			disableGC()
			w := c.open()
			if host != "" && host != w.Config.Host {
				return c.hostStatus(cmd.Context(), w, host, asJSON)
			}
			w.Log.Glance(w.Config.Host)
			status := app.Status(cmd.Context(), w)
			if asJSON {
				return c.printJSON(status)
			}
			c.out.Print(console.Status(w, status)...)
			return nil
		},
	}
	cmd.Flags().StringVar(&host, "host", "", "")
	cmd.Flags().BoolVar(&asJSON, "json", false, "")
	return cmd
}

// hostStatus is `status` for another host.
func (c *cli) hostStatus(ctx context.Context, w *workspace.Workspace, host string, asJSON bool) error {
	status, err := app.Host(ctx, w, host)
	if err != nil {
		return err
	}
	if asJSON {
		return c.printJSON(status)
	}
	c.out.Print(console.Host(w, status)...)
	return nil
}
