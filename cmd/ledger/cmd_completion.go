package main

import (
	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
)

func (c *cli) completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:              "completion bash|zsh|fish|powershell",
		Args:             cobra.ExactArgs(1),
		ValidArgs:        []string{"bash", "zsh", "fish", "powershell"},
		PersistentPreRun: c.withoutHome,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch root := cmd.Root(); args[0] {
			case "bash":
				return root.GenBashCompletionV2(c.out, true)
			case "zsh":
				return root.GenZshCompletion(c.out)
			case "fish":
				return root.GenFishCompletion(c.out, true)
			case "powershell":
				return root.GenPowerShellCompletionWithDesc(c.out)
			}
			return app.Usage(text.F("name bash, zsh, fish or powershell, not %q%v", "%q ではなく、bash、zsh、fish、powershell のどれかを指定してください%v", text.Head(args[0], 40), text.Suggest(args[0], cmd.ValidArgs)))
		},
	}
}
