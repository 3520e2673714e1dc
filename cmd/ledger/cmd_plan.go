package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/producers/batch"
)

func (c *cli) planCommand() *cobra.Command {
	var flags nightFlags
	cmd := &cobra.Command{
		Use:     "plan",
		Short:   "Show what a run would do now, and what it would leave out",
		Example: "  ledger plan --todo HANDOFF.md",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.plan(cmd.Context(), &flags) },
	}
	flags.register(cmd)
	return cmd
}

func (c *cli) plan(ctx context.Context, flags *nightFlags) error {
	hurry()
	w := c.openQuietly()
	if w.Broken != nil {
		return w.Broken
	}
	w.Log.Glance(w.Config.Host)
	say := words(w)
	request := batch.Request{Settings: w.Config.Night, Redo: flags.redo, Scheduled: flags.scheduled, Began: w.Now()}
	flags.apply(&request.Settings)
	if !w.Config.Night.Enabled {
		c.warn(say.Disabled())
	}
	plan, abort := batch.MakePlan(ctx, w, request)
	if abort != nil {
		return errors.New(say.Trouble(abort.Reason, abort.Subject, abort.Detail))
	}
	for _, warning := range w.Config.Warnings {
		c.warn(warning)
	}
	for _, why := range slices.Concat(plan.Unready, plan.Warnings) {
		c.warn(why)
	}
	for _, item := range plan.Items {
		if item.Fault != "" {
			c.warn(item.Fault)
		}
	}
	if abort := request.Obstacle(); abort != nil {
		c.warn(say.Trouble(abort.Reason, abort.Subject, abort.Detail))
	}
	if !request.Fits(plan.Deadline.Sub(w.Now())) {
		c.warn(say.F("the deadline is too near, or past: a run would start no item", "締切が近いか過ぎているため、今実行しても項目は始まりません"))
	}
	if w.Config.Night.Enabled && traces.Stopped(w.Home) {
		c.warn(say.Killswitch(w.Home.Killswitch()))
	}
	for _, notice := range idleNotices(say, plan) {
		c.warn(notice)
	}
	if flags.json {
		return writeJSON(c.out, plan)
	}
	c.out.Print(planLines(say, plan, request)...)
	return nil
}

// idleNotices says what would give a plan without items something to run.
func idleNotices(say wording.Words, plan batch.Plan) []string {
	switch {
	case plan.Empty:
		return []string{say.Note(events.Note{Topic: events.TopicTodoEmpty, Subject: plan.Todo})}
	case len(plan.Items) > 0 || len(plan.Unread) == 0:
		return nil
	}
	notices := []string{say.Note(plan.Unread[0].Note(plan.Todo))}
	if more := len(plan.Unread) - 1; more > 0 {
		notices = append(notices, say.Note(events.Note{Topic: events.TopicMoreUnread, Number: more}))
	}
	return notices
}

func planLines(say wording.Words, plan batch.Plan, request batch.Request) []string {
	lines := []string{
		say.F("Night %s: %s to run from %s", "%s の夜: %sを実行します（%s）", plan.Night, say.Count(len(plan.Items), "item"), text.Line(plan.Todo)),
		say.F("Working in %s", "作業フォルダ: %s", text.Line(request.Workdir())),
		say.F("Room for %s of %s each before the deadline, %s", "締切 %[3]s までに、1件%[2]sなら%[1]s入ります",
			say.Count(plan.Slots, "item"), say.Duration(request.Settings.Timeout), plan.Deadline.Format("2006-01-02 15:04")),
	}
	at := func(line int) string { return say.F("line %d", "%d行目", line) }
	var rows [][]string
	for i, item := range plan.Items {
		title := text.Line(item.Title)
		if own := ownSettings(say, item, request.Settings.Route); own != "" {
			title += "  [" + own + "]"
		}
		if item.Tried > 0 {
			title += say.F("  (nights without a success: %d)", "（%d晩成功していません）", item.Tried)
		}
		if i >= plan.Slots {
			title += say.F("  (if time is left)", "（時間が残れば）")
		}
		rows = append(rows, []string{fmt.Sprintf("  %d.", i+1), at(item.Line), title})
	}
	if len(rows) > 0 {
		lines = append(append(lines, ""), term.Table(rows)...)
	}
	rows = nil
	for _, dropped := range plan.Dropped {
		rows = append(rows, []string{"  " + at(dropped.Line), say.Reason(dropped.Reason), text.Line(dropped.Title)})
	}
	if len(rows) > 0 {
		lines = append(append(lines, "", say.F("Dropped:", "実行しない行:")), term.Table(rows)...)
	}
	rows = nil
	for _, list := range plan.Unread {
		heading := text.Line(list.Heading)
		if list.Reason == events.ReasonUnderTicked {
			heading += say.F("  (inside a ticked item)", "（完了済みの項目の中）")
		}
		rows = append(rows, []string{"  " + at(list.Line), say.Count(list.Length, "bullet"), strings.TrimSpace(heading)})
	}
	if len(rows) > 0 {
		lines = append(append(lines, "", say.F("Unread lists:", "項目にならなかったリスト:")), term.Table(rows)...)
	}
	return lines
}

// ownSettings lists the settings that only this item has.
func ownSettings(say wording.Words, item batch.Item, routed bool) string {
	own := []string{"", item.Agent, "", item.Workdir}
	if routed {
		own[0] = string(item.Kind)
	}
	if item.TimeoutMS > 0 {
		own[2] = say.Duration(time.Duration(item.TimeoutMS) * time.Millisecond)
	}
	return text.Line(strings.Join(slices.DeleteFunc(own, func(s string) bool { return s == "" }), ", "))
}
