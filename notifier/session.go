package notifier

import (
	"context"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/workspace"
)

const (
	// networkWait is how long a [Session] waits for the network of a machine that has just woken.
	networkWait = 3 * time.Minute
	// rehearsalNetworkWait applies under LEDGER_NOW, where a person is waiting for the result.
	rehearsalNetworkWait = 40 * time.Second
	firstPause           = 2 * time.Second
	longestPause         = 20 * time.Second
)

// Session is all the sending of one verify: its flushes, and then its heartbeat.
type Session struct {
	Workspace *workspace.Workspace
	Run       string
	// WaitForNetwork makes [Session.Finish] retry network faults for some minutes.
	WaitForNetwork bool
	// Decisions holds the latest decision on each verdict and channel.
	Decisions []events.Event

	last flushResult
}

// Flush is [Flush], and keeps the result for [Session.Finish].
func (s *Session) Flush(ctx context.Context) { s.flush(ctx, nil) }

func (s *Session) flush(ctx context.Context, only []string) {
	s.last = flushChannels(ctx, s.Workspace, s.Run, only)
	for _, e := range s.last.decisions {
		latest := e.Data.(events.Notified)
		s.Decisions = slices.DeleteFunc(s.Decisions, func(old events.Event) bool {
			earlier := old.Data.(events.Notified)
			return earlier.Verdict == latest.Verdict && earlier.Channel == latest.Channel
		})
		s.Decisions = append(s.Decisions, e)
	}
}

// Finish retries the channels that the network kept it from reaching. If heartbeat is set, it
// then does what [Beat] does, and returns that error. It holds no lock while it waits.
func (s *Session) Finish(ctx context.Context, heartbeat bool) error {
	w := s.Workspace
	pauses := s.backoff()
	for len(s.last.offline) > 0 && pauses.hasTime(ctx) {
		pauses.wait(ctx)
		s.flush(ctx, s.last.offline)
	}
	if !heartbeat || w.Config.Heartbeat == "" {
		return nil
	}
	err := ping(ctx, w, !s.last.pending)
	for isNetworkFault(err) && pauses.hasTime(ctx) {
		pauses.wait(ctx)
		err = ping(ctx, w, !s.last.pending)
	}
	recordPing(ctx, w, err)
	return err
}

// backoff is a series of growing pauses, up to an end in awake time.
type backoff struct {
	clock     clock.Clock
	next, end time.Duration
}

func (s *Session) backoff() *backoff {
	b := &backoff{clock: s.Workspace.Clock, next: firstPause, end: s.Workspace.Clock.Awake()}
	if s.WaitForNetwork && s.Workspace.Shifted() {
		b.end += rehearsalNetworkWait
	} else if s.WaitForNetwork {
		b.end += networkWait
	}
	return b
}

// hasTime reports whether the next pause fits.
func (b *backoff) hasTime(ctx context.Context) bool {
	return ctx.Err() == nil && b.clock.Awake()+b.next <= b.end
}

func (b *backoff) wait(ctx context.Context) {
	clock.Wait(ctx, b.clock, b.next)
	b.next = min(2*b.next, longestPause)
}
