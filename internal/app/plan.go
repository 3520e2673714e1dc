package app

import (
	"context"
	"errors"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/producers/batch"
)

// BatchOptions are the options that [Plan] and [Run] share.
type BatchOptions struct {
	// Redo includes the items that have succeeded before.
	Redo bool
	// Scheduled means that a scheduler started this, for the latest night.start.
	Scheduled bool
	// Only is the start of the ID or title of the one item to run. [Run] takes the result of [FindOnly].
	Only string
	// Overrides are applied to the settings in order.
	Overrides []func(*config.Night)
}

func (o BatchOptions) apply(night *config.Night) {
	for _, override := range o.Overrides {
		override(night)
	}
}

// PlanItem is an item of a [NightPlan].
type PlanItem = batch.Item

// NightPlan is the result of [Plan].
type NightPlan struct {
	Plan batch.Plan
	// Settings has the overrides applied.
	Settings config.Night
	Workdir  string
	// Warnings may come with an error.
	Warnings []string
}

// Plan returns what a run would do now, and what it would leave out. It records nothing.
func Plan(ctx context.Context, w *workspace.Workspace, o BatchOptions) (result NightPlan, err error) {
	if w.Broken != nil {
		return result, w.Broken
	}
	say := words(w)
	request := batch.Request{Settings: w.Config.Night, Redo: o.Redo, Scheduled: o.Scheduled, Began: w.Now()}
	o.apply(&request.Settings)
	if !w.Config.Night.Enabled {
		result.Warnings = []string{say.Disabled()}
	}
	request.Only, err = FindOnly(ctx, w, o)
	if err != nil {
		return result, err
	}
	plan, abort := batch.MakePlan(ctx, w, request)
	if abort != nil {
		return result, errors.New(say.Trouble(abort.Reason, abort.Subject, abort.Detail))
	}
	for _, problem := range plan.FindBases(ctx, w, request) {
		plan.Warnings = append(plan.Warnings, problem.Error())
	}
	// The plan is only shown, so its texts are masked like its titles.
	plan.Background = w.Masker.Text(plan.Background)
	for i := range plan.Items {
		plan.Items[i].Text = w.Masker.Text(plan.Items[i].Text)
		plan.Items[i].Check = w.Masker.Text(plan.Items[i].Check)
	}
	return NightPlan{plan, request.Settings, request.Workdir(), append(result.Warnings, planWarnings(w, plan, request)...)}, nil
}

// FindOnly returns the whole ID of the item that o.Only names, or "" if that is empty.
func FindOnly(ctx context.Context, w *workspace.Workspace, o BatchOptions) (string, error) {
	if o.Only == "" || w.Broken != nil {
		return "", w.Broken
	}
	request := batch.Request{Settings: w.Config.Night, Began: w.Now()}
	o.apply(&request.Settings)
	item, err := findOpenItem(ctx, w, request, o.Only)
	return item.ID, err
}

func planWarnings(w *workspace.Workspace, plan batch.Plan, request batch.Request) []string {
	say := words(w)
	warnings := slices.Concat(w.Config.Warnings, plan.Unready, plan.Warnings)
	for _, fault := range plan.Faults {
		warnings = append(warnings, say.Note(fault.Note()))
	}
	for _, item := range plan.Items {
		if item.Fault != "" {
			warnings = append(warnings, item.Fault)
		}
	}
	if abort := request.Obstacle(); abort != nil {
		warnings = append(warnings, say.Trouble(abort.Reason, abort.Subject, abort.Detail))
	}
	if !request.Fits(plan.Deadline.Sub(w.Now())) {
		warnings = append(warnings, say.F("the deadline is too near, or past: a run would start no item", "締切が近いか過ぎているため、今実行しても項目は始まりません"))
	}
	if w.Config.Night.Enabled && traces.Stopped(w.Home) {
		warnings = append(warnings, say.Killswitch(w.Home.Killswitch()))
	}
	if off := w.Off(plan.Night); off != nil {
		warnings = append(warnings, say.Note(off.Note()))
	}
	return append(warnings, idleNotices(say, plan)...)
}

// idleNotices says what would give a plan without items something to run.
func idleNotices(say wording.Words, plan batch.Plan) []string {
	switch {
	case plan.Empty && len(plan.Items) == 0:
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
