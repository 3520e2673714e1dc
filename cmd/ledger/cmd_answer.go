package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/text"
)

func (c *cli) answerCommand() *cobra.Command {
	var todo string
	cmd := &cobra.Command{
		Use: "answer ID TEXT",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return app.Usage(text.F(`give the item and the answer, as in: %s answer ID "use CSV"`,
					`項目と回答を指定してください（例: %s answer ID "CSV で"）`, text.Command()))
			}
			options := app.AnswerOptions{Item: text.Decode([]byte(args[0])), Text: text.Decode([]byte(strings.Join(args[1:], " ")))}
			if todo != "" {
				options.Todo, _ = filepath.Abs(home.Tilde(todo))
			}
			w := c.open()
			answer, err := app.Answer(cmd.Context(), w, options)
			if err != nil {
				return err
			}
			c.out.Print(words(w).F(`Recorded. The next run of "%s" gets it.`, "記録しました。次に「%s」を実行するときに渡します。", text.Line(answer.Title)))
			if strings.Count(answer.Text, redact.Mask) > strings.Count(options.Text, redact.Mask) {
				c.warn(words(w).F("a secret in it is masked, also for the agent; give the agent secrets through agents.NAME.env",
					"秘密情報は伏せ字にしました。エージェントにも伏せ字で渡るため、秘密情報は agents.NAME.env で渡してください"))
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&todo, "todo", "", "")
	return cmd
}
