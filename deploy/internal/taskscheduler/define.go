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
	// boundary has no offset, which keeps a trigger at its local time all year.
	boundary = "2006-01-02T15:04:05"
	// longestPath leaves room, under the 259 characters that cmd.exe can open, for the
	// names that a wrapper makes from its own.
	longestPath = 245
	system32    = `%SystemRoot%\System32\`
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
	// Without a declaration it is right both as a UTF-16 string and as a UTF-8 file.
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
			WakeToRun: e.Wake, ExecutionTimeLimit: span(e.Limit.Round(time.Second)),
			Priority: 5, // The default, 7, is below normal.
		},
		Actions: actions{Context: "Author", All: []action{run}},
	}, err
}

// firstAfter returns a trigger that begins after now, and so has no missed time to catch
// up on. Entry.Also needs none: Windows runs a skipped time when the gap ends.
func firstAfter(e scheduler.Entry, now time.Time) trigger {
	// The wall clock's reading, in a zone whose days are all alike.
	wall := time.Date(now.Year(), now.Month(), now.Day(), now.Hour(), now.Minute(), 0, 0, time.UTC)
	if e.Every != 0 {
		return trigger{
			XMLName:       xml.Name{Local: "TimeTrigger"},
			StartBoundary: wall.Truncate(e.Every).Add(e.Every).Format(boundary),
			Repetition:    &repetition{Interval: span(e.Every)},
		}
	}
	first := wall.Truncate(24 * time.Hour).Add(time.Duration(e.At) * time.Minute)
	if !first.After(wall) {
		first = first.AddDate(0, 0, 1)
	}
	return trigger{XMLName: xml.Name{Local: "CalendarTrigger"}, StartBoundary: first.Format(boundary), ScheduleByDay: &byDay{1}}
}

// action runs the wrapper from its own folder, so that no path is on a command line.
// conhost.exe quotes its arguments anew, by rules that are not those of cmd.exe, and no
// spelling of a path with & or ^ would survive both.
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
	var reason, cure string
	switch length := len(utf16.Encode([]rune(path))); {
	case strings.Contains(path, "%"):
		reason, cure = "Task Scheduler takes % for the start of a variable, and has no way to escape it", "without % in its path"
	case strings.ContainsFunc(path, func(r rune) bool { return r < ' ' || r == '"' }):
		reason, cure = "Windows allows no quote or control character in a path", "without one"
	case strings.HasPrefix(path, `\\`) || strings.HasPrefix(path, "//"):
		reason, cure = "cmd.exe cannot start in a network folder", `on a local drive, such as C:\ledger`
	case !onDrive.MatchString(path) && !strings.HasPrefix(path, "/"): // The second is rendered on another system.
		reason, cure = "a task needs a full path", `named in full, such as C:\ledger`
	case length > longestPath:
		reason, cure = fmt.Sprintf("it has %d characters, and %d is the most that works", length, longestPath), "with a shorter path"
	default:
		return nil
	}
	return fmt.Errorf("%s cannot be scheduled: %s; move the home to a folder %s", path, reason, cure)
}
