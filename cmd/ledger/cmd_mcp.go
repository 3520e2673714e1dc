package main

import (
	"os"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/view/mcpserver"
	"nightledger.example/ledger/internal/view/term"
)

func (c *cli) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:  "mcp",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilStopped(cmd.Context())
			defer stop()
			w := c.open()
			if term.Interactive(os.Stdin) {
				c.warn(words(w).F("this waits for an agent; register it, as in: claude mcp add --scope user ledger -- ledger mcp",
					"エージェントからの接続を待っています。登録の例: claude mcp add --scope user ledger -- ledger mcp"))
			}
			return mcpserver.Serve(ctx, w, thisBuild().Version, os.Stdin, os.Stdout)
		},
	}
}
