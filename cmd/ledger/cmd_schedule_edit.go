package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/producers/dispatch"
)

// editing calls fn with the schedule open. An invalid change exits 2.
func (c *cli) editing(ctx context.Context, fn func(wording.Words, app.ScheduleEditor) error) error {
	w, err := c.openStrictly()
	if err != nil {
		return err
	}
	observe := c.observer(w, func(e events.Event) { c.warn(words(w).Event(e)) })
	// The key is not read from secrets.env, where every agent could use it.
	editor := app.EditSchedule(ctx, w, os.Getenv(dispatch.KeyVariable), observe)
	defer editor.Close()
	err = fn(words(w), editor)
	if _, ok := errors.AsType[dispatch.Invalid](err); ok {
		c.warn(w.Config.Lang.Error(err))
		return exitCode(2)
	}
	return err
}

func (c *cli) change(ctx context.Context, change events.Request) error {
	return c.editing(ctx, func(_ wording.Words, editor app.ScheduleEditor) error {
		result, err := editor.Change(ctx, change)
		if result.Request != "" {
			c.out.Print(result.Request)
			err = exitCode(codeDeferred)
		}
		c.warn(result.Warnings...)
		return err
	})
}

// assignments returns the KEY=VALUE words that follow a task's ID. Those after -- are its
// command, which spares the user a JSON list, whose quotes cmd and PowerShell would strip.
func assignments(cmd *cobra.Command, args []string) ([]string, error) {
	dash := cmd.ArgsLenAtDash()
	if dash < 1 {
		return args[1:], nil
	} else if dash == len(args) {
		return nil, app.Usage(text.F("write the program and its arguments after --", "-- の後にプログラムとその引数を書いてください"))
	}
	command, err := json.Marshal(args[dash:])
	return append(slices.Clone(args[1:dash]), "command="+string(command)), err
}

func (c *cli) addCommand() *cobra.Command {
	change := events.Request{Verb: "add"}
	cmd := &cobra.Command{
		Use:  "add ID --time T --freq F [KEY=VALUE…] [-- PROGRAM ARGUMENT…]",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			values, err := assignments(cmd, args)
			if err != nil {
				return err
			}
			change.Item = args[0]
			change.Values = append(change.Values, values...)
			return c.change(cmd.Context(), change)
		},
	}
	for _, name := range []string{"time", "freq", "weekday", "anchor", "day", "months", "every-minutes", "name", "agent", "project"} {
		cmd.Flags().Func(name, "", func(value string) error {
			key := strings.ReplaceAll(name, "-", "_") + "="
			// A flag that is repeated makes a list.
			for i, earlier := range change.Values {
				if strings.HasPrefix(earlier, key) {
					change.Values[i] += "," + value
					return nil
				}
			}
			change.Values = append(change.Values, key+value)
			return nil
		})
	}
	cmd.Flags().StringVar(&change.Prompt, "prompt", "", "")
	cmd.Flags().SortFlags = false
	return cmd
}

func (c *cli) setCommand() *cobra.Command {
	var prompt string
	cmd := &cobra.Command{
		Use:  "set ID KEY=VALUE… [-- PROGRAM ARGUMENT…]",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			values, err := assignments(cmd, args)
			if err != nil {
				return err
			}
			if len(values) == 0 && prompt == "" {
				return app.Usage(text.F("say what to change, as KEY=VALUE or --prompt", "変更する内容を KEY=VALUE か --prompt で指定してください"))
			}
			return c.change(cmd.Context(), events.Request{Verb: "set", Item: args[0], Values: values, Prompt: prompt})
		},
	}
	cmd.Flags().StringVar(&prompt, "prompt", "", "")
	return cmd
}

func (c *cli) removeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "remove ID", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.change(cmd.Context(), events.Request{Verb: "remove", Item: args[0]})
		},
	}
}

func (c *cli) keyCommand() *cobra.Command {
	var options app.KeyOptions
	cmd := &cobra.Command{
		Use:  "key",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if options.Lost && !term.Interactive(os.Stdin) {
				return app.Usage(text.F("--lost is for a person; run it at a terminal", "--lost は人が使うオプションです。端末から実行してください"))
			}
			return c.editing(cmd.Context(), func(say wording.Words, editor app.ScheduleEditor) error {
				key, err := editor.NewKey(cmd.Context(), options)
				if err == nil && !options.Off {
					c.out.Print(key)
					c.warn(say.F("keep this key where no agent reads it; it is not shown again", "このキーは再表示されません。エージェントが読まない場所に保管してください"))
				}
				return err
			})
		},
	}
	cmd.Flags().BoolVar(&options.Off, "off", false, "")
	cmd.Flags().BoolVar(&options.Lost, "lost", false, "")
	return cmd
}

func (c *cli) decideCommand(approve bool) *cobra.Command {
	var file bool
	verb := "approve"
	if !approve {
		verb = "reject"
	}
	cmd := &cobra.Command{
		Use: verb + " ID|--file", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if file == (len(args) == 1) {
				return app.Usage(text.F("give a request's ID, or else --file", "申請の ID か --file のどちらか一方を指定してください"))
			}
			ctx := cmd.Context()
			return c.editing(ctx, func(say wording.Words, editor app.ScheduleEditor) error {
				if !file {
					return editor.DecideRequest(ctx, args[0], approve)
				}
				kept, err := editor.DecideFile(ctx, approve)
				if kept != "" && err == nil {
					c.warn(say.F("the edit is kept in %s", "編集内容は %s に残しました", kept))
				}
				return err
			})
		},
	}
	cmd.Flags().BoolVar(&file, "file", false, "")
	return cmd
}
