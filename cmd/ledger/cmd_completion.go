package main

import (
	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/text"
)

func (c *cli) completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "completion bash|zsh|fish|powershell",
		Short: "Print a script that makes a shell complete commands and values",
		Long: "Print a script that makes a shell complete commands, flags, agents, nights and tasks. " +
			"Put the example for your shell in its start-up file. Bash needs the package bash-completion, and zsh needs compinit first.",
		Example: "  source <(ledger completion bash)\n  source <(ledger completion zsh)\n  ledger completion fish | source\n" +
			"  ledger completion powershell | Out-String | Invoke-Expression",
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
			return usagef("name bash, zsh, fish or powershell, not %q%s", text.Head(args[0], 40), text.Suggest(args[0], cmd.ValidArgs))
		},
	}
}
