package taskscheduler

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf16"

	"nightledger.example/ledger/deploy/internal/scheduler"
)

const (
	// boundaryLayout has no offset, which keeps a trigger at its local time all year.
	boundaryLayout = "2006-01-02T15:04:05"
	// maxPathLength is below cmd.exe's limit of 259 characters, to leave room for the names of the
	// files that a wrapper writes beside itself.
	maxPathLength = 245
	system32      = `%SystemRoot%\System32\`
)

var (
	plainWord = regexp.MustCompile(`^[\w.:=-]+$`)
	onDrive   = regexp.MustCompile(`^[A-Za-z]:[\\/]`)
)

// define returns the XML of an entry's task.
func (t tasks) define(e scheduler.Entry, now time.Time) (string, error) {
	described, err := t.describe(e, now)
	if err != nil {
		return "", err
	}
	text, err := xml.MarshalIndent(described, "", "  ")
	// Without an XML declaration, the text is valid both as a UTF-16 string and as a UTF-8 file.
	return string(text) + "\n", err
}

// describe returns an entry's task, to be registered at now.
func (t tasks) describe(e scheduler.Entry, now time.Time) (task, error) {
	if e.Every != 0 && (e.Every < time.Minute || e.Every%time.Minute != 0 || time.Hour%e.Every != 0) {
		return task{}, fmt.Errorf("a task cannot repeat every %s; choose whole minutes that divide an hour", e.Every)
	}
	run, err := t.action(e)
	return task{
		Version:     "1.2",
		Description: e.Description,
		Triggers:    triggers{[]trigger{firstAfter(e, now)}},
		Principal:   principal{ID: "Author", LogonType: "InteractiveToken", RunLevel: "LeastPrivilege"},
		Settings: settings{
			MultipleInstancesPolicy: "IgnoreNew", StartWhenAvailable: true, AllowStartOnDemand: true, Enabled: true,
			WakeToRun: e.Wake, ExecutionTimeLimit: xmlDuration(e.Limit.Round(time.Second)),
			Priority: 5, // The default, 7, is below normal.
		},
		Actions: actions{Context: "Author", All: []action{run}},
	}, err
}

// firstAfter returns a trigger that starts after now, so it has no missed time to catch up on.
// Entry.Also needs no trigger: Windows runs a skipped time when the gap ends.
func firstAfter(e scheduler.Entry, now time.Time) trigger {
	// Compute with the wall clock's reading in UTC, where every day has 24 hours.
	wall := time.Date(now.Year(), now.Month(), now.Day(), now.Hour(), now.Minute(), 0, 0, time.UTC)
	if e.Every != 0 {
		return trigger{
			XMLName:       xml.Name{Local: "TimeTrigger"},
			StartBoundary: wall.Truncate(e.Every).Add(e.Every).Format(boundaryLayout),
			Repetition:    &repetition{Interval: xmlDuration(e.Every)},
		}
	}
	first := wall.Truncate(24 * time.Hour).Add(time.Duration(e.At) * time.Minute)
	if !first.After(wall) {
		first = first.AddDate(0, 0, 1)
	}
	return trigger{XMLName: xml.Name{Local: "CalendarTrigger"}, StartBoundary: first.Format(boundaryLayout), ScheduleByDay: &byDay{1}}
}

// action runs the wrapper from its own folder, so that no path is on a command line. conhost.exe
// quotes its arguments again, by other rules than cmd.exe's, and a path with & or ^ cannot be
// quoted for both.
func (t tasks) action(e scheduler.Entry) (action, error) {
	if err := checkPath(e.Wrapper); err != nil {
		return action{}, err
	}
	cut := strings.LastIndexAny(e.Wrapper, `\/`)
	folder := e.Wrapper[:cut]
	words := append([]string{e.Wrapper[cut+1:]}, e.Args...)
	if strings.HasSuffix(folder, ":") {
		folder += `\`
	}
	for _, word := range append([]string{e.Name}, words...) {
		if !plainWord.MatchString(word) {
			return action{}, fmt.Errorf("a task cannot be given %q; use only ASCII letters, digits, - and _", word)
		}
	}
	// /d leaves out the user's AutoRun commands, which may change the folder.
	run := action{xml.Name{Local: "Exec"}, system32 + "cmd.exe", `/d /c .\` + strings.Join(words, " "), folder}
	if t.headless && !e.ShowConsole {
		run.Arguments = "--headless " + run.Command + " " + run.Arguments
		run.Command = system32 + "conhost.exe"
	}
	return run, nil
}

func checkPath(path string) error {
	var reason, fix string
	switch length := len(utf16.Encode([]rune(path))); {
	case strings.Contains(path, "%"):
		reason, fix = "Task Scheduler takes % for the start of a variable, and has no way to escape it", "without % in its path"
	case strings.ContainsFunc(path, func(r rune) bool { return r < ' ' || r == '"' }):
		reason, fix = "Windows allows no quote or control character in a path", "without one"
	case strings.HasPrefix(path, `\\`) || strings.HasPrefix(path, "//"):
		reason, fix = "cmd.exe cannot start in a network folder", `on a local drive, such as C:\ledger`
	case !onDrive.MatchString(path) && !strings.HasPrefix(path, "/"): // A Unix path comes from `deploy render` on another system.
		reason, fix = "a task needs a full path", `named in full, such as C:\ledger`
	case length > maxPathLength:
		reason, fix = fmt.Sprintf("it has %d characters, and %d is the most that works", length, maxPathLength), "with a shorter path"
	default:
		return nil
	}
	return fmt.Errorf("%s cannot be scheduled: %s; move the home to a folder %s", path, reason, fix)
}
