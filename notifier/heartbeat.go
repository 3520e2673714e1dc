package notifier

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
)

// pingTimeout leaves room for another try after one that timed out.
const pingTimeout = 12 * time.Second

// Beat pings the heartbeat, if there is one, or its /fail while a verdict is owed.
// A monitor on another machine can then report a dead machine or a dead channel.
// A failure is recorded, for [HeartbeatError].
func Beat(ctx context.Context, w *workspace.Workspace, settled bool) error {
	s := Session{Workspace: w, last: flushResult{pending: !settled}}
	return s.Finish(ctx, true)
}

// HeartbeatError returns why the last ping failed. It returns "" if that ping arrived, or
// went to another URL than the settings have now.
func HeartbeatError(ctx context.Context, w *workspace.Workspace) string {
	if w.Config.Heartbeat == "" {
		return ""
	}
	last := workspace.Recall[lastPing](ctx, w, "heartbeat-1", events.TypeHeartbeat)
	if last.Target != shortHash(w.Config.Heartbeat) {
		return ""
	}
	return last.Error
}

type lastPing events.Heartbeat

func (p *lastPing) Apply(e events.Event) {
	if latest, ok := e.Data.(events.Heartbeat); ok {
		*p = lastPing(latest)
	}
}

// recordPing records a failure, or the first success after one. It uses the current night,
// whichever night was judged, so that the pings stay in order.
func recordPing(ctx context.Context, w *workspace.Workspace, err error) {
	result := events.Heartbeat{Target: shortHash(w.Config.Heartbeat)}
	if err != nil {
		result.Error = err.Error()
	} else if HeartbeatError(ctx, w) == "" {
		return
	}
	w.Recorder(w.Tonight()).Record(result)
}

func ping(ctx context.Context, w *workspace.Workspace, settled bool) error {
	address, err := url.Parse(w.Config.Heartbeat)
	if err != nil {
		return withoutAddress(err)
	}
	if !settled {
		address = address.JoinPath("fail")
	}
	ctx, b, cancel := newBudget(ctx, w.Clock, pingTimeout)
	defer cancel()
	return b.retry(ctx, func() error {
		r, err := endpoint{url: address.String(), clock: w.Clock}.request(ctx, http.MethodGet, nil, nil)
		// Healthchecks.io answers 200 even to a ping that it drops.
		switch string(bytes.TrimSpace(r.body)) {
		case "OK (not found)":
			return errors.New("the monitor has no such check; copy its ping URL again")
		case "OK (rate limited)":
			return errors.New("the monitor dropped the ping because it gets too many; give each machine a check of its own, and try again in a minute")
		}
		return err
	})
}
