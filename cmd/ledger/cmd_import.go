package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
)

func (c *cli) importCommand() *cobra.Command {
	return &cobra.Command{
		Use:  "import FILE",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return c.importFile(cmd.Context(), args[0]) },
	}
}

func (c *cli) importFile(ctx context.Context, path string) error {
	file, err := app.OpenImport(path)
	if err != nil {
		return err
	}
	w := c.open()
	imported, err := app.Import(ctx, w, file)
	if err != nil {
		return err
	}
	say := words(w)
	c.out.Print(say.F("Imported %s; the log already had %d.", "イベントを%s取り込みました（%d件は既にありました）。", say.Count(imported.Added, "event"), imported.Known))
	c.warn(imported.Warnings...)
	if hosts := imported.OtherHosts; len(hosts) > 0 {
		c.out.Print(say.F(
			"They are from %s, and this home's host is %s. `replay` and `report` show them as they are.\nFor `stats` and `web`, import them into a home of their own, with host = %q in its ledger.toml.",
			"これらは %s の記録で、このホームのホストは %s です。`replay` と `report` ではそのまま見られます。\n`stats` や `web` で見るには、ledger.toml に host = %q と書いた専用のホームに取り込んでください。",
			strings.Join(hosts, ", "), w.Config.Host, hosts[0]))
	}
	return nil
}
