package main

import (
	"context"
	"os/exec"
	"slices"
	"strings"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/timetable"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/producers/batch"
)

// doctor checks whether the coming night will work.
type doctor struct {
	*workspace.Workspace
	checks
	say         wording.Words
	description *deploy.Description
	night       calendar.Night
	unproven    bool
}

// all makes the checks that depend on the environment.
func (e *doctor) all(ctx context.Context) {
	e.settings()
	switch {
	case !e.Config.Night.Enabled:
		e.add("night", checkNote, e.say.Disabled())
	case e.Broken == nil:
		request := batch.Request{Settings: e.Config.Night, Scheduled: true, Began: e.night.Start}
		e.agents(ctx, request)
		e.steps()
		e.todo(ctx, request)
		e.proof(ctx)
	}
	if timetable.Used(e.Home) {
		if table := timetable.Load(ctx, e.Workspace); table.Snag != nil {
			e.add("schedule", checkProblem, e.say.Snag(*table.Snag))
		} else {
			e.add("schedule", checkOK, e.say.F("schedule.json has %s.", "schedule.json のタスクは%sです。", e.say.Count(len(table.File.Tasks), "task")))
			for _, task := range table.File.Tasks {
				if lack := lackOfProgram(e.Workspace, task); lack != "" {
					e.add("schedule", checkProblem, lack)
				}
			}
		}
	}
	e.place()
	e.cluster(ctx)
	e.channels(ctx)
}

func (e *doctor) settings() {
	if e.Broken != nil {
		e.add("settings", checkProblem, e.say.Trouble(events.ReasonSettings, "", e.Broken.Error()))
	}
	if e.Config.ChannelsKept {
		e.add("settings", checkProblem, e.say.Note(events.Note{Topic: events.TopicLostChannels, Subject: e.Home.Settings()}))
	}
	for _, warning := range e.Config.Warnings {
		e.add("settings", checkNote, warning)
	}
	if traces.Stopped(e.Home) && e.Config.Night.Enabled {
		e.add("killswitch", checkProblem, e.say.Killswitch(e.Home.Killswitch()))
	}
	if lock := traces.ReadRunLock(e.Home); lock != nil && lock.Held && lock.Night < e.night.Name {
		e.add("lock", checkNote, e.say.Note(events.Note{Topic: events.TopicLockHeld, Number: lock.PID, At: &lock.StartedAt}))
	}
}

// steps looks for the program with which each prepare step and the check begin.
func (e *doctor) steps() {
	const builtIn = " cd echo set export source eval exec exit true false test if for while case command ulimit umask call dir copy del md mkdir pushd rem start type "
	night := e.Config.Night
	for _, step := range append(slices.Clip(night.Prepare), config.Step{Run: night.Check, Required: true}) {
		program, _, _ := strings.Cut(strings.TrimSpace(step.Run), " ")
		if _, err := exec.LookPath(program); err == nil || !events.ValidName(program) || strings.Contains(builtIn, " "+strings.ToLower(program)+" ") {
			continue
		}
		level := checkNote
		if step.Required {
			level = checkProblem
		}
		e.add("steps", level, e.say.F("`%s` needs %s, which is not on the night's PATH. Add it to yours, and run `ledger deploy install`.", "`%s` に必要な %s が夜間の PATH にありません。PATH に追加して `ledger deploy install` を実行してください。", step.Run, program))
	}
}

// cluster connects anew, with the credentials that the night will have.
func (e *doctor) cluster(ctx context.Context) {
	if e.Config.Log == nil {
		return
	}
	w := workspace.With(e.Home, e.Clock, e.Config, e.Broken)
	defer w.Close()
	if trouble := clusterTrouble(ctx, w); trouble != "" {
		e.add("cluster", checkProblem, trouble)
	} else {
		e.add("cluster", checkOK, e.say.F("The cluster answers (%s).", "クラスタに接続できます（%s）。", e.Config.Log.Servers()))
	}
}
