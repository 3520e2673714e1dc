package taskscheduler

import (
	"fmt"
	"strings"
	"time"

	"nightledger.example/ledger/deploy/internal/scheduler"
	"nightledger.example/ledger/events"
)

// differences lists values under the schema's names, as Export in Task Scheduler shows them.
type differences struct{ scheduler.Differences }

// comparePath compares as Windows does, without case.
func (d *differences) comparePath(name, got, want string) {
	if !strings.EqualFold(got, want) {
		d.Compare(name, `"`+got+`"`, `"`+want+`"`)
	}
}

// compare returns the state of a stored task. Disabled takes priority over drifted, since a
// repair would enable the task.
func compare(got, want task, now time.Time) (events.Standing, string) {
	if !got.Settings.Enabled {
		return events.StandingDisabled, "the task is disabled"
	}
	for _, t := range got.Triggers.All {
		if t.Enabled != nil && !*t.Enabled {
			return events.StandingDisabled, "its trigger is disabled"
		}
	}
	var d differences
	d.Compare("the number of actions", len(got.Actions.All), 1)
	if len(got.Actions.All) == 1 {
		d.action(got.Actions.All[0], want.Actions.All[0])
	}
	d.Compare("the number of triggers", len(got.Triggers.All), 1)
	if len(got.Triggers.All) == 1 {
		d.trigger(got.Triggers.All[0], want.Triggers.All[0], now)
	}
	d.settings(got.Settings, want.Settings)
	// The principal is not compared. To run while signed out, the user has given a password or an
	// administrator's consent, and a repair would discard that.
	return d.Standing()
}

func (d *differences) action(got, want action) {
	d.Compare("the action", got.XMLName.Local, want.XMLName.Local)
	d.comparePath("Command", strings.Trim(got.Command, `"`), want.Command)
	d.Compare("Arguments", `"`+strings.TrimSpace(got.Arguments)+`"`, `"`+want.Arguments+`"`)
	d.comparePath("WorkingDirectory", got.WorkingDirectory, want.WorkingDirectory)
}

func (d *differences) trigger(got, want trigger, now time.Time) {
	if got.XMLName.Local != want.XMLName.Local {
		d.Compare("the trigger", got.XMLName.Local, want.XMLName.Local)
		return
	}
	d.Compare("the schedule", got.days(), want.days())
	d.Compare("Repetition", got.Repetition.String(), want.Repetition.String())
	d.start(got, want, now)
	if got.EndBoundary != "" {
		d.Compare("EndBoundary", got.EndBoundary, "absent")
	}
	d.Compare("RandomDelay", got.RandomDelay, want.RandomDelay)
	d.Compare("the trigger's ExecutionTimeLimit", got.ExecutionTimeLimit, want.ExecutionTimeLimit)
}

// start compares the time of day. The date is the install's, and matters only if it is far in
// the future.
func (d *differences) start(got, want trigger, now time.Time) {
	wanted, _ := time.Parse(boundaryLayout, want.StartBoundary)
	start, err := time.Parse(boundaryLayout, strings.TrimSpace(got.StartBoundary))
	switch {
	case err != nil:
		d.Compare("StartBoundary", `"`+got.StartBoundary+`"`, wanted.Format(time.TimeOnly)+" in local time")
	case start.Format(time.DateOnly) > now.AddDate(0, 0, 2).Format(time.DateOnly):
		d.Differences = append(d.Differences, "it does not begin until "+start.Format(time.DateOnly))
	case want.Repetition == nil || start.Sub(wanted)%time.Duration(want.Repetition.Interval) != 0:
		d.Compare("the time", start.Format(time.TimeOnly), wanted.Format(time.TimeOnly))
	}
}

func (d *differences) settings(got, want settings) {
	d.Compare("WakeToRun", got.WakeToRun, want.WakeToRun)
	d.Compare("StartWhenAvailable", got.StartWhenAvailable, want.StartWhenAvailable)
	d.Compare("DisallowStartIfOnBatteries", got.DisallowStartIfOnBatteries, want.DisallowStartIfOnBatteries)
	d.Compare("StopIfGoingOnBatteries", got.StopIfGoingOnBatteries, want.StopIfGoingOnBatteries)
	d.Compare("RunOnlyIfIdle", got.RunOnlyIfIdle, want.RunOnlyIfIdle)
	d.Compare("RunOnlyIfNetworkAvailable", got.RunOnlyIfNetworkAvailable, want.RunOnlyIfNetworkAvailable)
	d.Compare("ExecutionTimeLimit", got.ExecutionTimeLimit, want.ExecutionTimeLimit)
	d.Compare("MultipleInstancesPolicy", got.MultipleInstancesPolicy, want.MultipleInstancesPolicy)
	d.Compare("AllowStartOnDemand", got.AllowStartOnDemand, want.AllowStartOnDemand)
	d.Compare("Priority", got.Priority, want.Priority)
}

func (t trigger) days() string {
	switch {
	case t.XMLName.Local != "CalendarTrigger":
		return ""
	case t.ScheduleByDay == nil:
		return "weekly or monthly"
	case t.ScheduleByDay.DaysInterval > 1:
		return fmt.Sprintf("every %d days", t.ScheduleByDay.DaysInterval)
	}
	return "daily"
}

func (r *repetition) String() string {
	switch {
	case r == nil || r.Interval == 0:
		return "absent"
	case r.Duration == 0:
		return fmt.Sprintf("every %s", r.Interval)
	}
	return fmt.Sprintf("every %s for %s", r.Interval, r.Duration)
}
