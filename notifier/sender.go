package notifier

import (
	"context"
	"errors"
	"fmt"
	"time"

	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
)

const (
	maxTries   = 3
	tryTimeout = 7 * time.Second
)

// sender makes one try at delivering a message. Its errors never hold the channel's
// address or a server's reply, which may repeat it.
type sender interface {
	send(ctx context.Context, m message) error
}

// senders makes the sender of a channel, by its kind.
var senders = map[string]func(channelSettings) sender{}

// register adds a kind of channel. Each sender's file calls it from init.
func register(kind string, newSender func(channelSettings) sender) { senders[kind] = newSender }

// channelSettings is what a sender is made from: a [[notify]] table, and the open home.
type channelSettings struct {
	config.Channel
	w *workspace.Workspace
}

func (c channelSettings) endpoint() endpoint { return endpoint{url: c.URL, clock: c.w.Clock} }

func senderFor(w *workspace.Workspace, c config.Channel) (sender, error) {
	newSender, known := senders[c.Kind]
	if !known {
		return nil, fmt.Errorf("this build cannot send to a channel of kind %q; upgrade ledger, or change kind", c.Kind)
	}
	return newSender(channelSettings{c, w}), nil
}

// errRefused marks a message that the service rejected. Later messages may still get through.
var errRefused = errors.New("refused")

// retryableError is a transient error, to be retried after at least wait. Any other
// error is left for the next flush.
type retryableError struct {
	error
	wait time.Duration
	// network is set if the server could not be reached, or the connection broke.
	network bool
}

func isNetworkFault(err error) bool {
	retryable, ok := errors.AsType[retryableError](err)
	return ok && retryable.network
}

// budget is a time limit for sending.
type budget struct {
	clock clock.Clock
	// end is in awake time.
	end time.Duration
}

func newBudget(ctx context.Context, c clock.Clock, d time.Duration) (context.Context, budget, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(ctx, d)
	return ctx, budget{c, c.Awake() + d}, cancel
}

// retry calls once again after a transient error, unless the wait would exceed the budget.
func (b budget) retry(ctx context.Context, once func() error) error {
	for try := 1; ; try++ {
		err := once()
		retryable, again := errors.AsType[retryableError](err)
		wait := max(retryable.wait, time.Duration(try)*500*time.Millisecond)
		if !again || try == maxTries || wait >= b.end-b.clock.Awake() {
			return err
		}
		waited := clock.Wait(ctx, b.clock, wait)
		if !waited {
			return err
		}
	}
}

// deliver sends a report to a channel, with retries.
func (b budget) deliver(ctx context.Context, w *workspace.Workspace, c config.Channel, report wording.Report) error {
	to, err := senderFor(w, c)
	if err != nil {
		return err
	}
	if err = b.retry(ctx, func() error { return to.send(ctx, message{report, w.Config.Lang}) }); err != nil {
		return maskedError{err, w.Masker.Text(err.Error())}
	}
	return nil
}

// maskedError is an error without the secrets that a program or a library put in its text.
type maskedError struct {
	cause error
	text  string
}

func (m maskedError) Error() string { return m.text }

func (m maskedError) Unwrap() error { return m.cause }
