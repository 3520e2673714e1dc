// Package deploy puts a home's jobs into the operating system's scheduler.
//
// An install saves one [Description]. Installing, comparing and repairing all render the entries
// and wrappers from it, and no rendered entry is stored. A repair registers the form that this
// build would install.
package deploy

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/deploy/internal/cron"
	"nightledger.example/ledger/deploy/internal/launchd"
	"nightledger.example/ledger/deploy/internal/scheduler"
	"nightledger.example/ledger/deploy/internal/systemd"
	"nightledger.example/ledger/deploy/internal/taskscheduler"
	"nightledger.example/ledger/deploy/internal/wrapper"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/text"
)

// form is the version of the entries and wrappers that this build registers. Raise it with
// any change to their text, and keep rendering the older forms. An older build leaves a
// newer form alone.
const form = scheduler.Form2

// The schedulers.
const (
	Windows = "windows"
	Systemd = "systemd"
	Launchd = "launchd"
	Cron    = "cron"
)

func schedulerNamed(name string) (scheduler.Scheduler, error) {
	switch name {
	case Windows:
		return taskscheduler.New(), nil
	case Systemd:
		return systemd.Systemd{}, nil
	case Launchd:
		return launchd.Launchd{}, nil
	case Cron:
		return cron.Cron{}, nil
	}
	return nil, text.F("%q is not a scheduler%s", "%q というスケジューラはありません%s", text.Head(name, 40), text.Suggest(name, []string{Windows, Systemd, Launchd, Cron}))
}

// Description is what was installed.
type Description struct {
	Form      int      `json:"form"`
	Scheduler string   `json:"scheduler"`
	Home      home.Dir `json:"home"`
	Binary    string   `json:"binary"`
	// Env is what the wrappers set.
	Env []string `json:"env"`
	// Since is when the night's entry was first installed, and SinceReal the same by the
	// real clock, which differs under LEDGER_NOW.
	Since     time.Time `json:"since"`
	SinceReal time.Time `json:"since_real"`
	// Retimed is when the night's times were last changed, which may rename the nights.
	Retimed time.Time `json:"retimed,omitzero"`
	Jobs    []job     `json:"jobs"`
	// ShowConsole is whether Windows' tasks run in a visible console window.
	ShowConsole bool `json:"show_console,omitempty"`
}

// job is a ledger command that has a scheduler entry.
type job struct {
	Name string   `json:"name"`
	Args []string `json:"args"`
	// Wanted is the job's time in the settings' zone. At is the same time in the entry's zone.
	Wanted       calendar.TimeOfDay `json:"wanted"`
	At           calendar.TimeOfDay `json:"at"`
	Zone         string             `json:"zone,omitempty"`
	Also         []time.Time        `json:"also,omitempty"`
	EveryMinutes int                `json:"every_minutes,omitempty"`
	// Form is the form in which the entry was registered. The first form recorded none.
	Form int `json:"form,omitempty"`
}

// descriptionFile is stored outside the deploy folder, so the wrappers can be restored if that
// folder is deleted.
const descriptionFile = "installed.json"

// Load returns a home's installed description, or nil if there is none. It ignores a description
// that was copied from another home.
func Load(dir home.Dir) (*Description, error) {
	stored, err := text.ReadFile(dir.State(descriptionFile), 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var d Description
	if err == nil {
		err = json.Unmarshal([]byte(stored), &d)
	}
	if err == nil {
		_, err = schedulerNamed(d.Scheduler)
	}
	if err == nil && slices.ContainsFunc(d.Jobs, func(j job) bool { return !slices.Contains(jobNames(), j.Name) && d.Form <= form }) {
		err = errors.New("it names an unknown job")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; run `ledger deploy install` again", dir.State(descriptionFile), err)
	}
	if !SameFile(string(d.Home), string(dir)) {
		return nil, nil
	}
	return &d, nil
}

// SameFile reports whether two paths lead to one file.
func SameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	return err == nil && otherErr == nil && os.SameFile(first, second)
}

func (d *Description) save() error {
	data, err := json.MarshalIndent(d, "", "  ")
	return errors.Join(err, atomicfile.Write(d.Home.State(descriptionFile), append(data, '\n')))
}

func (d *Description) scheduler() scheduler.Scheduler {
	s, _ := schedulerNamed(d.Scheduler) // It was checked when the description was made or read.
	return s
}

// name is an entry's name. The hash of the home keeps two homes apart.
func (d *Description) name(job string) string {
	return fmt.Sprintf("nightledger-%.4x-%s", sha256.Sum256([]byte(d.Home)), job)
}

func (d *Description) job(name string) *job {
	if i := slices.IndexFunc(d.Jobs, func(j job) bool { return j.Name == name }); i >= 0 {
		return &d.Jobs[i]
	}
	return nil
}

// file returns a path in the deploy folder, with the extension for the description's system.
func (d *Description) file(name, unix, windows string) string {
	if d.Scheduler == Windows {
		return d.Home.Deploy(name + windows)
	}
	return d.Home.Deploy(name + unix)
}

func (d *Description) copyPath() string { return d.file(text.CommandAt(d.Binary), "", ".exe") }

// wrapperPath returns the script that a job's entry runs. Under launchd its name has the
// product's in it, because Login Items shows that name.
func (d *Description) wrapperPath(j job) string {
	if d.Scheduler == Launchd && j.Form >= scheduler.Form2 {
		return d.Home.Deploy("nightledger-" + j.Name + ".sh")
	}
	return d.file(j.Name, ".sh", ".cmd")
}

// wrapperPaths returns a job's script under its name in each form.
func (d *Description) wrapperPaths(name string) []string {
	return slices.Compact([]string{d.wrapperPath(job{Name: name}), d.wrapperPath(job{Name: name, Form: form})})
}

// Outdated reports whether an install would improve an entry that an older build registered.
func (d *Description) Outdated() bool {
	return slices.ContainsFunc(d.Jobs, func(j job) bool {
		registered, _ := d.scheduler().Render(d.entry(j))
		j.Form = max(j.Form, form)
		current, _ := d.scheduler().Render(d.entry(j))
		return !slices.Equal(registered, current)
	})
}

func (d *Description) entry(j job) scheduler.Entry {
	e := scheduler.Entry{
		Name: d.name(j.Name), Description: "Nightledger: ledger " + strings.Join(j.Args, " "), Wrapper: d.wrapperPath(j), Args: j.Args,
		At: j.At, Zone: j.Zone, Also: j.Also, Every: time.Duration(j.EveryMinutes) * time.Minute, Limit: time.Hour,
		Form: j.Form, ShowConsole: d.ShowConsole,
	}
	// The night and the dispatcher enforce their own deadlines. This limit only stops a frozen run
	// from blocking the next one.
	if j.Name == nightJob || j.Name == dispatchJob {
		e.Limit = 23 * time.Hour
		e.Unthrottled = true
	}
	e.Wake = j.Name == nightJob || j.Name == verifyJob
	return e
}

func (d *Description) script(j job) ([]byte, error) {
	spec := wrapper.Spec{Job: j.Name, Home: string(d.Home), Binary: d.Binary, Env: d.Env, Traced: j.Name == nightJob}
	// The verifier and the scheduled doctor run a copy, so they can report a missing binary.
	if j.Name == verifyJob || j.Name == doctorJob {
		spec.Copy = d.copyPath()
	}
	if d.Scheduler == Windows {
		return wrapper.Cmd(spec)
	}
	return wrapper.Sh(spec), nil
}

// File is an entry or a wrapper, for a person to read.
type File = scheduler.File

// Render returns every entry and its wrapper. It fails if the scheduler cannot hold one.
func (d *Description) Render() (files []File, err error) {
	var scripts []File
	for _, j := range d.Jobs {
		e := d.entry(j)
		own, err := d.scheduler().Render(e)
		if err != nil {
			return nil, err
		}
		script, err := d.script(j)
		if err != nil {
			return nil, err
		}
		files = append(files, own...)
		scripts = append(scripts, File{Name: filepath.Join("deploy", filepath.Base(e.Wrapper)), Text: strings.ToValidUTF8(string(script), "?")})
	}
	return append(files, scripts...), nil
}
