// Package cron keeps entries in the user's crontab. Each is one line that ends in its
// name, as a comment for sh, and every other line is written back byte for byte.
package cron

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"nightledger.example/ledger/deploy/internal/scheduler"
	"nightledger.example/ledger/deploy/internal/wrapper"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
)

// maxLineLength is what Debian's crontab accepts.
const maxLineLength = 990

// Cron is the crontab program on PATH.
type Cron struct{}

// KnowsZones is false: not every cron has CRON_TZ, and it would also affect the user's own
// lines.
func (Cron) KnowsZones() bool { return false }

// Render implements [scheduler.Scheduler].
func (Cron) Render(e scheduler.Entry) ([]scheduler.File, error) {
	line, err := render(e)
	return []scheduler.File{{Name: "crontab", Text: line}}, err
}

func render(e scheduler.Entry) (string, error) {
	if strings.ContainsAny(e.Wrapper, "\\\n\r") {
		return "", fmt.Errorf("%q has a backslash or a line break, which crons read differently; choose another home", e.Wrapper)
	}
	when := fmt.Sprintf("%d %d", e.At%60, e.At/60)
	if e.Every > 0 {
		when = fmt.Sprintf("*/%d *", e.Every/time.Minute)
	}
	// A bare % would end the command, in quotes too.
	line := fmt.Sprintf("%s * * * %s %s # %s\n", when, strings.ReplaceAll(wrapper.Quote(e.Wrapper), "%", `\%`), strings.Join(e.Args, " "), e.Name)
	if len(line) > maxLineLength {
		return "", fmt.Errorf("the line for %s is too long for cron; choose a home with a shorter path", e.Wrapper)
	}
	return line, nil
}

// owns reports whether a line belongs to an entry, even if its name comment was removed.
func owns(line string, e scheduler.Entry) bool {
	return nameOf(line) == e.Name || e.Wrapper != "" && nameOf(line) == "" && parse(line).command() == e.Wrapper && parse(line).is(e.Args)
}

func nameOf(line string) string {
	if at := strings.LastIndex(line, "# nightledger-"); at > 0 {
		return strings.Fields(line[at+2:])[0]
	}
	return ""
}

// Inspect implements [scheduler.Scheduler]. Cron keeps no record of runs.
func (Cron) Inspect(ctx context.Context, e scheduler.Entry, _, _ time.Time) (events.Entry, error) {
	table, err := read(ctx)
	if err != nil {
		return events.Entry{}, err
	}
	ours := slices.DeleteFunc(table, func(line string) bool { return !owns(line, e) })
	live := slices.DeleteFunc(slices.Clone(ours), func(line string) bool { return parse(line).disabled })
	switch {
	case len(ours) == 0:
		return events.Entry{Standing: events.StandingMissing}, nil
	case len(live) == 0:
		return events.Entry{Standing: events.StandingDisabled, Detail: "its line is commented out"}, nil
	}
	line, err := render(e)
	got, want := parse(live[0]), parse(line)
	var d scheduler.Differences
	d.Compare("the time", got.when, want.when)
	d.Compare("the command", got.command(), want.command())
	d.Compare("the list of arguments", got.words[min(1, len(got.words)):], want.words[min(1, len(want.words)):])
	d.Compare("the number of lines", len(live), 1)
	standing, detail := d.Standing()
	return events.Entry{Standing: standing, Detail: detail}, err
}

// Install implements [scheduler.Scheduler].
func (Cron) Install(ctx context.Context, e scheduler.Entry) error {
	line, err := render(e)
	if err != nil {
		return err
	}
	home := strings.Join(strings.SplitN(e.Name, "-", 3)[:2], "-") + "-"
	return edit(ctx, func(table []string) []string {
		// An existing line keeps its position. A new one is sorted by name among its home's lines.
		at := slices.IndexFunc(table, func(other string) bool { return owns(other, e) })
		if at < 0 {
			at = slices.IndexFunc(table, func(other string) bool { return strings.HasPrefix(nameOf(other), home) && nameOf(other) > e.Name })
		}
		if at < 0 {
			at = len(table)
		}
		return slices.Insert(slices.DeleteFunc(table, func(other string) bool { return owns(other, e) }), at, line)
	})
}

// Fire implements [scheduler.Scheduler].
func (Cron) Fire(context.Context, scheduler.Entry) error { return scheduler.ErrCannotFire }

// Remove implements [scheduler.Scheduler].
func (Cron) Remove(ctx context.Context, name string) error {
	return edit(ctx, func(table []string) []string {
		return slices.DeleteFunc(table, func(line string) bool { return nameOf(line) == name })
	})
}

var noTable = regexp.MustCompile(`(?i)^$|no crontab|no such file`)

// read returns the table's lines. Any failure other than a missing table is an error, since
// treating it as an empty table would erase the user's lines at the next write.
func read(ctx context.Context) ([]string, error) {
	table, err := scheduler.Tool(ctx, "", nil, "crontab", "-l")
	if exit, ok := errors.AsType[*scheduler.ExitError](err); ok && exit.Code == 1 && noTable.MatchString(exit.Stderr) {
		return nil, nil
	}
	if table != "" && !strings.HasSuffix(table, "\n") {
		table += "\n"
	}
	return slices.Collect(strings.Lines(table)), err
}

func edit(ctx context.Context, change func([]string) []string) error {
	// Two homes' verifiers fire in the same minute, and one must not undo the other.
	if user, err := os.UserHomeDir(); err == nil {
		waiting, cancel := context.WithTimeout(ctx, 10*time.Second)
		defer cancel()
		lock := flock.New(filepath.Clean(user), flock.SetFlag(os.O_RDONLY))
		_, _ = lock.TryLockContext(waiting, 20*time.Millisecond)
		defer lock.Close()
	}
	clock.Wait(ctx, clock.System{}, untilSafe(clock.System{}.Now()))
	table, err := read(ctx)
	if err != nil {
		return err
	}
	before := strings.Join(table, "")
	after := strings.Join(change(table), "")
	if after != before {
		_, err = scheduler.Tool(ctx, after, nil, "crontab", "-")
	}
	return err
}

// untilSafe returns how long an edit must wait. Cron looks for changes in the first seconds of each
// minute, and compares dates in whole seconds. If it reads the table between two edits in one second,
// it never loads the later one.
func untilSafe(now time.Time) time.Duration {
	const looking = 3 * time.Second
	return max(0, looking-now.Sub(now.Truncate(time.Minute)))
}
