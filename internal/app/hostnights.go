package app

import (
	"context"
	"errors"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/fleet"
	"nightledger.example/ledger/internal/workspace"
)

// HostNights reads one host's nights for a view. It records nothing. It judges the latest night
// only once, so open a new one for each page.
type HostNights struct {
	// w has the host's name and times.
	w *workspace.Workspace
	// other is nil for this host.
	other *fleet.Member
	// latest holds the name of the latest night once that is known, and its State once it is judged.
	latest JudgedNight
}

// OwnHost returns this host's nights.
func OwnHost(w *workspace.Workspace) *HostNights { return &HostNights{w: w} }

// OpenHost returns the nights of a host, or with "" this host's. An unknown name is a [UsageError].
func OpenHost(ctx context.Context, w *workspace.Workspace, name string) (*HostNights, error) {
	if name == "" || name == w.Config.Host {
		return OwnHost(w), nil
	}
	member, err := fleet.Find(ctx, w, name)
	if err != nil {
		return nil, fleetError(w, err)
	}
	other, settings := *w, *w.Config
	settings.Host, settings.Zone = member.Name, member.Nights.Zone
	settings.Night.Start, settings.Night.Verify = member.Nights.Start, member.Nights.Verify
	other.Config = &settings
	return &HostNights{w: &other, other: &member}, nil
}

// IsUnknownHost reports whether [OpenHost] failed for the name, and not for the cluster.
func IsUnknownHost(err error) bool {
	usage, ok := errors.AsType[UsageError](err)
	return ok && errors.Is(usage.error, fleet.ErrUnknown)
}

// Name is the host's name.
func (h *HostNights) Name() string { return h.w.Config.Host }

// IsOwn reports whether it is this host.
func (h *HostNights) IsOwn() bool { return h.other == nil }

// cutOff fails for another host if the cluster has not answered. The journal has nothing of that
// host, so what was read would be false.
func (h *HostNights) cutOff() error {
	if _, down := h.w.Log.Health(); down != nil && h.other != nil && h.w.Log.Shared() {
		return fleetError(h.w, down)
	}
	return nil
}

// recorded lists the nights with events. Another host's are not in the local journal, and may lack a verdict.
func (h *HostNights) recorded(ctx context.Context) []string {
	if h.other != nil {
		return h.w.Log.Nights(ctx, h.Name(), "")
	}
	return h.w.Log.Nights(ctx, h.Name(), events.TypeVerdict)
}

// Neighbours returns the recorded nights before and after a night. Each may be "".
func (h *HostNights) Neighbours(ctx context.Context, night string) (previous, next string) {
	nights := h.recorded(ctx)
	at, found := slices.BinarySearch(nights, night)
	if at > 0 {
		previous = nights[at-1]
	}
	if found {
		at++
	}
	if at < len(nights) {
		next = nights[at]
	}
	return previous, next
}

// Status returns [Status] for this host. For another it returns only Latest, as `status --host` has it.
func (h *HostNights) Status(ctx context.Context) StatusReport {
	if h.other != nil {
		return StatusReport{Host: h.Name(), Latest: h.judgedLatest(ctx)}
	}
	status := Status(ctx, h.w)
	h.latest = status.Latest
	return status
}

// calendarWeeks is how many weeks a [Calendar] has.
const calendarWeeks = 5

// Calendar is the result of [HostNights.Calendar].
type Calendar struct {
	// Days are whole weeks from a Monday. They are empty if the host has no night to show.
	Days    []CalendarDay
	Tonight string
	// Earlier and Later are the last days of the neighbouring calendars, if there are any.
	Earlier, Later string
}

// CalendarDay is a night without its events.
type CalendarDay struct {
	JudgedNight
	HasEvents bool
}

// Calendar judges the nights of some weeks, up to the week of a date, or else of tonight.
func (h *HostNights) Calendar(ctx context.Context, until string) Calendar {
	c := Calendar{Tonight: h.w.Tonight()}
	nights, latest := h.recorded(ctx), h.judgedLatest(ctx)
	if len(nights) == 0 && latest.State != NightJudged {
		return c
	}
	if !events.ValidNight(until) {
		until = c.Tonight
	}
	last := addNights(until, (7-int(nightDate(until).Weekday()-time.Sunday))%7)
	for i := 1 - 7*calendarWeeks; i <= 0; i++ {
		name := addNights(last, i)
		_, hasEvents := slices.BinarySearch(nights, name)
		day := CalendarDay{latest, hasEvents}
		if name != latest.Night || latest.State != NightJudged {
			var all []events.Event
			if hasEvents {
				all = h.w.Log.Night(ctx, h.Name(), name)
			}
			day.JudgedNight = h.judgeEvents(ctx, name, all)
			day.Events = nil
		}
		c.Days = append(c.Days, day)
	}
	// Paging goes straight to the next night on record, over any gap.
	if before, _ := slices.BinarySearch(nights, c.Days[0].Night); before > 0 {
		c.Earlier = nights[before-1]
	}
	if last < c.Tonight || len(nights) > 0 && nights[len(nights)-1] > last {
		c.Later = addNights(last, len(c.Days))
	}
	return c
}
