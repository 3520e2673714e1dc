package app

import (
	"context"
	"os"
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

// DoctorOptions says what [Doctor] may send.
type DoctorOptions struct {
	// Notify sends a test message to every channel, and pings the heartbeat.
	Notify bool
	// Scheduled sends the problems to the channels, if there are any.
	Scheduled bool
}

// Doctor checks whether the coming night will work. It starts no agent and repairs nothing.
//
// It replaces the process's environment by the night's while it checks, so nothing else in the
// process may run at the same time.
func Doctor(ctx context.Context, w *workspace.Workspace, o DoctorOptions) (CheckReport, error) {
	description, installed, err := loadDescription(ctx, w, deploy.Options{})
	if err != nil {
		return CheckReport{}, err
	}
	d := &doctor{Workspace: w, say: words(w), description: description, night: w.Config.Nights().Of(nextStart(w))}
	d.entries(ctx, installed)
	d.shellOnly(os.Getenv)
	withNightEnv(w, description, func(bare *workspace.Workspace) {
		d.Workspace = bare
		d.all(ctx)
		if o.Notify {
			sendTestMessage(ctx, bare, &d.CheckReport)
		}
		d.heartbeat(ctx, o.Notify)
	})
	switch {
	case !d.OK:
		d.Conclusion = d.say.F("Tonight will not work as it should: %s.", "このままでは今夜は正しく動きません（問題 %s）。", d.say.Count(len(d.problems()), "problem"))
	case d.unproven:
		d.Conclusion = d.say.F("Nothing is wrong, but it is not proven.", "問題は見つかりませんが、未実証（not proven）です。")
	default:
		d.Conclusion = d.say.F("Tonight should work.", "今夜は動く見込みです。")
	}
	if o.Scheduled && !d.OK {
		d.notifyProblems(ctx, w)
	}
	return d.CheckReport, nil
}

// doctor is one call of [Doctor]. Each of its methods adds the checks on one subject.
type doctor struct {
	*workspace.Workspace
	CheckReport
	say         wording.Words
	description *deploy.Description
	night       calendar.Night
	unproven    bool
}

// all makes the checks that depend on the environment.
func (d *doctor) all(ctx context.Context) {
	d.settings()
	switch {
	case !d.Config.Night.Enabled:
		d.add("night", CheckNote, d.say.Disabled())
	case d.Broken == nil:
		request := batch.Request{Settings: d.Config.Night, Scheduled: true, Began: d.night.Start}
		d.agents(ctx, request)
		d.steps()
		d.todo(ctx, request)
		d.proof(ctx)
	}
	if timetable.Used(d.Home) {
		d.schedule(ctx)
	}
	d.homeDisk()
	d.cluster(ctx)
	d.channels(ctx)
}

func (d *doctor) settings() {
	if d.Broken != nil {
		d.add("settings", CheckProblem, d.say.Trouble(events.ReasonSettings, "", d.Broken.Error()))
	}
	if d.Config.ChannelsKept {
		d.add("settings", CheckProblem, d.say.Note(events.Note{Topic: events.TopicLostChannels, Subject: d.Home.Settings()}))
	}
	for _, warning := range d.Config.Warnings {
		d.add("settings", CheckNote, warning)
	}
	if traces.Stopped(d.Home) && d.Config.Night.Enabled {
		d.add("killswitch", CheckProblem, d.say.Killswitch(d.Home.Killswitch()))
	}
	if lock := runningLock(d.Workspace); lock != nil && lock.Night < d.night.Name {
		d.add("lock", CheckNote, d.say.Note(events.Note{Topic: events.TopicLockHeld, Number: lock.PID, At: &lock.StartedAt}))
	}
}

func (d *doctor) schedule(ctx context.Context) {
	table := timetable.Load(ctx, d.Workspace)
	if table.Snag != nil {
		d.add("schedule", CheckProblem, d.say.Snag(*table.Snag))
		return
	}
	d.add("schedule", CheckOK, d.say.F("schedule.json has %s.", "schedule.json のタスクは%sです。", d.say.Count(len(table.File.Tasks), "task")))
	for _, task := range table.File.Tasks {
		if problem := missingProgram(d.Workspace, task); problem != "" {
			d.add("schedule", CheckProblem, problem)
		}
	}
}

// steps looks for the program with which each prepare step and the check begin.
func (d *doctor) steps() {
	const builtIn = " cd echo set export source eval exec exit true false test if for while case command ulimit umask call dir copy del md mkdir pushd rem start type "
	night := d.Config.Night
	for _, step := range append(slices.Clip(night.Prepare), config.Step{Run: night.Check, Required: true}) {
		program, _, _ := strings.Cut(strings.TrimSpace(step.Run), " ")
		if _, err := exec.LookPath(program); err == nil || !events.ValidName(program) || strings.Contains(builtIn, " "+strings.ToLower(program)+" ") {
			continue
		}
		level := CheckNote
		if step.Required {
			level = CheckProblem
		}
		d.add("steps", level, d.say.F("`%s` needs %s, which is not on the night's PATH. Add it to yours, and run `ledger deploy install`.", "`%s` に必要な %s が夜間の PATH にありません。PATH に追加して `ledger deploy install` を実行してください。", step.Run, program))
	}
}

// cluster connects anew, with the credentials that the night will have.
func (d *doctor) cluster(ctx context.Context) {
	if d.Config.Log == nil {
		return
	}
	w := workspace.With(d.Home, d.Clock, d.Config, d.Broken)
	defer w.Close()
	if problem := ClusterProblem(ctx, w); problem != "" {
		d.add("cluster", CheckProblem, problem)
	} else {
		d.add("cluster", CheckOK, d.say.F("The cluster answers (%s).", "クラスタに接続できます（%s）。", d.Config.Log.Servers()))
	}
}
