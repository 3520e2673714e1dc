// Package launchd keeps entries as the user's launch agents.
package launchd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"howett.net/plist"

	"nightledger.example/ledger/deploy/internal/scheduler"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/text"
)

// The exit codes of launchctl that this package handles.
const (
	ioError, inProgress     = 5, 37
	noDomain, foreignDomain = 112, 125
	notLoaded               = 113
)

// unloadTimeout is how long launchd may keep a label loaded after bootout has returned.
const unloadTimeout = 10 * time.Second

var errNoLogin = errors.New("launch agents need a login at this Mac's screen, and an SSH login does not count")

// Launchd is launchctl, in the user's graphical domain.
type Launchd struct{}

// KnowsZones implements [scheduler.Scheduler].
func (Launchd) KnowsZones() bool { return false }

// agent is a launch agent's property list.
type agent struct {
	Label            string
	Program          string `plist:",omitempty"`
	ProgramArguments []string
	ProcessType      string        `plist:",omitempty"`
	Calendar         calendarTimes `plist:"StartCalendarInterval"`
	StartInterval    int           `plist:",omitempty"`
	RunAtLoad        bool          `plist:",omitempty"`
	Disabled         bool          `plist:",omitempty"`
}

// calendarTime is a time to fire. A key that is left out matches every value.
type calendarTime struct {
	Month   *int `plist:",omitempty"`
	Day     *int `plist:",omitempty"`
	Weekday *int `plist:",omitempty"`
	Hour    *int `plist:",omitempty"`
	Minute  *int `plist:",omitempty"`
}

func (m calendarTime) String() string {
	var fields []string
	for _, field := range []*int{m.Minute, m.Hour, m.Day, m.Month, m.Weekday} {
		fields = append(fields, "*")
		if field != nil {
			fields[len(fields)-1] = strconv.Itoa(*field)
		}
	}
	return strings.Join(fields, " ")
}

// calendarTimes may be written as one value or as a list.
type calendarTimes []calendarTime

func (m *calendarTimes) UnmarshalPlist(unmarshal func(any) error) error {
	var one calendarTime
	if err := unmarshal(&one); err == nil {
		*m = calendarTimes{one}
		return nil
	}
	return unmarshal((*[]calendarTime)(m))
}

func describe(e scheduler.Entry) agent {
	a := agent{Label: e.Name, ProgramArguments: append([]string{"/bin/sh", e.Wrapper}, e.Args...)}
	if e.Form >= scheduler.Form2 {
		// Login Items lists an agent under the name of its program, which would be "sh".
		a.ProgramArguments = a.ProgramArguments[1:]
		if e.Unthrottled {
			a.ProcessType = "Interactive"
		}
	}
	if e.Every == 0 {
		a.Calendar = calendarTimes{{Hour: new(int(e.At) / 60), Minute: new(int(e.At) % 60)}}
	}
	// Unlike StartInterval, a calendar time that is slept through fires on waking.
	for at := time.Duration(0); e.Every > 0 && at < time.Hour; at += e.Every {
		a.Calendar = append(a.Calendar, calendarTime{Minute: new(int(at / time.Minute))})
	}
	return a
}

// Render implements [scheduler.Scheduler].
func (Launchd) Render(e scheduler.Entry) ([]scheduler.File, error) {
	if strings.ContainsFunc(e.Wrapper, func(r rune) bool { return r < ' ' }) {
		return nil, fmt.Errorf("%q has a control character, which a property list cannot hold; choose another home", e.Wrapper)
	}
	text, err := plist.MarshalIndent(describe(e), plist.XMLFormat, "\t")
	return []scheduler.File{{Name: e.Name + ".plist", Text: string(text) + "\n"}}, err
}

func path(name string) string {
	return filepath.Join(home.Tilde("~/Library/LaunchAgents"), name+".plist")
}

func domain() string { return fmt.Sprint("gui/", os.Getuid()) }

func launchctl(ctx context.Context, args ...string) (string, error) {
	out, err := scheduler.Tool(ctx, "", nil, append([]string{"launchctl"}, args...)...)
	if scheduler.Exited(err, noDomain, foreignDomain) {
		err = fmt.Errorf("%w; %w", err, errNoLogin)
	}
	return out, err
}

// printAgent returns the output of `launchctl print` for an agent, or "" if it is not loaded.
func printAgent(ctx context.Context, name string) (string, error) {
	out, err := launchctl(ctx, "print", domain()+"/"+name)
	if scheduler.Exited(err, notLoaded) {
		return "", nil
	}
	return out, err
}

// field returns a top-level value of that output. Nested blocks repeat the same names.
func field(output, name string) string {
	_, rest, _ := strings.Cut(output, "\n\t"+name+" = ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

// Inspect implements [scheduler.Scheduler]. It relies on the file and on launchctl's exit code,
// since Apple does not keep launchctl's output stable. launchd reports no time of a run.
func (Launchd) Inspect(ctx context.Context, e scheduler.Entry, _, _ time.Time) (found events.Entry, err error) {
	stored, err := text.ReadBytes(path(e.Name), scheduler.MaxFile)
	if errors.Is(err, fs.ErrNotExist) {
		return events.Entry{Standing: events.StandingMissing, Detail: path(e.Name)}, nil
	} else if err != nil {
		return found, err
	}
	var got agent
	var d scheduler.Differences
	if _, err := plist.Unmarshal(stored, &got); err != nil {
		return events.Entry{Standing: events.StandingDrifted, Detail: "it does not parse: " + err.Error()}, nil //nolint:nilerr // A file that does not parse has drifted.
	}
	want := describe(e)
	d.Compare("Label", got.Label, want.Label)
	d.Compare("Program", got.Program, want.Program)
	d.Compare("ProgramArguments", fmt.Sprintf("%q", got.ProgramArguments), fmt.Sprintf("%q", want.ProgramArguments))
	d.Compare("StartCalendarInterval", got.Calendar, want.Calendar)
	d.Compare("StartInterval", got.StartInterval, want.StartInterval)
	d.Compare("RunAtLoad", got.RunAtLoad, want.RunAtLoad)
	if want.ProcessType != "" {
		d.Compare("ProcessType", got.ProcessType, want.ProcessType)
	}
	state, err := printAgent(ctx, e.Name)
	if err != nil {
		return found, err
	}
	code, _, _ := strings.Cut(field(state, "last exit code"), ":")
	if n, err := strconv.ParseInt(code, 10, 64); err == nil {
		found.LastResult = &n
	}
	overrides, _ := launchctl(ctx, "print-disabled", domain())
	switch {
	case got.Disabled || strings.Contains(overrides, e.Name+`" => disabled`) || strings.Contains(overrides, e.Name+`" => true`):
		found.Standing, found.Detail = events.StandingDisabled, "it is disabled"
	case state == "" && got.Label == e.Name:
		found.Standing, found.Detail = events.StandingDisabled, "it is unloaded"
	default:
		found.Standing, found.Detail = d.Standing()
	}
	return found, nil
}

// Install implements [scheduler.Scheduler]. Reloading an agent would end its run, so a running
// agent gets its new definition at the next login.
func (l Launchd) Install(ctx context.Context, e scheduler.Entry) error {
	files, err := l.Render(e)
	if err != nil {
		return err
	}
	state, err := printAgent(ctx, e.Name)
	if err == nil {
		err = atomicfile.Write(path(e.Name), []byte(files[0].Text))
	}
	if err == nil {
		_, err = launchctl(ctx, "enable", domain()+"/"+e.Name)
	}
	if err != nil || field(state, "state") == "running" || os.Getenv("XPC_SERVICE_NAME") == e.Name {
		return err
	}
	unloading := state != ""
	if unloading {
		_, _ = launchctl(ctx, "bootout", domain()+"/"+e.Name) // If this fails, so does bootstrap.
	}
	// Retry, since giving up would leave the agent unloaded, which the verifier does not repair.
	for meter := clock.NewMeter(clock.System{}); ; meter.Tick() {
		_, err = launchctl(ctx, "bootstrap", domain(), path(e.Name))
		if !unloading || !scheduler.Exited(err, ioError, inProgress) || meter.Elapsed() > unloadTimeout {
			return err
		}
		waited := clock.Wait(ctx, clock.System{}, clock.Poll)
		if !waited {
			return err
		}
	}
}

// Fire implements [scheduler.Scheduler].
func (Launchd) Fire(ctx context.Context, e scheduler.Entry) error {
	_, err := launchctl(ctx, "kickstart", domain()+"/"+e.Name)
	return err
}

// Remove implements [scheduler.Scheduler].
func (Launchd) Remove(ctx context.Context, name string) error {
	if err := os.Remove(path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	state, err := printAgent(ctx, name)
	if errors.Is(err, errNoLogin) {
		return nil // Without a login, nothing is loaded.
	} else if state != "" {
		_, err = launchctl(ctx, "bootout", domain()+"/"+name)
	}
	return err
}
