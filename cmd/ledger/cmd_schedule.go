package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/schedule"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/console"
	"nightledger.example/ledger/internal/workspace"
)

func (c *cli) scheduleCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:  "schedule",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.listTasks(cmd.Context(), asJSON) },
	}
	list := &cobra.Command{
		Use: "list", Args: cobra.NoArgs, RunE: cmd.RunE,
	}
	var count int
	next := &cobra.Command{
		Use: "next ID", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.nextTimes(cmd.Context(), args[0], count, asJSON)
		},
	}
	next.Flags().IntVarP(&count, "count", "n", 5, "")
	check := &cobra.Command{
		Use: "check", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.checkSchedule(cmd.Context()) },
	}
	requests := &cobra.Command{
		Use: "requests", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.listRequests(cmd.Context(), asJSON) },
	}
	for _, sub := range []*cobra.Command{cmd, list, next, requests} {
		sub.Flags().BoolVar(&asJSON, "json", false, "")
	}
	cmd.AddCommand(list, next, check, c.addCommand(), c.setCommand(), c.removeCommand(), c.keyCommand(), requests,
		c.decideCommand(true), c.decideCommand(false), c.guardCommand(), &cobra.Command{
			Use: "schema", Args: cobra.NoArgs,
			Run: func(*cobra.Command, []string) { _, _ = c.out.Write(schedule.Schema()) },
		}, &cobra.Command{
			Use: "instructions", Args: cobra.NoArgs,
			RunE: func(*cobra.Command, []string) error { return c.printInstructions("schedule") },
		})
	return cmd
}

// printInstructions prints a text for a supervising agent.
func (c *cli) printInstructions(topic string) error {
	instructions, err := samples.ReadFile("samples/" + string(c.open().Config.Lang) + "." + topic + ".md")
	c.out.Print(text.Respell(strings.TrimSpace(string(instructions))))
	return err
}

// readSchedule returns the schedule in force, and warns if that is not the file.
func (c *cli) readSchedule(ctx context.Context) (*workspace.Workspace, app.Schedule) {
	w := c.open()
	current := app.ReadSchedule(ctx, w)
	c.warn(current.Warnings...)
	return w, current
}

func (c *cli) listTasks(ctx context.Context, asJSON bool) error {
	w, current := c.readSchedule(ctx)
	if asJSON {
		return c.printJSON(current.Tasks(ctx))
	}
	c.out.Print(console.Tasks(words(w), current.Tasks(ctx), c.out.Columns())...)
	return nil
}

func (c *cli) nextTimes(ctx context.Context, id string, count int, asJSON bool) error {
	if count < 1 || count > 10_000 {
		return app.Usage(text.F("-n: write a number from 1 to 10000", "-n: 1 から 10000 の数を書いてください"))
	}
	w, current := c.readSchedule(ctx)
	next, err := current.NextTimes(id, count)
	if err != nil {
		return err
	}
	c.warn(next.Warnings...)
	if asJSON {
		return c.printJSON(next.Times)
	}
	c.out.Print(console.Times(w.Config.Lang, next.Times)...)
	return nil
}

func (c *cli) checkSchedule(ctx context.Context) error {
	w := c.open()
	check, err := app.CheckSchedule(ctx, w)
	if err != nil {
		c.errOut.Print(text.Plain(w.Config.Lang.Error(err)))
		return exitCode(2)
	}
	say := words(w)
	if check.Exists {
		c.out.Print(say.F("%s has %s, and no mistake.", "%s に誤りはありません（タスク %s）。", w.Home.Schedule(), say.Count(check.Tasks, "task")))
	} else {
		c.warn(say.F("there is no %s", "%s はありません", w.Home.Schedule()))
	}
	c.warn(check.Warnings...)
	return nil
}

func (c *cli) listRequests(ctx context.Context, asJSON bool) error {
	w, current := c.readSchedule(ctx)
	if asJSON {
		return c.printJSON(current.Requests())
	}
	c.out.Print(console.Requests(w, current.Requests())...)
	return nil
}
