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
		c.warn(err.Error())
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
		return nil, usagef("write the program and its arguments after --")
	}
	command, err := json.Marshal(args[dash:])
	return append(slices.Clone(args[1:dash]), "command="+string(command)), err
}

func (c *cli) addCommand() *cobra.Command {
	change := events.Request{Verb: "add"}
	cmd := &cobra.Command{
		Use:   "add ID --time T --freq F [KEY=VALUE…] [-- PROGRAM ARGUMENT…]",
		Short: "Add a task",
		Long: "Add a task. An agent runs --prompt, or prompts/ID.prompt.md; or else the command after --\n" +
			"is run, with no shell. Any key of schedule.json may be given as KEY=VALUE.\n" +
			"Tasks start on the hour and the half hour, so one for 09:10 starts at 09:30.",
		Example: "  ledger schedule add review --freq weekly --weekday fri --time 15:00 --prompt \"Review the week\"\n" +
			"  ledger schedule add backup --freq monthly --day last --time 23:30 -- git gc --quiet",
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
	for _, flag := range [][2]string{
		{"time", "`HH:MM`, or several with commas"}, {"freq", "the `rule`: daily, weekly, biweekly, monthly or interval"},
		{"weekday", "for weekly: `days` such as mon,fri"}, {"anchor", "for biweekly: a `date` on which it runs"},
		{"day", "for monthly: `N` from 1 to 31, or last"}, {"months", "for monthly: `months` such as 1,4,7,10"},
		{"every-minutes", "for interval: `N` from 30"}, {"name", "a `title` for people"}, {"agent", "use this `agent`, and no other"},
		{"project", "run the prompt as an item of this `project`"},
	} {
		cmd.Flags().Func(flag[0], flag[1], func(value string) error {
			key := strings.ReplaceAll(flag[0], "-", "_") + "="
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
	cmd.Flags().StringVar(&change.Prompt, "prompt", "", "write this `text` to the task's prompt file")
	cmd.Flags().SortFlags = false
	return cmd
}

func (c *cli) setCommand() *cobra.Command {
	var prompt string
	cmd := &cobra.Command{
		Use:     "set ID KEY=VALUE… [-- PROGRAM ARGUMENT…]",
		Short:   "Change a task, or with the ID defaults the defaults; KEY= removes a key",
		Example: "  ledger schedule set watch time=09:00,13:00 enabled=false",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			values, err := assignments(cmd, args)
			if err != nil {
				return err
			}
			if len(values) == 0 && prompt == "" {
				return usagef("say what to change, as KEY=VALUE or --prompt")
			}
			return c.change(cmd.Context(), events.Request{Verb: "set", Item: args[0], Values: values, Prompt: prompt})
		},
	}
	cmd.Flags().StringVar(&prompt, "prompt", "", "replace the task's prompt with this `text`")
	return cmd
}

func (c *cli) removeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "remove ID", Short: "Remove a task; its prompt file stays", Example: "  ledger schedule remove watch", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.change(cmd.Context(), events.Request{Verb: "remove", Item: args[0]})
		},
	}
}

func (c *cli) keyCommand() *cobra.Command {
	var options app.KeyOptions
	cmd := &cobra.Command{
		Use:   "key",
		Short: "Print a new write key, once; from then on a change needs it",
		Long: "Print a new write key, once. From then on a change needs it in " + dispatch.KeyVariable + ",\n" +
			"and is otherwise filed as a request. This stops accidents, not someone with your rights.",
		Example: "  ledger schedule key",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if options.Lost && !term.Interactive(os.Stdin) {
				return usagef("--lost is for a person; run it at a terminal")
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
	cmd.Flags().BoolVar(&options.Off, "off", false, "remove the key")
	cmd.Flags().BoolVar(&options.Lost, "lost", false, "go ahead without the old key")
	return cmd
}

func (c *cli) decideCommand(approve bool) *cobra.Command {
	var file bool
	verb, short := "approve", "Apply a request, or with --file accept a direct edit"
	if !approve {
		verb, short = "reject", "Drop a request, or with --file put the accepted schedule back"
	}
	cmd := &cobra.Command{
		Use: verb + " ID|--file", Short: short, Example: "  ledger schedule " + verb + " --file", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if file == (len(args) == 1) {
				return usagef("give a request's ID, or else --file")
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
	cmd.Flags().BoolVar(&file, "file", false, "decide on schedule.json as it stands")
	return cmd
}
