package app

import (
	"context"
	"time"

	"nightledger.example/ledger/deploy/verifier"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/fleet"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
)

// HostStatus is a host of the cluster, with its last night.
type HostStatus struct {
	Host    string `json:"host"`
	Retired bool   `json:"retired"`
	// Times is null if the host has published none, and NextStart also if its night is off.
	Times     *events.Times `json:"times"`
	NextStart *time.Time    `json:"next_start"`
	LastEvent *LastEvent    `json:"last_event"`
	// Verdict is null for a retired host.
	Verdict *wording.Report `json:"verdict"`

	// Standing is what the other fields are made from.
	Standing fleet.Standing `json:"-"`
}

// LastEvent is the latest event of a host.
type LastEvent struct {
	Time  time.Time   `json:"time"`
	Night string      `json:"night"`
	Type  events.Type `json:"type"`
}

// Hosts returns the status of every host.
func Hosts(ctx context.Context, w *workspace.Workspace) ([]HostStatus, error) {
	all, err := verifier.Fleet(ctx, w)
	if err != nil {
		return nil, fleetError(w, err)
	}
	hosts := []HostStatus{}
	for _, standing := range all {
		hosts = append(hosts, describeHost(w, standing))
	}
	return hosts, nil
}

// Host returns the status of another host.
func Host(ctx context.Context, w *workspace.Workspace, name string) (HostStatus, error) {
	found, err := verifier.Others(ctx, w, name, "", false)
	if err != nil {
		return HostStatus{}, fleetError(w, err)
	}
	return describeHost(w, found[0]), nil
}

func describeHost(w *workspace.Workspace, s fleet.Standing) HostStatus {
	h := HostStatus{Host: s.Name, Retired: s.Retired, Standing: s}
	if s.Times.Start != "" {
		h.Times = &s.Times
		if !s.Times.Disabled && !s.Retired {
			h.NextStart = new(s.Nights.Start.After(w.Now(), s.Nights.Zone))
		}
	}
	if s.Last != nil {
		h.LastEvent = &LastEvent{s.Last.Time, s.Last.Night, s.Last.Data.Type()}
	}
	if !s.Retired {
		h.Verdict = new(words(w).Report(s.Name, s.Night, s.Verdict))
	}
	return h
}

// Retire records that a host is no longer expected, and returns that event.
func Retire(ctx context.Context, w *workspace.Workspace, host string) (events.Event, error) {
	member, err := fleet.Find(ctx, w, host)
	if err != nil {
		return events.Event{}, fleetError(w, err)
	}
	e, err := recordNow(w, events.Retired{Host: member.Name, Night: member.Nights.Of(w.Now()).Name})
	if err != nil {
		return e, err
	}
	// This read fails if the event has not reached the cluster.
	if _, err := w.Log.Across(ctx, e.Night, events.TypeRetired); err != nil {
		return e, fleetError(w, err)
	}
	return e, nil
}
