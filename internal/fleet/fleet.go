// Package fleet reads the hosts that share a log: who is expected, when, and how their nights went.
package fleet

import (
	"context"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/roster"
	"nightledger.example/ledger/projectors/verdict"
)

// ErrUnknown means that the log has no event of a host.
var ErrUnknown error = text.F("no such host is in the log", "このホストはログにありません")

// Member is a host. If it has published no times, this home's times are used for it.
type Member struct {
	Name   string
	Times  events.Times
	Nights calendar.Nights
	// Last is its latest event.
	Last    *events.Event
	Retired bool

	since time.Time
}

func readRoster(ctx context.Context, w *workspace.Workspace) (*roster.Roster, error) {
	var r roster.Roster
	for _, t := range roster.Types() {
		all, err := w.Log.AcrossSince(ctx, "", t)
		if err != nil {
			return nil, err
		}
		for _, e := range w.Decisive(all) {
			r.Apply(e)
		}
	}
	return &r, nil
}

// names lists the hosts that have published their times, or without a cluster, those whose events are here.
func names(ctx context.Context, w *workspace.Workspace, r *roster.Roster) []string {
	if w.Log.Shared() {
		return r.Names()
	}
	return slices.Sorted(slices.Values(w.Log.Hosts(ctx, "")))
}

// Members returns the hosts by name, this one and the retired ones among them.
func Members(ctx context.Context, w *workspace.Workspace) ([]Member, error) {
	r, err := readRoster(ctx, w)
	if err != nil {
		return nil, err
	}
	return Each(names(ctx, w, r), func(name string) (Member, error) { return member(ctx, w, name, r.Hosts[name]) })
}

// Find returns the host of a name that someone typed.
func Find(ctx context.Context, w *workspace.Workspace, name string) (Member, error) {
	r, err := readRoster(ctx, w)
	if err != nil {
		return Member{}, err
	}
	m, err := member(ctx, w, name, r.Hosts[name])
	if err == nil && m.Last == nil && len(w.Log.Sizes(name)) == 0 {
		fix := text.F("`ledger hosts` lists the known hosts", "`ledger hosts` で一覧を確認できます")
		if near := text.Near(name, names(ctx, w, r)); near != "" {
			fix = text.F("did you mean %q?", "%q のことですか？", near)
		}
		err = text.F("%q: %v; %s", "%q: %v。%s", text.Head(name, 64), ErrUnknown, fix)
	}
	return m, err
}

func member(ctx context.Context, w *workspace.Workspace, name string, entry roster.Entry) (m Member, err error) {
	m = Member{Name: name, Nights: w.Config.Nights(), since: entry.Since.Time}
	if t := entry.Times; t != nil {
		m.Times = *t
		m.Nights.Zone = time.FixedZone("", t.OffsetSeconds)
		if zone, err := time.LoadLocation(t.Zone); err == nil && t.Zone != "" {
			m.Nights.Zone = zone
		}
		m.Nights.Start, _ = calendar.ParseTimeOfDay(t.Start)
		m.Nights.Verify, _ = calendar.ParseTimeOfDay(t.Verify)
	}
	m.Last, err = w.Log.Latest(ctx, name, "")
	if err != nil || entry.Retired == "" {
		return m, err
	}
	probe, err := w.Log.Latest(ctx, name, events.TypeProbe)
	m.Retired = !isDecisive(w, probe) || probe.Night <= entry.Retired
	return m, err
}

// startGrace is how long after its scheduled time a host may take to record an event.
const startGrace = 5 * time.Minute

// Overdue returns the latest night in which the host should have recorded an event by now. A host
// whose night is off records one only at its verify time.
func (m Member) Overdue(now time.Time) string {
	if m.Times.Disabled {
		return m.Nights.Ended(now.Add(-startGrace)).Name
	}
	return m.Nights.Started(now.Add(-startGrace)).Name
}

// due returns the latest night whose start has passed, or in which a run began.
func (m Member) due(ctx context.Context, w *workspace.Workspace) (string, error) {
	boot, err := w.Log.Latest(ctx, m.Name, events.TypeBoot)
	if isDecisive(w, boot) && !m.Times.Disabled && boot.Night == m.Nights.Of(w.Now()).Name {
		return boot.Night, err
	}
	return m.Overdue(w.Now()), err
}

func isDecisive(w *workspace.Workspace, e *events.Event) bool {
	return e != nil && (w.Shifted() || !e.Shifted)
}

// Judge returns the verdict on the events of one of the host's nights.
func (m Member) Judge(w *workspace.Workspace, name string, all []events.Event) events.Verdict {
	night, _ := m.Nights.Named(name)
	watch := verdict.Watch{Host: m.Name, Times: m.Times, Since: m.since, Due: night.Start, Last: m.Last}
	watch.Off = workspace.Off(calendar.Breaks{Days: calendar.Weekdays(m.Times.Days), Pause: calendar.Pause{From: m.Times.PausedFrom, Until: m.Times.PausedUntil}}, name)
	if m.Times.Disabled {
		watch.Due = night.End
	}
	return verdict.FromAfar(w.Decisive(all), watch, w.Now())
}

// Standing is a host with the verdict on one night.
type Standing struct {
	Member
	Night   string
	Verdict events.Verdict
}

// Stand judges a night of the host, or with "" its latest. If scheduled is set and that night is
// still running before the host's verify time, it judges the night before.
func (m Member) Stand(ctx context.Context, w *workspace.Workspace, night string, scheduled bool) (s Standing, err error) {
	s = Standing{Member: m, Night: night}
	if night == "" {
		if s.Night, err = m.due(ctx, w); err != nil {
			return s, err
		}
	}
	all, err := w.Log.NightOf(ctx, m.Name, s.Night)
	s.Verdict = m.Judge(w, s.Night, all)
	running := s.Verdict.Code == events.CodeStillRunning || slices.ContainsFunc(s.Verdict.Evidence, func(n events.Note) bool { return n.Topic == events.TopicAlive })
	if ended := m.Nights.Ended(w.Now().Add(calendar.Early)).Name; err == nil && scheduled && night == "" && running && ended < s.Night {
		return m.Stand(ctx, w, ended, scheduled)
	}
	return s, err
}

// Each applies do to each element in order, and stops at the first error.
func Each[T, U any](all []T, do func(T) (U, error)) ([]U, error) {
	results := make([]U, len(all))
	for i, one := range all {
		var err error
		if results[i], err = do(one); err != nil {
			return nil, err
		}
	}
	return results, nil
}
