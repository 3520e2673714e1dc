package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/timetable"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/dispatch"
)

// editing calls fn with the schedule open.
func (c *cli) editing(ctx context.Context, fn func(*workspace.Workspace, *dispatch.Editor) error) error {
	w, err := c.usable()
	if err != nil {
		return err
	}
	rec := w.Recorder(w.Tonight())
	rec.Aside, rec.Observe = true, c.aside(w, func(e events.Event) { c.warn(words(w).Event(e)) })
	// Not from secrets.env, where every agent would have the use of it.
	editor := dispatch.Edit(ctx, rec, os.Getenv(dispatch.KeyVariable))
	defer editor.Close()
	err = fn(w, editor)
	if _, ok := errors.AsType[dispatch.Invalid](err); ok {
		c.warn(err.Error())
		return exitCode(2)
	}
	return err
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

func (c *cli) change(ctx context.Context, change events.Request) error {
	change.Prompt = strings.TrimSpace(text.DecodeFile([]byte(change.Prompt)))
	return c.editing(ctx, func(w *workspace.Workspace, editor *dispatch.Editor) error {
		say := words(w)
		request, err := editor.Change(ctx, change)
		if request != "" {
			c.out.Print(request)
			c.warn(say.F("without the key, this is filed as a request; its owner runs `ledger schedule approve %s`", "キーがないため申請として登録しました。キーの所有者が `ledger schedule approve %s` で承認します", request))
			return exitCode(codeDeferred)
		}
		if err != nil {
			return err
		}
		if change.Verb == "set" && change.Prompt != "" {
			c.warn(say.F("wrote %s", "%s に書き込みました", w.Home.Prompt(change.Item)))
		}
		for _, task := range timetable.Look(ctx, w).File.Tasks {
			if strings.EqualFold(task.ID, change.Item) {
				c.warnOfProgram(w, task)
			}
		}
		if installed, _ := deploy.Load(w.Home); installed == nil && change.Verb == "add" {
			c.warn(say.F("tasks run once `ledger deploy install` has been run", "タスクは `ledger deploy install` で登録すると実行されます"))
			if w.Config.Night.Enabled {
				c.warn(say.F("that installs the night batch too; for tasks alone, write enabled = false under [night] in ledger.toml",
					"夜間バッチも一緒に登録されます。定期タスクだけにするには、ledger.toml の [night] の下に enabled = false と書いてください"))
			}
		}
		return nil
	})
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
			change.Item, change.Values = args[0], append(change.Values, values...)
			return c.change(cmd.Context(), change)
		},
	}
	for _, flag := range [][2]string{
		{"time", "`HH:MM`, or several with commas"}, {"freq", "the `rule`: daily, weekly, biweekly, monthly or interval"},
		{"weekday", "for weekly: `days` such as mon,fri"}, {"anchor", "for biweekly: a `date` on which it runs"},
		{"day", "for monthly: `N` from 1 to 31, or last"}, {"months", "for monthly: `months` such as 1,4,7,10"},
		{"every-minutes", "for interval: `N` from 30"}, {"name", "a `title` for people"}, {"agent", "use this `agent`, and no other"},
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
	var off, lost bool
	cmd := &cobra.Command{
		Use:   "key",
		Short: "Print a new write key, once; from then on a change needs it",
		Long: "Print a new write key, once. From then on a change needs it in " + dispatch.KeyVariable + ",\n" +
			"and is otherwise filed as a request. This stops accidents, not someone with your rights.",
		Example: "  ledger schedule key",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if lost && !term.Interactive(os.Stdin) {
				return usagef("--lost is for a person; run it at a terminal")
			}
			return c.editing(cmd.Context(), func(w *workspace.Workspace, editor *dispatch.Editor) error {
				editor.Allowed = editor.Allowed || lost
				key, err := editor.NewKey(cmd.Context(), off)
				if errors.Is(err, dispatch.ErrNoKey) {
					return errors.New(err.Error() + ", or if it is lost, run `ledger schedule key --lost` at a terminal")
				} else if err == nil && !off {
					c.out.Print(key)
					c.warn(words(w).F("keep this key where no agent reads it; it is not shown again", "このキーは再表示されません。エージェントが読まない場所に保管してください"))
				}
				return err
			})
		},
	}
	cmd.Flags().BoolVar(&off, "off", false, "do away with the key")
	cmd.Flags().BoolVar(&lost, "lost", false, "go ahead without the old key")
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
			return c.editing(ctx, func(w *workspace.Workspace, editor *dispatch.Editor) error {
				if !file {
					return editor.Decide(ctx, args[0], approve)
				} else if approve {
					return editor.ApproveFile(ctx)
				}
				kept, err := editor.RejectFile(ctx)
				if kept != "" && err == nil {
					c.warn(words(w).F("the edit is kept in %s", "編集内容は %s に残しました", kept))
				}
				return err
			})
		},
	}
	cmd.Flags().BoolVar(&file, "file", false, "decide on schedule.json as it stands")
	return cmd
}
