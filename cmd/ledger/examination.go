package main

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/sys/disk"
	"nightledger.example/ledger/internal/sys/power"
	"nightledger.example/ledger/internal/timetable"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/producers/batch"
	"nightledger.example/ledger/projectors/stats"
)

// examination is doctor's look at the coming night.
type examination struct {
	*workspace.Workspace
	checks
	say         wording.Words
	description *deploy.Description
	night       calendar.Night
	unproven    bool
}

func (e *examination) entries(ctx context.Context, installed bool) {
	say, d := e.say, e.description
	if !installed {
		e.add("entries", checkProblem, say.F("No scheduler entry is installed. Run `ledger deploy install`.", "スケジューラに未登録です。`ledger deploy install` を実行してください。"))
		return
	}
	s := readDeployment(ctx, e.Workspace, d)
	for _, problem := range s.Problems {
		e.add("entries", checkProblem, problem)
	}
	if len(s.Problems) == 0 {
		var times []string
		for _, entry := range s.Entries {
			times = append(times, entry.Job+" "+d.When(entry.Job))
		}
		e.add("entries", checkOK, say.F("The entries in %s are as installed: %s.", "%s のタスクは登録時のままです: %s。", d.Scheduler, strings.Join(times, ", ")))
	}
	if self, _ := os.Executable(); !deploy.SameFile(self, d.Binary) && !strings.HasPrefix(self, e.Home.Deploy("")) {
		e.add("entries", checkNote, say.F("The night runs %s, which is not this program.", "夜間に実行されるのは %s で、このプログラムではありません。", d.Binary))
	}
	switch onPower, onBattery, known := power.WakeTimers(); {
	case known && !onPower:
		e.add("wake", checkProblem, say.F("The power plan forbids wake timers. Enable Power Options > Sleep > Allow wake timers.", "電源プランでスリープ解除タイマーが無効です。「電源オプション > スリープ > スリープ解除タイマーの許可」を有効にしてください。"))
	case known && !onBattery:
		e.add("wake", checkNote, say.F("Wake timers are off on battery, so leave the machine plugged in.", "バッテリ駆動時はスリープ解除タイマーが無効です。電源につないでおいてください。"))
	case known:
		e.add("wake", checkOK, say.F("Wake timers are allowed.", "スリープ解除タイマーは有効です。"))
	case d.Scheduler == deploy.Windows:
		e.add("wake", checkNote, say.F("The power plan could not be read. Check that it allows wake timers.", "電源プランを読めませんでした。スリープ解除タイマーが有効か確認してください。"))
	case e.Config.Night.Enabled:
		e.add("wake", checkNote, say.F("%s cannot wake the machine, so it must be awake at %s.", "%s はスリープを解除できません。%s にはマシンを起動しておいてください。", d.Scheduler, e.Config.Night.Start))
	}
	if !d.Lingers() && d.Scheduler == deploy.Systemd {
		e.add("login", checkNote, say.F("The timers stop when you log out. `loginctl enable-linger` keeps them.", "ログアウトするとタイマーが止まります。`loginctl enable-linger` で維持できます。"))
	} else if !d.Lingers() {
		e.add("login", checkNote, say.F("The entries fire only while you are logged on; a locked screen is fine.", "タスクはログオン中にのみ起動します（画面ロックは問題ありません）。"))
	}
}

// shellOnly names the variables that agents go by, which this shell has and the night will not.
func (e *examination) shellOnly(getenv func(string) string) {
	var lost []string
	night := e.description.Environ()
	for _, name := range []string{
		"HTTPS_PROXY", "https_proxy", "NODE_EXTRA_CA_CERTS", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN",
		"CODEX_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "DEEPSEEK_API_KEY", "GROQ_API_KEY", "SSH_AUTH_SOCK",
	} {
		kept := slices.ContainsFunc(night, func(pair string) bool { return strings.HasPrefix(strings.ToUpper(pair), strings.ToUpper(name)+"=") })
		if getenv(name) != "" && !kept && e.Config.Values[name] == "" {
			lost = append(lost, name)
		}
	}
	if lost != nil {
		e.add("environment", checkNote, e.say.F("The night will not have this shell's %s. Keys go in secrets.env, and the rest in agents.NAME.env.", "夜間にはこのシェルの %s がありません。キーは secrets.env に、その他は agents.NAME.env に書いてください。", strings.Join(lost, ", ")))
	}
}

// all makes the checks that depend on the environment.
func (e *examination) all(ctx context.Context) {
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

func (e *examination) settings() {
	if e.Broken != nil {
		e.add("settings", checkProblem, e.say.Trouble(events.ReasonSettings, "", e.Broken.Error()))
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

// agents finds it a problem if no agent could start before the deadline.
func (e *examination) agents(ctx context.Context, request batch.Request) {
	_, deadline := request.Times(e.Workspace)
	cooling := map[string]time.Time{}
	fold, _ := e.Cooldowns(ctx)
	for _, c := range fold.Active(e.night.Start) {
		cooling[c.Agent] = c.Until
	}
	var hindered []string
	usable := false
	for _, name := range request.Settings.Agents {
		program, err := batch.Locate(e.Config, name)
		until, cools := cooling[name]
		switch {
		case err != nil:
			hindered = append(hindered, err.Error())
		case cools:
			usable = usable || request.Settings.WaitForReset && request.Fits(deadline.Sub(until))
			hindered = append(hindered, e.say.F("%s cools down until %s. `ledger budget --clear %[1]s` ends that.", "%s は %s まで休止中です。`ledger budget --clear %[1]s` で解除できます。", name, until.Format("2006-01-02 15:04")))
		default:
			usable = true
		}
		if err == nil {
			e.add("agent", checkOK, e.say.F("The agent %s is %s.", "エージェント %s は %s です。", name, program))
		}
	}
	for _, why := range hindered {
		if usable {
			e.add("agent", checkNote, why)
		} else {
			e.add("agent", checkProblem, why)
		}
	}
}

// steps looks for the program with which each prepare step and the check begin.
func (e *examination) steps() {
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

func (e *examination) todo(ctx context.Context, request batch.Request) {
	say := e.say
	plan, abort := batch.MakePlan(ctx, e.Workspace, request)
	if abort == nil {
		abort = request.Obstacle()
	}
	if abort != nil {
		e.add("todo", checkProblem, say.Trouble(abort.Reason, abort.Subject, abort.Detail))
		return
	}
	for _, item := range plan.Items {
		if item.Fault != "" {
			e.add("todo", checkProblem, item.Fault)
		}
	}
	for _, warning := range plan.Warnings {
		e.add("settings", checkNote, warning)
	}
	window := plan.Deadline.Sub(e.night.Start)
	switch items, slots := say.Count(len(plan.Items), "item"), int(window/request.Settings.Timeout); {
	case len(plan.Items) == 0:
		e.add("todo", checkNote, say.F("%s has no item to run; `ledger plan` says why.", "%s に実行する項目がありません。理由は `ledger plan` で確認できます。", plan.Todo))
	case !request.Fits(window):
		e.add("slots", checkProblem, say.F("No item fits between night.start and night.deadline. Move them apart.", "night.start から night.deadline までに1件も入りません。間隔を広げてください。"))
	case len(plan.Items) > slots:
		e.add("slots", checkNote, say.F("%s has %s, and the night has %d full slots. The rest run if time is left.", "%s には%sありますが、確実な枠は%d件です。残りは時間があれば実行します。", plan.Todo, items, slots))
	default:
		e.add("todo", checkOK, say.F("%s has %s, and the night has %d slots.", "%s には%sあり、枠は%d件です。", plan.Todo, items, slots))
	}
}

// proof looks for a real item that came to something. Nothing else shows that the agent is
// logged in, and may write.
func (e *examination) proof(ctx context.Context) {
	result := e.LastResult(ctx, func(event events.Event) bool {
		exit, _ := event.Data.(events.Exit)
		return stats.Result(event) && exit.Source == events.SourceNight && !exit.Answered
	})
	if e.unproven = result == nil; e.unproven {
		e.add("proof", checkNote, e.say.F("It is not proven: no item has ever ended as success or incomplete. Run `ledger run --max 1`.", "未実証（not proven）: 成功または未完了で終わった項目がまだありません。`ledger run --max 1` を実行してください。"))
	} else {
		e.add("proof", checkOK, e.say.F("An item last came to a result at %s.", "最後に成果が出たのは %s です。", result.Time.In(e.Config.Zone).Format("2006-01-02 15:04")))
	}
}

// cluster connects anew, with the credentials that the night will have.
func (e *examination) cluster(ctx context.Context) {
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

// leastFree is room for a night's output, at a few megabytes an attempt, and for the store's next blocks.
const leastFree = 500 << 20

func (e *examination) place() {
	say, home := e.say, string(e.Home)
	info, err := disk.Stat(home)
	if err == nil {
		var probe *os.File
		if probe, err = os.CreateTemp(home, ".probe"); err == nil {
			_, _ = probe.Close(), os.Remove(probe.Name())
		}
	}
	switch {
	case err != nil:
		e.add("disk", checkProblem, say.F("The home cannot be written (%v). Free some space, or correct its permissions.", "ホームに書き込めません（%v）。空き容量と権限を確認してください。", err))
	case info.Free < leastFree:
		e.add("disk", checkProblem, say.F("Only %d MB are free for %s. Free some space.", "%[2]s の空き容量が %[1]d MB しかありません。空きを増やしてください。", info.Free>>20, home))
	default:
		e.add("disk", checkOK, say.F("%.1f GB are free for %s.", "%[2]s の空き容量は %.1[1]f GB です。", float64(info.Free)/(1<<30), home))
	}
	for _, kind := range []string{info.Network, disk.Synced(home)} {
		if kind != "" {
			e.add("home", checkProblem, say.F("The home is in a synced or network folder (%s), which can damage the log. Uninstall, move it to a local one, and install again.", "ホームが同期フォルダまたはネットワーク上（%s）にあり、ログが壊れるおそれがあります。登録を解除してからローカルへ移し、再登録してください。", kind))
		}
	}
}

func (e *examination) channels(ctx context.Context) {
	say := e.say
	if names := notifier.Channels(e.Workspace); len(names) == 0 {
		e.add("notify", checkProblem, say.F("Nobody would be told. Add a [[notify]] table to %s.", "通知先がありません。%s に [[notify]] を追加してください。", e.Home.Settings()))
	} else {
		e.add("notify", checkOK, say.F("Verdicts go to %s; `ledger doctor --notify` tries that.", "通知先は %s です（`ledger doctor --notify` で試せます）。", strings.Join(names, ", ")))
	}
	if owed := notifier.Owed(ctx, e.Workspace); len(owed) > 0 {
		e.add("notify", checkProblem, say.F("%s did not arrive; `ledger status` says why.", "未送信の判定が%sあります。理由は `ledger status` で確認できます。", say.Count(len(owed), "verdict")))
	}
	if e.Config.Heartbeat == "" {
		e.add("heartbeat", checkNote, say.F("Without a heartbeat, a machine that stays off is told of only once it is back.", "heartbeat が未設定のため、マシンが止まったままの場合は復帰するまで通知されません。"))
	}
}
