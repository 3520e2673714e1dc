package deploy

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"nightledger.example/ledger/deploy/internal/systemd"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
)

const (
	nightJob, verifyJob = events.JobNight, events.JobVerify
	dispatchJob         = events.JobDispatch
	selfTestJob         = "self-test"
	doctorJob           = "doctor"
	projectJob          = "project-"
	tickMinutes         = 30
)

var projectors = []string{"budget", "cooldowns", "metrics", "notify", "verdict"}

func jobNames() []string {
	names := []string{nightJob, verifyJob, dispatchJob, doctorJob, selfTestJob}
	for _, projector := range projectors {
		names = append(names, projectJob+projector)
	}
	return names
}

// Options are the choices of an install. An empty field keeps the installed value.
type Options struct {
	Scheduler string
	// Doctor is the time of the evening's check, or "none".
	Doctor string
	// Projectors are those to run every half hour, or just "none".
	Projectors []string
	// Console is "hidden" or "visible": whether Windows' tasks show a console window.
	Console string
}

// Describe returns what an install would be now, from the settings, this program and its
// environment. It changes nothing.
func Describe(ctx context.Context, w *workspace.Workspace, o Options) (*Description, error) {
	old, _ := Load(w.Home)
	old = cmp.Or(old, &Description{Home: w.Home})
	d := &Description{Form: form, Home: old.Home, Since: w.Now(), SinceReal: clock.System{}.Now(), Env: environment()}
	d.Scheduler = cmp.Or(strings.TrimSpace(text.Fold(o.Scheduler)), old.Scheduler)
	if d.Scheduler == "" {
		d.Scheduler = defaultScheduler(ctx)
	}
	if _, err := schedulerNamed(d.Scheduler); err != nil {
		return nil, fmt.Errorf("--scheduler: %w", err)
	}
	d.Binary = Self()
	if SameFile(d.Binary, d.copyPath()) && old.Binary != "" {
		d.Binary = old.Binary
	}
	if len(old.Jobs) > 0 && (old.job(nightJob) != nil || !w.Config.Night.Enabled) {
		d.Since, d.SinceReal = old.Since, old.SinceReal
	}
	if w.Config.Night.Enabled {
		d.Jobs = append(d.Jobs, d.daily(w, nightJob, w.Config.Night.Start, "run", "--scheduled"))
	}
	d.Jobs = append(d.Jobs, d.daily(w, verifyJob, w.Config.Night.Verify, "verify", "--scheduled"))
	d.Retimed = old.Retimed
	if old.job(nightJob) != nil && w.Config.Night.Enabled && len(old.stale(w)) > 0 {
		d.Retimed = w.Now()
	}
	d.Jobs = append(d.Jobs, job{Name: dispatchJob, Args: []string{"dispatch"}, EveryMinutes: tickMinutes})
	switch console := strings.TrimSpace(text.Fold(o.Console)); console {
	case "":
		d.ShowConsole = old.ShowConsole
	case "hidden", "visible":
		d.ShowConsole = console == "visible"
	default:
		return nil, text.F("--console: %q is not known%s", "--console: %q は使えません%s", text.Head(o.Console, 40), text.Suggest(console, []string{"hidden", "visible"}))
	}
	err := d.addExtras(w, old, o)
	for i := range d.Jobs {
		d.Jobs[i].Form = form
	}
	return d, err
}

func (d *Description) addExtras(w *workspace.Workspace, old *Description, o Options) error {
	if before := old.job(doctorJob); before != nil && o.Doctor == "" {
		o.Doctor = before.Wanted.String()
	}
	if o.Doctor != "" && o.Doctor != "none" {
		at, err := calendar.ParseTimeOfDay(o.Doctor)
		if err != nil {
			return fmt.Errorf("--doctor: %w", err)
		}
		d.Jobs = append(d.Jobs, d.daily(w, doctorJob, at, "doctor", "--scheduled"))
	}
	for _, name := range o.Projectors {
		if name != "none" && !slices.Contains(projectors, name) {
			return text.F("--project: %q is not known%s", "--project: %q は使えません%s", text.Head(name, 40), text.Suggest(name, projectors))
		}
	}
	for _, name := range projectors {
		if slices.Contains(o.Projectors, name) || o.Projectors == nil && old.job(projectJob+name) != nil {
			d.Jobs = append(d.Jobs, job{Name: projectJob + name, Args: []string{"project", name}, EveryMinutes: tickMinutes})
		}
	}
	return nil
}

func defaultScheduler(ctx context.Context) string {
	switch _, noCron := exec.LookPath("crontab"); {
	case runtime.GOOS == "windows":
		return Windows
	case runtime.GOOS == "darwin":
		return Launchd
	case noCron != nil || systemd.Reach(ctx) == nil:
		return Systemd
	}
	return Cron
}

// Self returns this program's path, and keeps a link that it was started through. A package
// manager points such a link at each new version, and removes the old file.
func Self() string {
	path, _ := os.Executable()
	if typed, err := exec.LookPath(os.Args[0]); err == nil && (path == "" || SameFile(typed, path)) {
		path, _ = filepath.Abs(typed)
	}
	return path
}

// environment returns the variables that a night needs and a scheduler does not set. It copies
// no others, since any of them might be a secret.
func environment() (env []string) {
	// A relative folder would mean another place at night.
	folders := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(folder string) bool { return !filepath.IsAbs(folder) })
	env = append(env, "PATH="+strings.Join(folders, string(os.PathListSeparator)))
	names := []string{"HOME", "LANG", "LC_ALL", "LC_MESSAGES", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"}
	if runtime.GOOS == "windows" {
		names = nil
	}
	for _, name := range append(names, "CLAUDE_CONFIG_DIR", "CODEX_HOME", "AGENT_CLI") {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}
