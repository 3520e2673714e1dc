package deploy

import (
	"cmp"
	"slices"
	"time"

	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/workspace"
)

// daily returns a job that fires at a time of the settings' zone.
func (d *Description) daily(w *workspace.Workspace, name string, at calendar.TimeOfDay, args ...string) job {
	j, zone := job{Name: name, Args: args, Wanted: at, At: at}, w.Config.Zone
	if !d.scheduler().KnowsZones() {
		j.At = systemTime(at, zone, w.Now())
		return j
	}
	if zone != time.Local {
		j.Zone = zone.String()
	}
	const years = 10
	for day := w.Now(); day.Before(w.Now().AddDate(years, 0, 0)); {
		day = at.After(day, zone)
		if timeOfDay(day) != at {
			j.Also = append(j.Also, day)
		}
	}
	return j
}

func timeOfDay(t time.Time) calendar.TimeOfDay { return calendar.TimeOfDay(t.Hour()*60 + t.Minute()) }

// systemTime returns what the system's clock will show when a zone's next shows at.
func systemTime(at calendar.TimeOfDay, zone *time.Location, now time.Time) calendar.TimeOfDay {
	const day = 24 * 60
	return (at + calendar.TimeOfDay(zoneOffsetDiff(at.After(now, zone), zone)/60) + 2*day) % day
}

// zoneOffsetDiff returns how many seconds the system's clock is ahead of a zone's.
func zoneOffsetDiff(t time.Time, zone *time.Location) int {
	_, system := t.In(time.Local).Zone()
	_, other := t.In(zone).Zone()
	return system - other
}

// unsupportedZone returns the settings' zone if the entries cannot follow it all year, because it
// and the system's zone change their clocks on different days.
func (d *Description) unsupportedZone(w *workspace.Workspace) string {
	now := w.Now()
	zone := w.Config.Zone
	for day := 1; day <= 366 && !d.scheduler().KnowsZones(); day++ {
		if zoneOffsetDiff(now.AddDate(0, 0, day), zone) != zoneOffsetDiff(now, zone) {
			return zone.String()
		}
	}
	return ""
}

// stale lists the settings that have changed since the install, and that affect the entries.
func (d *Description) stale(w *workspace.Workspace) (keys []string) {
	night := w.Config.Night
	if night.Enabled && d.job(nightJob) == nil {
		keys = append(keys, "night.enabled")
	}
	for _, daily := range []struct {
		job, key string
		at       calendar.TimeOfDay
		used     bool
	}{{nightJob, "night.start", night.Start, night.Enabled}, {verifyJob, "night.verify", night.Verify, true}} {
		switch j := d.job(daily.job); {
		case j == nil || !daily.used:
		case j.Wanted != daily.at:
			keys = append(keys, daily.key)
		case d.scheduler().KnowsZones() && cmp.Or(j.Zone, time.Local.String()) != w.Config.Zone.String(),
			!d.scheduler().KnowsZones() && j.At != systemTime(j.Wanted, w.Config.Zone, w.Now()):
			keys = append(keys, "timezone")
		}
	}
	return slices.Compact(keys)
}
