package app

import (
	"context"

	"nightledger.example/ledger/producers/batch"
)

// todo checks that the TODO file can be read, and that its items fit in the night.
func (d *doctor) todo(ctx context.Context, request batch.Request) {
	say := d.say
	plan, abort := batch.MakePlan(ctx, d.Workspace, request)
	if abort == nil {
		abort = request.Obstacle()
	}
	if abort != nil {
		d.add("todo", CheckProblem, say.Trouble(abort.Reason, abort.Subject, abort.Detail))
		return
	}
	checkSources(ctx, d.Workspace, plan, &d.CheckReport)
	for _, item := range plan.Items {
		if item.Fault != "" {
			d.add("todo", CheckProblem, item.Fault)
		}
	}
	for _, err := range plan.FindBases(ctx, d.Workspace, request) {
		d.add("settings", CheckProblem, err.Error())
	}
	for _, warning := range plan.Warnings {
		d.add("settings", CheckNote, warning)
	}
	for _, notice := range idleNotices(say, plan) {
		d.add("todo", CheckNote, notice)
	}
	if len(plan.Items) > 0 && len(plan.Unread) > 0 {
		d.add("todo", CheckNote, say.F("%s has %s that gave no item; `ledger plan` shows where.", "%s には項目にならなかったリストが%sあります。場所は `ledger plan` で確認できます。", plan.Todo, say.Count(len(plan.Unread), "list")))
	}
	// With several sources, the counts are those of all.
	if len(plan.Sources) != 1 || plan.Sources[0] != request.Settings.Todo {
		plan.Todo = say.F("The queue", "キュー")
	}
	window := plan.Deadline.Sub(d.night.Start)
	switch items, slots := say.Count(len(plan.Items), "item"), int(window/request.Settings.Timeout)*request.Settings.Parallel; {
	case len(plan.Items) == 0:
		d.add("todo", CheckNote, say.F("%s has no item to run; `ledger plan` says why.", "%s に実行する項目がありません。理由は `ledger plan` で確認できます。", plan.Todo))
	case !request.Fits(window):
		d.add("slots", CheckProblem, say.F("No item fits between night.start and night.deadline. Move them apart.", "night.start から night.deadline までに1件も入りません。間隔を広げてください。"))
	case len(plan.Items) > slots:
		d.add("slots", CheckNote, say.F("%s has %s, and the night has %d full slots. The rest run if time is left.", "%s には%sありますが、確実な枠は%d件です。残りは時間があれば実行します。", plan.Todo, items, slots))
	default:
		d.add("todo", CheckOK, say.F("%s has %s, and the night has %d slots.", "%s には%sあり、枠は%d件です。", plan.Todo, items, slots))
	}
}
