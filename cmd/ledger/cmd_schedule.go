package main

import (
	"context"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/schedule"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/timetable"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/batch"
	"nightledger.example/ledger/projectors/slots"
)

func (c *cli) scheduleCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "schedule",
		Short:   "See and change the recurring tasks in schedule.json",
		Example: "  ledger schedule add watch --time 09:00 --freq daily --prompt \"Look at the queue\"\n  ledger schedule list",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.listTasks(cmd.Context(), asJSON) },
	}
	list := &cobra.Command{
		Use: "list", Short: "Show every task, with its rule, its last run and its next", Example: "  ledger schedule list --json", Args: cobra.NoArgs, RunE: cmd.RunE,
	}
	var count int
	next := &cobra.Command{
		Use: "next ID", Short: "Show a task's next times", Example: "  ledger schedule next watch -n 10", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.nextTimes(cmd.Context(), args[0], count, asJSON)
		},
	}
	next.Flags().IntVarP(&count, "count", "n", 5, "how many")
	check := &cobra.Command{
		Use: "check", Short: "List every mistake in schedule.json; exits 2 if there is one", Example: "  ledger schedule check", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.checkSchedule(cmd.Context()) },
	}
	requests := &cobra.Command{
		Use: "requests", Short: "Show the changes that wait for approval", Example: "  ledger schedule requests", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.listRequests(cmd.Context(), asJSON) },
	}
	for _, sub := range []*cobra.Command{cmd, list, next, requests} {
		sub.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	}
	cmd.AddCommand(list, next, check, c.addCommand(), c.setCommand(), c.removeCommand(), c.keyCommand(), requests,
		c.decideCommand(true), c.decideCommand(false), c.guardCommand(), &cobra.Command{
			Use: "schema", Short: "Print the JSON Schema of schedule.json, for an editor", Example: "  ledger schedule schema > schedule.schema.json", Args: cobra.NoArgs,
			Run: func(*cobra.Command, []string) { _, _ = c.out.Write(schedule.Schema()) },
		}, &cobra.Command{
			Use: "instructions", Short: "Print a text that teaches an agent these commands", Example: "  ledger schedule instructions >> CLAUDE.md", Args: cobra.NoArgs,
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

// timetable returns the schedule in force, and says if that is not the file.
func (c *cli) timetable(ctx context.Context) (*workspace.Workspace, *timetable.Timetable) {
	w := c.open()
	table := timetable.Look(ctx, w)
	if table.Snag != nil {
		c.warn(words(w).Snag(*table.Snag))
	}
	return w, table
}

func (c *cli) listTasks(ctx context.Context, asJSON bool) error {
	w, table := c.timetable(ctx)
	say := words(w)
	tasks := table.List(say.Lang, say.Status)
	rows := [][]string{{"ID", say.F("RULE", "規則"), say.F("LAST", "前回"), say.F("NEXT", "次回"), say.F("NAME", "名前")}}
	for _, t := range tasks {
		last, next := "-", say.F("disabled", "無効")
		if t.Latest != nil {
			last = t.Latest.Format("01-02 15:04 ") + t.Result
		}
		if t.NextRun != nil {
			next = t.NextRun.Format("01-02 15:04")
		}
		rows = append(rows, []string{t.ID, t.Rule, last, next, text.Line(t.Name)})
	}
	switch {
	case asJSON:
		return writeJSON(c.out, tasks)
	case len(tasks) == 0:
		c.out.Print(say.F("There is no task. `ledger schedule add --help` shows how to make one.", "タスクはありません。追加方法は `ledger schedule add --help` を参照してください。"))
	default:
		c.out.Print(fitTasks(rows, c.out.Columns())...)
	}
	return nil
}

// fitTasks moves each rule and name below its task, if the table is too wide with them.
func fitTasks(rows [][]string, columns int) (lines []string) {
	if whole := term.Table(rows); !slices.ContainsFunc(whole, func(line string) bool { return text.Width(line) > columns }) {
		return whole
	}
	var short [][]string
	for _, row := range rows {
		short = append(short, []string{row[0], row[2], row[3]})
	}
	for i, line := range term.Table(short) {
		lines = append(lines, line)
		if i > 0 {
			for _, piece := range text.Wrap(strings.TrimPrefix(rows[i][4]+": "+rows[i][1], ": "), columns-2) {
				lines = append(lines, "  "+piece)
			}
		}
	}
	return lines
}

func weekday(lang text.Lang, t time.Time) string {
	if lang == text.Japanese {
		return string([]rune("日月火水木金土")[t.Weekday()])
	}
	return t.Format("Mon")
}

func (c *cli) nextTimes(ctx context.Context, id string, count int, asJSON bool) error {
	if count < 1 || count > 10_000 {
		return usagef("-n: write a number from 1 to 10000")
	}
	w, table := c.timetable(ctx)
	var ids []string
	for _, task := range table.File.Tasks {
		ids = append(ids, task.ID)
		if !strings.EqualFold(task.ID, id) {
			continue
		}
		if !task.Enabled {
			c.warn(words(w).F("%s is disabled, and does not run at these times", "%s は無効のため、これらの時刻には実行されません", task.ID))
		}
		times, lines := make([]time.Time, count), make([]string, count)
		for i, at := 0, w.Now(); i < count; i++ {
			at = task.Rule.Next(at, w.Config.Zone)
			times[i], lines[i] = at, at.Format("2006-01-02 15:04 ")+weekday(w.Config.Lang, at)
		}
		if asJSON {
			return writeJSON(c.out, times)
		}
		c.out.Print(lines...)
		return nil
	}
	if near := text.Near(id, ids); near != "" {
		return usagef("there is no task %q; did you mean %q?", text.Head(id, 64), near)
	}
	return usagef("there is no task %q; `ledger schedule list` shows them", text.Head(id, 64))
}

func (c *cli) checkSchedule(ctx context.Context) error {
	w := c.open()
	raw, err := timetable.Read(w.Home)
	var file *schedule.File
	if err == nil {
		file, err = timetable.Parse(w, raw, "")
	}
	if err != nil {
		c.errOut.Print(text.Plain(err.Error()))
		return exitCode(2)
	}
	if raw == nil {
		c.warn(words(w).F("there is no %s", "%s はありません", w.Home.Schedule()))
	} else {
		c.out.Print(words(w).F("%s has %s, and no mistake.", "%s に誤りはありません（タスク %s）。", w.Home.Schedule(), words(w).Count(len(file.Tasks), "task")))
	}
	for _, task := range file.Tasks {
		c.warnOfProgram(w, task)
	}
	c.timetable(ctx)
	return nil
}

// warnOfProgram tells of a task's command or agent that could not start now. That is no mistake in
// the file, since the program may be there by the time that it is due.
func (c *cli) warnOfProgram(w *workspace.Workspace, task schedule.Task) {
	if lack := lackOfProgram(w, task); lack != "" {
		c.warn(lack)
	}
}

func lackOfProgram(w *workspace.Workspace, task schedule.Task) string {
	if !task.Enabled {
		return ""
	} else if len(task.Command) == 0 {
		return lackOfAgent(w, task)
	}
	program := task.Command[0]
	if strings.ContainsAny(program, `/\`) {
		program = w.Home.Resolve(program)
	}
	if _, err := exec.LookPath(program); err != nil {
		return words(w).F("the task %s would fail: %s is not a program here; give its full path, and each argument as a word of its own. A pipe needs a shell, as in sh -c",
			"タスク %s は失敗します。%s を実行できません。フルパスで指定し、引数は1つずつ分けて書いてください。パイプには sh -c などのシェルが必要です", task.ID, text.Line(program))
	}
	return ""
}

// lackOfAgent says why the first of a prompt's agents could not start, if none of them could.
func lackOfAgent(w *workspace.Workspace, task schedule.Task) (lack string) {
	names := w.Config.Night.Agents
	if agent, err := w.Config.Agent(task.Agent); err == nil {
		names = []string{agent.Name}
	}
	for _, name := range slices.Backward(names) {
		_, err := batch.Locate(w.Config, name)
		if err == nil {
			return ""
		}
		lack = words(w).F("the task %s would fail: %v", "タスク %s は失敗します: %v", task.ID, err)
	}
	return lack
}

func (c *cli) listRequests(ctx context.Context, asJSON bool) error {
	w, table := c.timetable(ctx)
	if asJSON {
		return writeJSON(c.out, append([]slots.Request{}, table.Requests...))
	}
	for _, request := range table.Requests {
		c.out.Print(request.ID + request.Time.In(w.Config.Zone).Format("  2006-01-02 15:04  ") + words(w).Request(request.Request))
		// In whole, since it is what would be approved.
		for line := range strings.Lines(text.Plain(request.Prompt)) {
			c.out.Print("  | " + strings.TrimSuffix(line, "\n"))
		}
	}
	if len(table.Requests) == 0 {
		c.out.Print(words(w).F("No request is waiting.", "承認待ちの申請はありません。"))
	}
	return nil
}
