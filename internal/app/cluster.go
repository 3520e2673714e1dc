package app

import (
	"context"
	"errors"
	"fmt"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store"
	"nightledger.example/ledger/internal/fleet"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
)

// fleetError adds the fix to an error from reading other hosts.
func fleetError(w *workspace.Workspace, err error) error {
	switch {
	case errors.Is(err, fleet.ErrUnknown):
		return UsageError{err}
	case w.Log.Shared():
		return errors.New(w.Masker.Text(words(w).CutOff(store.CutOff(err))))
	}
	return fmt.Errorf("%w; run `ledger audit`", err)
}

// CheckHost fails if host names another host that the cluster does not know, or if the cluster
// cannot be read.
func CheckHost(ctx context.Context, w *workspace.Workspace, host string) error {
	if host == "" || host == w.Config.Host || !w.Log.Shared() {
		return nil
	}
	if _, err := fleet.Find(ctx, w, host); err != nil {
		return fleetError(w, err)
	}
	return nil
}

// ClusterProblem describes what is wrong with the cluster. It is empty if nothing is, or without a cluster.
func ClusterProblem(ctx context.Context, w *workspace.Workspace) string {
	if !w.Log.Shared() {
		return ""
	}
	switch c := fleet.Inspect(ctx, w, w.Tonight()); {
	case c.Fault != nil:
		return w.Masker.Text(words(w).CutOff(*c.Fault))
	case c.OtherHome != nil:
		return text.Line(words(w).Note(events.Note{Topic: events.TopicOtherHome, Detail: c.OtherHome.Place}))
	case c.Hazards != nil:
		return words(w).Hazards(c.Hazards)
	}
	return ""
}
