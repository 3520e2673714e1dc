package deploy

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/sys/regularfile"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
)

// inspectTimeout limits all the scheduler queries of one inspection together.
const inspectTimeout = 20 * time.Second

// Inspect returns the state of each entry, with its starts counted over a night.
func (d *Description) Inspect(ctx context.Context, w *workspace.Workspace, night calendar.Night) events.Deployment {
	ctx, cancel := context.WithTimeout(ctx, inspectTimeout)
	defer cancel()
	found := events.Deployment{Scheduler: d.Scheduler, Since: events.At(d.SinceReal.In(w.Config.Zone)), Zone: d.unsupportedZone(w)}
	if w.Shifted() {
		found.Since = events.At(d.Since.In(w.Config.Zone))
	}
	if !d.Retimed.IsZero() && !d.Retimed.After(w.Now()) {
		found.Retimed = new(events.At(d.Retimed))
	}
	if w.Broken == nil {
		found.Stale = d.stale(w)
	}
	_, unrunnable := exec.LookPath(d.Binary)
	if info, err := os.Stat(d.Binary); err != nil || info.Size() == 0 || unrunnable != nil {
		found.Gone = d.Binary
	}
	for _, j := range d.Jobs {
		found.Entries = append(found.Entries, d.inspect(ctx, w, j, night))
	}
	return found
}

func (d *Description) inspect(ctx context.Context, w *workspace.Workspace, j job, night calendar.Night) events.Entry {
	entry := d.entry(j)
	// A scheduler may start a missed entry long after the night's end.
	found, err := d.scheduler().Inspect(ctx, entry, night.Start.Add(-calendar.Early), night.Start.Add(24*time.Hour-calendar.Early))
	if err != nil {
		found = events.Entry{Standing: events.StandingUnknown, Detail: err.Error()}
	}
	found.Job = j.Name
	found.Name = entry.Name
	if problem := d.wrapperProblem(j); problem != "" && found.Standing == events.StandingOK {
		found.Standing, found.Detail = events.StandingDrifted, problem
	}
	if found.Standing == events.StandingDrifted && d.Form > form {
		found.Standing, found.Detail = events.StandingUnknown, "a newer ledger installed it"
	}
	// A scheduler knows only the real clock.
	if w.Shifted() {
		found.LastRun = nil
		found.LastResult = nil
		found.Starts = nil
		found.Hindrances = nil
	}
	// Prefer the wrapper's own record, unless the scheduler has made a later, failed start.
	if fired, code := d.lastFiring(w, j.Name); !fired.IsZero() && (found.LastRun == nil || found.LastRun.Before(fired.Add(time.Minute))) {
		found.LastRun = new(events.At(fired))
		if code != nil || found.LastResult != nil && *found.LastResult == 0 {
			found.LastResult = code
		}
	}
	if found.LastResult != nil && *found.LastResult != 0 {
		found.Said = d.outputHead(j.Name)
	}
	if found.LastRun != nil {
		found.LastRun.Time = found.LastRun.In(w.Config.Zone).Truncate(time.Second)
	}
	return found
}

func (d *Description) wrapperProblem(j job) string {
	path := d.entry(j).Wrapper
	want, _ := d.script(j)
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return path + " is missing"
	case !regularfile.Holds(path, want):
		return path + " was changed"
	case runtime.GOOS != "windows" && info.Mode()&0o100 == 0:
		return path + " may not be run"
	}
	return ""
}

// lastFiring returns when a job's wrapper last started, and its exit code. On the real clock it
// ignores a start under LEDGER_NOW.
func (d *Description) lastFiring(w *workspace.Workspace, job string) (fired time.Time, code *int64) {
	path := d.Home.Deploy(job + ".fired")
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}, nil
	}
	stamp, _ := text.ReadFile(path, 1<<10)
	fired, err = time.Parse(time.RFC3339, strings.TrimSpace(stamp))
	if err != nil {
		fired = info.ModTime()
	} else if !w.Shifted() {
		return time.Time{}, nil
	}
	ended, _ := text.ReadFile(d.Home.Deploy(job+".code"), 1<<10)
	if n, err := strconv.ParseInt(strings.TrimSpace(ended), 10, 64); err == nil {
		code = &n
	}
	return fired, code
}

// outputHead returns the first lines of a job's latest output, where a crash prints its reason.
func (d *Description) outputHead(job string) string {
	log, _ := text.ReadFile(d.Home.Deploy(job+".log"), 8<<20)
	lines := strings.SplitN(log[strings.LastIndex(log, "\n== ")+1:], "\n", 5)
	return text.Head(text.Line(strings.Join(lines[1:min(len(lines), 4)], "\n")), 300)
}

// Verifier returns the state of the verifier's entry.
func (d *Description) Verifier(ctx context.Context, w *workspace.Workspace) events.Standing {
	j := d.job(verifyJob)
	if j == nil {
		return events.StandingUnknown
	}
	return d.inspect(ctx, w, *j, w.Config.Nights().Ended(w.Now())).Standing
}

// When returns a job's firing times in the settings' zone: "00:30" or "*:00/30".
func (d *Description) When(job string) string {
	j := d.job(job)
	if j.EveryMinutes == 0 {
		return j.Wanted.String()
	}
	return "*:00/" + strconv.Itoa(j.EveryMinutes)
}
