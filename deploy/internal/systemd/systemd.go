// Package systemd keeps entries as a timer and a service of the user's own manager.
package systemd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"nightledger.example/ledger/deploy/internal/scheduler"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/text"
)

// Systemd is `systemctl --user`.
type Systemd struct{}

// KnowsZones implements [scheduler.Scheduler].
func (Systemd) KnowsZones() bool { return true }

func path(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), home.Tilde("~/.config")), "systemd", "user", name)
}

func systemctl(ctx context.Context, args ...string) (string, error) {
	// Under cron or su, XDG_RUNTIME_DIR is unset, and systemctl cannot find the manager.
	env := []string{"XDG_RUNTIME_DIR=" + cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), fmt.Sprint("/run/user/", os.Getuid())), "TZ=UTC"}
	return scheduler.Tool(ctx, "", env, append([]string{"systemctl", "--user"}, args...)...)
}

// Reach fails unless the user's manager answers. `is-system-running` is not reliable for this.
func Reach(ctx context.Context) error {
	_, err := systemctl(ctx, "show", "--property=Version")
	if _, refused := errors.AsType[*scheduler.ExitError](err); refused {
		return fmt.Errorf("%w; `loginctl enable-linger` starts a manager for this user", err)
	}
	return err
}

// Lingers reports whether the user's manager runs while they are logged out.
func Lingers(user string) bool {
	_, err := os.Stat(filepath.Join("/var/lib/systemd/linger", user))
	return err == nil
}

// show returns a unit's properties. systemctl exits 0 for a missing unit, and prints them in its
// own order.
func show(ctx context.Context, unit string) (map[string]string, error) {
	out, err := systemctl(ctx, "show", unit,
		"--property=LoadState,ActiveState,UnitFileState,NeedDaemonReload,ExecMainStatus,ExecMainStartTimestamp,ExecMainExitTimestamp")
	properties := map[string]string{}
	for line := range strings.Lines(out) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		properties[name] = value
	}
	return properties, err
}

// Inspect implements [scheduler.Scheduler]. It compares the files, since `show` loses the
// boundaries between arguments. It ignores LastTriggerUSec, which may be a time at which nothing
// fired.
func (s Systemd) Inspect(ctx context.Context, e scheduler.Entry, _, _ time.Time) (found events.Entry, err error) {
	files, err := s.Render(e)
	if err != nil {
		return found, err
	}
	var d scheduler.Differences
	for _, file := range files {
		stored, err := text.ReadBytes(path(file.Name), scheduler.MaxFile)
		if errors.Is(err, fs.ErrNotExist) {
			found.Standing, found.Detail = events.StandingMissing, path(file.Name)
			continue
		} else if err != nil {
			return found, err
		}
		if len(stored) == 0 { // An empty unit, or a link to /dev/null.
			return events.Entry{Standing: events.StandingDisabled, Detail: file.Name + " is masked"}, nil
		}
		compare(&d, string(stored), file.Text)
		d = append(d, dropIns(file.Name)...)
	}
	if found.Standing != "" {
		return found, nil
	}
	timer, err := show(ctx, e.Name+".timer")
	if err != nil {
		return found, err
	}
	service, err := show(ctx, e.Name+".service")
	// A result means nothing without a start: a unit that never ran also shows 0.
	if started, parseErr := time.Parse("Mon 2006-01-02 15:04:05 MST", service["ExecMainStartTimestamp"]); parseErr == nil {
		found.LastRun = new(events.At(started))
		if code, parseErr := strconv.ParseInt(service["ExecMainStatus"], 10, 64); parseErr == nil && service["ExecMainExitTimestamp"] != "" {
			found.LastResult = &code
		}
	}
	switch {
	case timer["UnitFileState"] == "disabled", strings.HasPrefix(timer["UnitFileState"], "masked"), service["LoadState"] == "masked":
		found.Standing, found.Detail = events.StandingDisabled, "its timer is "+timer["UnitFileState"]
	case timer["ActiveState"] == "inactive" && timer["LoadState"] == "loaded":
		found.Standing, found.Detail = events.StandingDisabled, "its timer is stopped"
	default:
		d.Compare("the timer's state", timer["ActiveState"], "active")
		if timer["NeedDaemonReload"] == "yes" || service["NeedDaemonReload"] == "yes" {
			d = append(d, "systemd has not read its files since they changed")
		}
		found.Standing, found.Detail = d.Standing()
	}
	return found, err
}

// dropIns describes the drop-ins that override what the unit runs, or when.
func dropIns(unit string) (found []string) {
	entries, _ := os.ReadDir(path(unit + ".d"))
	for _, entry := range entries {
		file := filepath.Join(path(unit+".d"), entry.Name())
		content, _ := text.ReadBytes(file, scheduler.MaxFile)
		if keys := overrides(string(content)); len(keys) > 0 && strings.HasSuffix(file, ".conf") {
			found = append(found, file+" sets "+strings.Join(keys, ", ")+", which only you can take out")
		}
	}
	return found
}

// Install implements [scheduler.Scheduler]. It leaves the user's drop-ins alone.
func (s Systemd) Install(ctx context.Context, e scheduler.Entry) error {
	files, err := s.Render(e)
	if err == nil {
		err = Reach(ctx)
	}
	if err != nil {
		return err
	}
	// A timer with an old stamp, or with a new time that has passed, would fire at once.
	resetTimer(ctx, e.Name)
	for _, file := range files {
		err = errors.Join(err, atomicfile.Write(path(file.Name), []byte(file.Text)))
	}
	for _, args := range [][]string{{"daemon-reload"}, {"enable", e.Name + ".timer"}, {"restart", e.Name + ".timer"}} {
		if err == nil {
			_, err = systemctl(ctx, args...)
		}
	}
	return err
}

// resetTimer stops a timer and removes its stamp. `systemctl clean` cannot once the unit's file is
// gone.
func resetTimer(ctx context.Context, name string) {
	_, _ = systemctl(ctx, "stop", name+".timer")
	_ = os.Remove(filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), home.Tilde("~/.local/share")), "systemd", "timers", "stamp-"+name+".timer"))
}

// Fire implements [scheduler.Scheduler].
func (Systemd) Fire(ctx context.Context, e scheduler.Entry) error {
	_, err := systemctl(ctx, "start", "--no-block", e.Name+".service")
	return err
}

// Remove implements [scheduler.Scheduler]. It works while the manager is down, too.
func (Systemd) Remove(ctx context.Context, name string) (err error) {
	resetTimer(ctx, name)
	for _, file := range []string{"timers.target.wants/" + name + ".timer", name + ".timer", name + ".service"} {
		if failed := os.Remove(path(file)); !errors.Is(failed, fs.ErrNotExist) {
			err = errors.Join(err, failed)
		}
	}
	_, _ = systemctl(ctx, "daemon-reload")
	_, _ = systemctl(ctx, "reset-failed", name+".service")
	return err
}
